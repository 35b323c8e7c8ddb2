"""Runs first in both packaged programs, so that the programs they start load the system's libraries.

On Linux, PyInstaller points `LD_LIBRARY_PATH` at the bundled ones. This process has read it by now.
"""

import os
import sys

if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
