"""Find numbers that do not fit the scale of the ratings around them.

They are codes for "not rated", such as 99, or whole rows and columns of something else, such as
running times. Numbers alone cannot prove either, so the reader asks and never decides.
"""

import math
from itertools import product

import numpy as np

from cflesson.recsys.arrays import Bools, Floats

_TOPS = (5, 10, 20, 100)  # The usual tops of a rating scale.
_CODES = (-1, -9, 99, -99, 999, -999, 9999, -9999, 99999, -99999)
_STEP = 0.25  # People rate in whole, half or quarter points. Finer numbers were worked out.
_FAR = 5.0  # A scale with this many times the values of another is far from it.


def blank_codes(ratings: Floats) -> list[float]:
    """The values that may mean "not rated": one far off the scale, or a 0 that is too common."""
    levels, counts = np.unique(ratings[~np.isnan(ratings)], return_counts=True)
    is_code = np.isin(levels, _CODES)
    suspects = is_code | (levels == 0)
    suspects[:1] |= counts[:1] >= 3
    suspects[-1:] |= counts[-1:] >= 3
    found = []
    for place in np.flatnonzero(suspects):
        level, others = levels[place], ~is_code & (levels != levels[place])
        rest = levels[others]
        if len(rest) < (1 if is_code[place] or level == 0 else 3):
            continue
        if level == 0:
            doubtful = rest.min() > 0 and _too_many_zeros(counts[place], rest, counts[others])
        else:
            below = level < 0 <= rest.min() and level.is_integer() and rest.max() >= 3
            doubtful = below or abs(level) > 4 * np.abs(rest).max() > 0
        if doubtful:
            found.append(float(level))
    return found


def _too_many_zeros(zeros: int, levels: Floats, counts: np.ndarray) -> bool:
    """Are they most of the values, or far commoner than any other low rating?"""
    low = counts[levels <= levels.max() / 2].max(initial=0)
    graded = len(levels) > 1 or levels[0] >= 3  # 0 beside 1 alone is "no" beside "yes".
    return bool(
        graded and (zeros > counts.sum() or (zeros >= max(8, 3 * low + 1) and levels[-1] >= 3))
    )


def off_scale(ratings: Floats) -> tuple[Bools, Bools]:
    """The rows and the columns that lie mostly off a usual scale which all the rest keeps to."""
    sizes = np.where(np.isin(ratings, _CODES), np.nan, np.abs(ratings))
    fine = np.abs(sizes / _STEP - np.rint(sizes / _STEP)) > 1e-6
    for top, stepped in product(reversed(_TOPS), (False, True)):
        finer = fine & stepped
        if not (outside := (sizes > top) | finer).any():
            continue
        if found := _misfits(sizes, outside, finer, top):
            return found
        if found := _misfits(sizes.T, outside.T, finer.T, top):
            return found[1], found[0]
    return np.zeros(len(ratings), bool), np.zeros(ratings.shape[1], bool)


def _misfits(sizes: Floats, outside: Bools, finer: Bools, top: int) -> tuple[Bools, Bools] | None:
    """The columns, and then the rows, that are `outside`, if chance does not explain the rest."""
    filled = ~np.isnan(sizes)
    climbing = _ascending(sizes) & outside.any(axis=0)
    columns = _mostly(outside, filled) | climbing
    rows = _mostly(outside[:, ~columns].T, filled[:, ~columns].T)
    rest = np.ix_(~rows, ~columns)
    cells = filled[rest].sum()
    if not columns.any() or outside[rest].sum() > min(cells / 10, 1 + cells / 200):
        return None  # More than a few slips of the finger: the scale is wider than this one.
    given = sizes[rest][sizes[rest] > 0]
    if top > min(_TOPS) and 2 * (given > top / 3).sum() <= len(given):
        return None  # Ratings fill their scale. Small numbers with a few large ones are counts.
    widths = [_width(sizes[:, n], finer[:, n], top) for n in np.flatnonzero(columns & ~climbing)]
    widths += [_width(sizes[n, ~columns], finer[n, ~columns], top) for n in np.flatnonzero(rows)]
    width = min(widths, default=_FAR)
    odd, usual = int(columns.sum()), int(filled[rest].any(axis=0).sum())
    # If all were ratings on the wider scale, each would fall on this one once in `width` times.
    choices = math.comb(odd + usual, odd) * math.comb(len(rows), int(rows.sum()))
    evidence = cells * math.log10(width) - math.log10(choices)
    # Tough raters and bad films keep to the lower half of a scale far more often than by chance.
    convincing = evidence >= (2 if width >= _FAR else 4)
    return (rows, columns) if convincing and usual * max(1, width / _FAR) > odd else None


def _mostly(outside: Bools, filled: Bools) -> Bools:
    counts = outside.sum(axis=0)
    return np.asarray((2 * counts > filled.sum(axis=0)) & (counts >= min(3, len(filled) / 2)))


def _ascending(sizes: Floats) -> Bools:
    """The columns that climb row by row, as week numbers do, and so leave any scale in the end."""
    steps = np.diff(sizes, axis=0)
    return np.asarray((steps >= 0).all(axis=0) & ((steps > 0).sum(axis=0) >= 5))


def _width(sizes: Floats, finer: Bools, top: int) -> float:
    """How many times as many values a scale needs, to hold `sizes`, as one that ends at `top`."""
    highest = float(np.nanmax(sizes))
    needed = next((each for each in _TOPS if each >= max(top, highest)), highest)
    return needed / top * (_FAR if finer.sum() >= (1 if highest > top else 2) else 1)


def is_counter(column: Floats, *, before_labels: bool) -> bool:
    """Does it count the rows? Before the rows' names, any climb by ones is enough to say so."""
    plain = len(column) >= 4 and column[0] in (0, 1)
    return (plain or (before_labels and len(column) > 1)) and bool((np.diff(column) == 1).all())
