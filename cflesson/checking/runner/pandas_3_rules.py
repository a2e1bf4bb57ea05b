"""The rules of pandas 3, applied under pandas 2, so that a mark does not depend on the version.

Colab has pandas 2, and most markers have pandas 3. Under pandas 3 this module changes nothing.
"""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partialmethod
from typing import Literal

import pandas as pd

IS_PANDAS_2 = pd.__version__.startswith("2.")

# The warnings, of pandas 2 and of the NumPy of its time, that later became errors.
_NOW_ERRORS = (
    r"(?!DataFrameGroupBy\.apply|SeriesGroupBy\.apply)"  # This one still runs, without the keys.
    r".*(will raise|will error|will be removed|has been deprecated|keys as positions"
    r"|groupby with axis=1|(Series\.ravel|Series\.pad|Series\.backfill|`in1d`) is deprecated)"
)
_are_applied = ContextVar("pandas_3_rules", default=False)


@contextmanager
def pandas_3_rules() -> Iterator[None]:
    """Copy on write, never downcast silently, and keep blanks in `stack`."""
    with ExitStack() as undo:
        if IS_PANDAS_2:
            options = ("mode.copy_on_write", True, "future.no_silent_downcasting", True)
            undo.enter_context(pd.option_context(*options))
            stack = pd.DataFrame.stack
            undo.callback(setattr, pd.DataFrame, "stack", stack)
            pd.DataFrame.stack = partialmethod(stack, future_stack=True)  # type: ignore[method-assign, assignment]
            undo.callback(_are_applied.reset, _are_applied.set(True))
        yield


@contextmanager
def answer_warnings(action: Literal["always", "ignore"]) -> Iterator[None]:
    """Warning filters for calling an answer. Under `pandas_3_rules`, what is gone there raises."""
    with warnings.catch_warnings(action=action):
        if _are_applied.get():
            for category in (FutureWarning, DeprecationWarning):
                warnings.filterwarnings("error", _NOW_ERRORS, category)
        yield
