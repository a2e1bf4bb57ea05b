"""Show NumPy's floats in IPython 7, which Colab has, as later versions of IPython do."""

import sys


def apply_precision_to_numpy() -> None:
    """Make `%precision 3` give 4.667, where IPython 7 shows np.float64(4.666666666666667)."""
    ipython = sys.modules.get("IPython")
    if ipython and ipython.version_info[0] == 7 and (shell := ipython.get_ipython()):
        text = shell.display_formatter.formatters["text/plain"]
        text.for_type_by_name("numpy", "float64", text.lookup_by_type(float))
