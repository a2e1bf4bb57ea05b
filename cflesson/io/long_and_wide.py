"""Turn a long table (a row a rating) or a wide one (a matrix) into a DataFrame of ratings."""

from collections import Counter
from functools import partial

import numpy as np
import pandas as pd

from cflesson.io import cell_values, column_names
from cflesson.io.csv_and_xlsx import Grid, Texts
from cflesson.io.duplicates import REPEATS_ADVICE
from cflesson.io.errors import Option, ReadError, advice
from cflesson.io.layout import LongLayout, WideLayout
from cflesson.io.non_rating_columns import Axis, refuse_non_ratings
from cflesson.io.options import (
    LONG_TABLE_ADVICE,
    ReadOptions,
    folded,
    refuse_options,
    tidy,
    to_ignore,
)
from cflesson.recsys.arrays import Bools


def read_long(grid: Grid, layout: LongLayout, options: ReadOptions) -> pd.DataFrame:
    """The rows that have a rating, indexed by line."""
    cell_values.refuse_kept_names(options, "a table with a row for each rating")
    if options.get("repeats") == "separate":
        raise ReadError(Option("repeats", "separate"), " applies only to the names in a matrix.")
    if len(set(layout.roles.values())) < len(layout.roles):
        raise ReadError(
            "The user, the item and the rating must be three different columns.", *LONG_TABLE_ADVICE
        )
    if "header" not in options:
        _refuse_ratings_above(grid, layout)
    body = grid.below(layout.header)
    refuse_overflow(body, layout.names)
    place = layout.roles["rating"]
    at = partial(cell_values.cell_address, body.lines, layout.names[place])
    ratings = cell_values.ratings(body.cells[:, place], at, options, grid.separator)
    rated = ~np.isnan(ratings)
    table, lines = {}, body.lines[rated]
    for name, place in _columns(layout, options).items():
        if name == "rating":
            table[name] = pd.Index(ratings[rated], copy=False)
        elif name == "timestamp":
            at = partial(cell_values.cell_address, lines, layout.names[place])
            table[name] = cell_values.times(
                body.cells[rated, place], layout.names[place], at, options
            )
        else:
            table[name] = cell_values.ids(body.cells[rated, place])
    return pd.DataFrame(table, index=lines, copy=False)


def refuse_overflow(body: Grid, header: list[str]) -> None:
    """Cells past the last name mean that a row has slipped, as at an unquoted comma."""
    named = max(place for place, name in enumerate(header) if name) + 1
    if (spilt := (body.cells[:, named:] != "").any(axis=1)).any():
        raise ValueError(
            f"Line {body.lines[spilt.argmax()]} has more cells than the header has names. Name "
            'every column, and put quotes around a cell that holds the separator, as in "4,5".'
        )


def _refuse_ratings_above(grid: Grid, layout: LongLayout) -> None:
    named = layout.names is grid.head[layout.header]
    for line, row in zip(grid.lines, grid.head[: layout.header + 1], strict=False):
        if row is not layout.names and cell_values.is_number(row[layout.roles["rating"]]):
            first = int(grid.lines[layout.header])
            raise ReadError(
                f"Line {line} looks like a rating, but is incomplete or stands above the header. ",
                *advice("Fix it or, to skip it, use {}.", Option("header", first if named else 0)),
            )


def _columns(layout: LongLayout, options: ReadOptions) -> dict[str, int]:
    """The columns to keep, by the names that they will have. Unnamed ones only number the rows."""
    ignored = to_ignore(options, [*layout.names, *layout.roles], column_names.key)
    others = [
        "" if place in layout.roles.values() or column_names.key(name) in ignored else name
        for place, name in enumerate(layout.names)
    ]
    kept = {role: layout.roles[role] for role in column_names.ROLES if role in layout.roles}
    if "timestamp" in kept and "timestamp" in ignored:
        del kept["timestamp"]
    elif times := column_names.columns_for("timestamp", others):
        kept["timestamp"], others[times[0]] = times[0], ""
    for place, name in enumerate(others):
        if name:
            kept[f"{name} ({place + 1})" if name in kept else name] = place
    return kept


def read_wide(grid: Grid, layout: WideLayout, options: ReadOptions) -> pd.DataFrame:
    """A row for each cell that has a rating, indexed by line."""
    other = "item" if layout.down == "user" else "user"
    refuse_options(options, [f"{other}_column", "rating_column", "date_format"], "a matrix")
    cells, rows, columns = _matrix(grid, layout, options)
    refuse_non_ratings(cells, rows, columns, options, grid.separator)
    width = len(columns.labels)
    ratings = cell_values.ratings(
        cells.ravel(),
        lambda cell: cell_values.cell_address(
            rows.numbers, columns.labels[cell % width], cell // width
        ),
        options,
        grid.separator,
        hint=(*advice(" Leave a column out with {}.", Option("ignore")), *LONG_TABLE_ADVICE),
    ).reshape(cells.shape)
    rated = ~np.isnan(ratings)
    labels = _distinct(rows, np.asarray(rated.any(axis=1)), options)
    across = _distinct(columns, np.asarray(rated.any(axis=0)), options)
    down, along = np.nonzero(rated)
    table = {layout.down: cell_values.ids(labels[down]), other: cell_values.ids(across[along])}
    return pd.DataFrame(table, rows.numbers[down])[["user", "item"]].assign(rating=ratings[rated])


def _matrix(grid: Grid, layout: WideLayout, options: ReadOptions) -> tuple[Texts, Axis, Axis]:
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
        and not (place == 0 and all(cell_values.is_time(t) and ":" in t for t in body.cells[:, 0]))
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
    return column_names.is_known(name) and not any(map(cell_values.is_number, cells))


def _distinct(axis: Axis, used: Bools, options: ReadOptions) -> Texts:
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
                *advice(" If they are not the same, use {}.", Option("repeats", "separate")),
                " If they are, ",
                *REPEATS_ADVICE,
                *LONG_TABLE_ADVICE,
            )
        while options["repeats"] == "separate" and labels[place] in taken:
            seen[label] += 1
            labels[place] = f"{label} ({seen[label] + 1})"
    return labels
