"""Each lesson's figures and widgets, kept here so that plotting code stays out of sight."""
