"""Settings for every test, and for the kernels that nbval starts."""

import os

os.environ["TQDM_DISABLE"] = "1"  # whether a bar appears depends on how busy the machine is
