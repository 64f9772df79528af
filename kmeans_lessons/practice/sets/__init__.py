"""The exercises, one file to a set. Spoilers: these files hold the answers."""
