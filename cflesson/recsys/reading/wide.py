"""Read a rating matrix: users down and items across, or the other way about."""

import numpy as np
import pandas as pd

from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.reading import names, values
from cflesson.recsys.reading.grid import Grid, Texts, tidy
from cflesson.recsys.reading.layout import NAME_THE_COLUMNS, Wide
from cflesson.recsys.reading.long import refuse_overflow, where
from cflesson.recsys.reading.options import Options, listed, refuse, to_ignore
from cflesson.recsys.reading.summaries import summary_columns

_IF_LONG = f" If each line is one rating, say which column is which with {NAME_THE_COLUMNS}."


def read_wide(grid: Grid, layout: Wide, options: Options) -> pd.DataFrame:
    """A row for each cell that has a rating, indexed by line."""
    refuse(options, ["user_column", "item_column", "rating_column", "date_format"], "a matrix")
    header, body = grid.head[layout.header], grid.below(layout.header)
    refuse_overflow(body, header)
    labels = np.array([tidy(text) for text in body.cells[:, layout.labels]], dtype=object)
    ignored = to_ignore(options, [*header, *labels], str.casefold)
    rows = [place for place, label in enumerate(labels) if label.casefold() not in ignored]
    columns = [
        place
        for place, name in enumerate(header)
        if place != layout.labels
        and name.casefold() not in ignored
        and not _is_aside(name, body.cells[:, place])
    ]
    lines, across = body.lines[rows], np.array(header, dtype=object)[columns]
    ratings = _numbers(body.cells[np.ix_(rows, columns)], lines, across, options, grid.separator)
    _check_labels(pd.Series(labels[rows], lines), ratings.T, "line", options)
    _check_labels(pd.Series(across, grid.columns[columns]), ratings, "column", options)
    down, along = np.nonzero(~np.isnan(ratings))
    other = "item" if layout.down == "user" else "user"
    table = {layout.down: values.ids(labels[rows][down]), other: values.ids(across[along])}
    return pd.DataFrame(table, lines[down])[["user", "item"]].assign(rating=ratings[down, along])


def _numbers(cells: Texts, lines: Ints, across: Texts, options: Options, separator: str) -> Floats:
    try:
        return values.ratings(
            cells.ravel(),
            lambda cell: where(lines, across[cell % len(across)], cell // len(across)),
            options,
            separator,
            hint=f" Leave a column out with ignore=.{_IF_LONG}",
        ).reshape(cells.shape)
    except ValueError as error:
        texts = [name for n, name in enumerate(across) if values.is_text(cells[:, n], options)]
        if len(texts) in (0, len(across)):  # If all are text, it is the ratings that need mending.
            raise
        raise ValueError(
            f"There is only text under {', '.join(map(repr, texts))}. Leave out what is not "
            f"ratings with ignore={texts}.{_IF_LONG}"
        ) from error


def _is_aside(name: str, cells: Texts) -> bool:
    """A column that holds no ratings and is known not to: row numbers, remarks, a form's time."""
    if not name:
        return cells.tolist() in ([str(n + first) for n in range(len(cells))] for first in (0, 1))
    known = names.key(name) in names.REMARKS or any(names.is_a(r, name) for r in names.ROLES)
    return known and not any(map(values.is_number, cells))


def _check_labels(labels: pd.Series, ratings: Floats, kind: str, options: Options) -> None:
    """`labels` name the columns of `ratings`, and are indexed by their numbers in the file."""
    summaries = set(labels.index[summary_columns(ratings)])
    kept = {tidy(name).casefold() for name in listed(options.get("keep", ()))}
    seen: dict[str, object] = {}
    for number, label in labels.iloc[np.flatnonzero(~np.isnan(ratings).all(axis=0))].items():
        place = f"{kind.capitalize()} {number}"
        if not label:
            raise ValueError(f"{place} has ratings but no name. Give it one.")
        if (first := seen.setdefault(label, number)) != number:
            raise ValueError(f"{place} is called {label!r}, and so is {kind} {first}.{_IF_LONG}")
        doubtful = names.key(label) in names.NOT_RATINGS or names.is_a("timestamp", label)
        if (doubtful or number in summaries) and label.casefold() not in kept:
            raise ValueError(
                f"{place} is called {label!r}, so its numbers may not be ratings. Leave it out "
                f"with ignore=[{label!r}] or, if they are, pass keep=[{label!r}]."
            )
