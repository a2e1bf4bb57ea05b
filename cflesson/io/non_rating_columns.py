"""Detect the columns and rows of a matrix that hold text, totals, means or another scale.

Numbers alone cannot prove any of these, so the reader asks and never decides.
"""

import math
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np

from cflesson.io import cell_values, column_names
from cflesson.io.csv_and_xlsx import Texts
from cflesson.io.errors import ReadError, advice
from cflesson.io.options import (
    LONG_TABLE_ADVICE,
    ReadOptions,
    extended_option,
    folded,
    folded_names,
)
from cflesson.recsys.arrays import Bools, Floats, Ints

_TEXT = "holds text"
_MAX_SHOWN = 12
_TOPS = (5, 10, 20, 100)  # The usual tops of a rating scale.
_STEP = 0.25  # People rate in whole, half or quarter points. Finer numbers were worked out.
_FAR = 5.0  # A scale with this many times the values of another is far from it.
_SAMPLE = 50  # Rows enough to be sure, so that a large matrix costs little.
_ROUNDING = 0.0501  # A mean may be given to one decimal place.


@dataclass(frozen=True)
class Axis:
    """The rows or the columns of a matrix: their labels, and their numbers in the file."""

    kind: str
    labels: Texts
    numbers: Ints
    labelled_at: int = 0  # The number of the column that names the rows.

    def take(self, places: Bools | list[int]) -> Self:
        return replace(self, labels=self.labels[places], numbers=self.numbers[places])

    def describe(self, place: int) -> str:
        return f"{self.kind.capitalize()} {self.numbers[place]} is called {self.labels[place]!r}"


def refuse_non_ratings(
    cells: Texts, rows: Axis, columns: Axis, options: ReadOptions, separator: str
) -> None:
    """Name, in one message, all the rows and columns that hold something other than ratings."""
    numbers, words = cell_values.survey(cells, options, separator)
    text_columns = _text_columns(cells, numbers, words, least=1)
    if text_columns.all():  # Then it is the ratings that need mending.
        return
    words[:, text_columns], numbers[:, text_columns] = False, np.nan
    text_rows = _text_columns(cells.T, numbers.T, words.T, least=2)
    reasons = [np.where(text, _TEXT, "").astype(object) for text in (text_rows, text_columns)]
    _add_doubts(reasons, numbers, rows, columns)
    kept = folded_names(options, "keep")
    found = [
        (axis, int(place), why[place])
        for axis, why in ((columns, reasons[1]), (rows, reasons[0]))
        for place in np.flatnonzero(why != "")
        if axis.labels[place] and folded(axis.labels[place]) not in kept
    ]
    if found:
        raise _non_ratings_error(found, options)


def _text_columns(cells: Texts, numbers: Floats, words: Bools, least: int) -> Bools:
    """The columns with `least` different words and no number, or with far more words."""
    found = np.zeros(cells.shape[1], bool)
    for place in np.flatnonzero(words.any(axis=0)):
        count = np.count_nonzero(~np.isnan(numbers[:, place]))
        found[place] = len(set(cells[words[:, place], place])) >= (count + 2 if count else least)
    return found


def _add_doubts(reasons: list[Texts], numbers: Floats, rows: Axis, columns: Axis) -> None:
    """Fill in why each row and column is in doubt. Each find is set aside, as it can hide more."""
    rated = ~np.isnan(numbers)
    for why, axis, used in zip(reasons, (rows, columns), (rated.any(1), rated.any(0)), strict=True):
        named = np.array([column_names.is_not_ratings(label) for label in axis.labels], dtype=bool)
        why[named & used & (why == "")] = "by that name may not hold ratings"
    for first in np.flatnonzero(reasons[1] == "")[:1]:
        before = columns.numbers[first] < columns.labelled_at < columns.numbers[-1]
        if is_counter(numbers[:, first], before_labels=before):
            reasons[1][first] = "counts the rows"
    while True:
        places = [np.flatnonzero(why == "") for why in reasons]
        rest = numbers[np.ix_(*places)]
        found, reason = off_scale(rest), "is not on the scale of the others"
        if not any(map(np.any, found)):
            found = summary_columns(rest.T), summary_columns(rest)
            reason = "looks like a mean or a total of the others"
        if not any(map(np.any, found)):
            return
        for why, left, new in zip(reasons, places, found, strict=True):
            why[left[new]] = reason


def _non_ratings_error(found: list[tuple[Axis, int, str]], options: ReadOptions) -> ReadError:
    said = [f"{axis.describe(place)}, and {why}. " for axis, place, why in found[:_MAX_SHOWN]]
    if len(found) > _MAX_SHOWN:
        said.append(f"There are {len(found) - _MAX_SHOWN} more. ")
    everything = [axis.labels[place] for axis, place, _ in found]
    numeric = [axis.labels[place] for axis, place, why in found if why != _TEXT]
    parts = advice(
        "Leave out what is not ratings with {}.", extended_option(options, "ignore", everything)
    )
    if numeric:
        parts += advice(
            " Name any that do hold ratings in {} instead.",
            extended_option(options, "keep", numeric),
        )
    return ReadError(*said, *parts, *(LONG_TABLE_ADVICE if len(numeric) < len(everything) else ()))


def off_scale(ratings: Floats) -> tuple[Bools, Bools]:
    """The rows and the columns that lie mostly off a usual scale which all the rest keeps to."""
    sizes = np.where(np.isin(ratings, cell_values.BLANK_CODES), np.nan, np.abs(ratings))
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


def summary_columns(ratings: Floats) -> Bools:
    """Which columns sum up all the others, or all on one side, too well for it to be chance."""
    sample = ratings[:_SAMPLE]
    filled = np.nan_to_num(sample)
    terms = np.stack([~np.isnan(sample), filled, filled**2, filled % 0.5 != 0])
    before = terms.cumsum(axis=2) - terms
    others = terms.sum(axis=2, keepdims=True) - terms
    evidence = [_evidence(sample, parts) for parts in (others, before, others - before)]
    # The more columns there are, the likelier that one of them fits by chance.
    return np.asarray(np.max(evidence, axis=0) >= 4 + np.log10(1 + sample.shape[1]))


def _evidence(sample: Floats, parts: Floats) -> Floats:
    """A point for each row that fits, and two more if nobody would give that number as a rating.

    To agree with ratings that are all the same shows nothing. One row may miss, at a price: it
    may be a summary itself.
    """
    count, total, squares, finer_than_halves = parts
    varied = count * squares - total**2 > 1e-6
    as_mean = abs(sample * count - total) <= _ROUNDING * count, (sample % 0.5 > 0) * 2
    as_total = abs(sample - total) < 1e-6, ((sample > 5) & (count > 2)) * 2
    scores = []
    for fits, odd in (as_mean, as_total):
        points = (fits * (varied + odd * (finer_than_halves == 0) * (count > 1))).sum(axis=0)
        misses = (~fits & ~np.isnan(sample)).sum(axis=0)
        scores.append(np.where(misses > 1, 0, points - 2 * misses))
    return np.asarray(np.maximum(*scores), dtype=float)
