"""A course on neighbourhood collaborative filtering: its library, checkers and widgets."""

import lazy_loader

from cflesson.ipython_7 import apply_precision_to_numpy as _apply_precision_to_numpy

# The names are listed in __init__.pyi and load on first use, so the command line starts at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_apply_precision_to_numpy()
