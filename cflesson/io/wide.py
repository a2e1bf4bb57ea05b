"""Read a rating matrix: users down and items across, or the other way about."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from cflesson.io import names, scales, values
from cflesson.io.errors import Option, ReadError, advice
from cflesson.io.grid import Grid, Texts, tidy
from cflesson.io.layout import Wide
from cflesson.io.long import refuse_overflow, where
from cflesson.io.options import IF_LONG, Options, adding, folded, named_in, refuse, to_ignore
from cflesson.io.repeats import MERGE_THEM
from cflesson.io.summaries import summary_columns
from cflesson.recsys.arrays import Bools, Floats, Ints

_TEXT = "holds text"
_MAX_SHOWN = 12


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


def read_wide(grid: Grid, layout: Wide, options: Options) -> pd.DataFrame:
    """A row for each cell that has a rating, indexed by line."""
    other = "item" if layout.down == "user" else "user"
    refuse(options, [f"{other}_column", "rating_column", "date_format"], "a matrix")
    cells, rows, columns = _matrix(grid, layout, options)
    _refuse_non_ratings(cells, rows, columns, options, grid.separator)
    width = len(columns.labels)
    ratings = values.ratings(
        cells.ravel(),
        lambda cell: where(rows.numbers, columns.labels[cell % width], cell // width),
        options,
        grid.separator,
        hint=(*advice(" Leave a column out with {}.", Option("ignore")), *IF_LONG),
    ).reshape(cells.shape)
    rated = ~np.isnan(ratings)
    labels = _distinct(rows, np.asarray(rated.any(axis=1)), options)
    across = _distinct(columns, np.asarray(rated.any(axis=0)), options)
    down, along = np.nonzero(rated)
    table = {layout.down: values.ids(labels[down]), other: values.ids(across[along])}
    return pd.DataFrame(table, rows.numbers[down])[["user", "item"]].assign(rating=ratings[rated])


def _matrix(grid: Grid, layout: Wide, options: Options) -> tuple[Texts, Axis, Axis]:
    """The cells that should be ratings, with their rows and their columns."""
    header, body = layout.names, grid.below(layout.header)
    refuse_overflow(body, header)
    labels = [tidy(" ".join(parts)) for parts in body.cells[:, layout.labels]]
    labels = labels if layout.labels else list(map(str, body.lines))
    ignored = to_ignore(options, [*header, *labels], folded)
    rows = [place for place, label in enumerate(labels) if folded(label) not in ignored]
    columns = [
        place
        for place, name in enumerate(header)
        if place not in layout.labels
        and folded(name) not in ignored
        and not _is_aside(name, body.cells[:, place])
        and not (place == 0 and all(values.is_time(t) and ":" in t for t in body.cells[:, 0]))
    ]
    labelled_at = min(grid.columns[layout.labels], default=0)
    return (
        body.cells[np.ix_(rows, columns)],
        Axis("line", np.array(labels, dtype=object), body.lines).take(rows),
        Axis("column", np.array(header, dtype=object), grid.columns, labelled_at).take(columns),
    )


def _is_aside(name: str, cells: Texts) -> bool:
    """A column that holds no ratings and is known not to: row numbers, remarks, a form's time."""
    if not name:
        return cells.tolist() in ([str(n + first) for n in range(len(cells))] for first in (0, 1))
    return names.is_known(name) and not any(map(values.is_number, cells))


def _refuse_non_ratings(
    cells: Texts, rows: Axis, columns: Axis, options: Options, separator: str
) -> None:
    """Name, in one message, all the rows and columns that hold something other than ratings."""
    numbers, words = values.survey(cells, options, separator)
    text_columns = _text_columns(cells, numbers, words, least=1)
    if text_columns.all():  # Then it is the ratings that need mending.
        return
    words[:, text_columns], numbers[:, text_columns] = False, np.nan
    text_rows = _text_columns(cells.T, numbers.T, words.T, least=2)
    reasons = [np.where(text, _TEXT, "").astype(object) for text in (text_rows, text_columns)]
    _add_doubts(reasons, numbers, rows, columns)
    kept = named_in(options, "keep")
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
        named = np.array([names.is_not_ratings(label) for label in axis.labels], dtype=bool)
        why[named & used & (why == "")] = "by that name may not hold ratings"
    for first in np.flatnonzero(reasons[1] == "")[:1]:
        before = columns.numbers[first] < columns.labelled_at < columns.numbers[-1]
        if scales.is_counter(numbers[:, first], before_labels=before):
            reasons[1][first] = "counts the rows"
    while True:
        places = [np.flatnonzero(why == "") for why in reasons]
        rest = numbers[np.ix_(*places)]
        found, reason = scales.off_scale(rest), "is not on the scale of the others"
        if not any(map(np.any, found)):
            found = summary_columns(rest.T), summary_columns(rest)
            reason = "looks like a mean or a total of the others"
        if not any(map(np.any, found)):
            return
        for why, left, new in zip(reasons, places, found, strict=True):
            why[left[new]] = reason


def _non_ratings_error(found: list[tuple[Axis, int, str]], options: Options) -> ReadError:
    said = [f"{axis.describe(place)}, and {why}. " for axis, place, why in found[:_MAX_SHOWN]]
    if len(found) > _MAX_SHOWN:
        said.append(f"There are {len(found) - _MAX_SHOWN} more. ")
    everything = [axis.labels[place] for axis, place, _ in found]
    numeric = [axis.labels[place] for axis, place, why in found if why != _TEXT]
    parts = advice("Leave out what is not ratings with {}.", adding(options, "ignore", everything))
    if numeric:
        parts += advice(
            " Name any that do hold ratings in {} instead.", adding(options, "keep", numeric)
        )
    return ReadError(*said, *parts, *(IF_LONG if len(numeric) < len(everything) else ()))


def _distinct(axis: Axis, used: Bools, options: Options) -> Texts:
    """The labels of `axis`, which may repeat only as the option `repeats` allows."""
    labels, first, seen = axis.labels.copy(), dict[str, int](), Counter[str]()
    taken = set(labels)
    for place in np.flatnonzero(used).tolist():
        if not (label := labels[place]):
            raise ValueError(
                f"{axis.kind.capitalize()} {axis.numbers[place]} has ratings but no name. "
                "Give it one."
            )
        if first.setdefault(label, place) == place:
            continue
        if "repeats" not in options:
            raise ReadError(
                f"{axis.describe(place)}, and so is {axis.kind} {axis.numbers[first[label]]}.",
                *advice(" If they are not the same, pass {}.", Option("repeats", "separate")),
                " If they are, ",
                *MERGE_THEM,
                *IF_LONG,
            )
        while options["repeats"] == "separate" and labels[place] in taken:
            seen[label] += 1
            labels[place] = f"{label} ({seen[label] + 1})"
    return labels
