"""Read a table that has a row for each rating."""

from functools import partial

import numpy as np
import pandas as pd

from cflesson.io import names, values
from cflesson.io.errors import Option, ReadError, advice
from cflesson.io.grid import Grid
from cflesson.io.layout import Long
from cflesson.io.options import Options, listed, refuse, to_ignore


def read_long(grid: Grid, layout: Long, options: Options) -> pd.DataFrame:
    """The rows that have a rating, indexed by line."""
    if not all(map(values.is_number, listed(options, "keep"))):
        refuse(options, ["keep"], "a table with a row for each rating")
    if options.get("repeats") == "separate":
        raise ReadError(Option("repeats", "separate"), " applies only to the names in a matrix.")
    if len(set(layout.roles.values())) < len(layout.roles):
        raise ValueError("The user, the item and the rating must be three different columns.")
    if "header" not in options:
        _refuse_ratings_above(grid, layout)
    body = grid.below(layout.header)
    refuse_overflow(body, layout.names)
    place = layout.roles["rating"]
    at = partial(where, body.lines, layout.names[place])
    ratings = values.ratings(body.cells[:, place], at, options, grid.separator)
    rated = ~np.isnan(ratings)
    table, lines = {}, body.lines[rated]
    for name, place in _columns(layout, options).items():
        if name == "rating":
            table[name] = pd.Index(ratings[rated], copy=False)
        elif name == "timestamp":
            at = partial(where, lines, layout.names[place])
            table[name] = values.times(body.cells[rated, place], layout.names[place], at, options)
        else:
            table[name] = values.ids(body.cells[rated, place])
    return pd.DataFrame(table, index=lines, copy=False)


def where(lines: np.ndarray, column: str, position: int) -> str:
    return f"Line {lines[position]}, under {column!r},"


def refuse_overflow(body: Grid, header: list[str]) -> None:
    """Cells past the last name mean that a row has slipped, as at an unquoted comma."""
    named = max(place for place, name in enumerate(header) if name) + 1
    if (spilt := (body.cells[:, named:] != "").any(axis=1)).any():
        raise ValueError(
            f"Line {body.lines[spilt.argmax()]} has more cells than the header has names. Name "
            'every column, and put quotes around a cell that holds the separator, as in "4,5".'
        )


def _refuse_ratings_above(grid: Grid, layout: Long) -> None:
    named = layout.names is grid.head[layout.header]
    for line, row in zip(grid.lines, grid.head[: layout.header + 1], strict=False):
        if row is not layout.names and values.is_number(row[layout.roles["rating"]]):
            first = int(grid.lines[layout.header])
            raise ReadError(
                f"Line {line} looks like a rating, but is incomplete or stands above the header. ",
                *advice(
                    "Mend it or, to skip it, pass {}.", Option("header", first if named else 0)
                ),
            )


def _columns(layout: Long, options: Options) -> dict[str, int]:
    """The columns to keep, by the names that they will have. Unnamed ones only number the rows."""
    ignored = to_ignore(options, [*layout.names, *layout.roles], names.key)
    others = [
        "" if place in layout.roles.values() or names.key(name) in ignored else name
        for place, name in enumerate(layout.names)
    ]
    kept = {role: layout.roles[role] for role in names.ROLES if role in layout.roles}
    if "timestamp" in kept and "timestamp" in ignored:
        del kept["timestamp"]
    elif times := names.columns_for("timestamp", others):
        kept["timestamp"], others[times[0]] = times[0], ""
    for place, name in enumerate(others):
        if name:
            kept[f"{name} ({place + 1})" if name in kept else name] = place
    return kept
