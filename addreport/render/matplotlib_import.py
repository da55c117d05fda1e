"""Matplotlib, wherever the command is started from. Import it through this module first."""

import os
import sys
from contextlib import suppress

# Jupyter hands its own back end down to other environments, where the import would then fail.
_inherited = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
try:
    import matplotlib
    from matplotlib import font_manager, ft2font, mathtext
finally:
    if _inherited:
        os.environ["MPLBACKEND"] = _inherited
if _inherited:
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _inherited

__all__ = ["font_manager", "ft2font", "mathtext", "matplotlib"]
