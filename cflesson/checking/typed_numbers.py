"""Numbers as learners type them: reading one, and comparing it with a value to two decimals."""

import math
import re

from cflesson.checking.values import is_number

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)\s*(?:(?P<whole>\d+)\s+(?=\d+\s*/))?(?P<top>{_DECIMAL})"
    rf"(?:\s*/\s*(?P<bottom>[-+]?{_DECIMAL}))?"
)
_SIGNS = str.maketrans(",−–÷", ".--/")


def read_number(entry: object) -> float | None:
    """A finite number from a number or from text such as "−0,87", "5/6" or "3 3/4"; else None."""
    if isinstance(entry, str):
        parts = _NUMBER.fullmatch(entry.strip().translate(_SIGNS))
        if parts is None or not (bottom := float(parts["bottom"] or 1)):
            return None
        size = float(parts["whole"] or 0) + float(parts["top"]) / bottom
        entry = -size if parts["sign"] == "-" else size
    return float(entry) if is_number(entry) and math.isfinite(entry) else None


def agrees(given: float, value: float, slack: float = 0) -> bool:
    """Is `given` right to two decimals, rounded or cut short, as a way to write `value`?

    Working kept to three decimals may be rounded twice: 0.4546, then 0.455, then 0.46. `slack` is
    how much further rounding within the working may move `value`.
    """
    if not math.isfinite(hundredths := value * 100):
        return False
    cut_short = math.trunc(round(hundredths, 6)) / 100
    return round(abs(given - value), 9) <= 0.0055 + slack or round(given, 9) == cut_short
