"""Recognise and read one person's films: a Letterboxd or IMDb export, or a list typed out.

Letterboxd's ratings.csv has Date, Name, Year, Letterboxd URI and Rating, from 0.5 to 5. IMDb's has
Const, Your Rating (1 to 10), Date Rated, Title, Original Title, Title Type, Year and more.
"""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from cflesson.io import cell_values, column_names
from cflesson.io.csv_and_xlsx import Grid
from cflesson.io.long_and_wide import refuse_overflow
from cflesson.io.options import ReadOptions, option_list, refuse_options, tidy, to_ignore

_COLUMNS = {
    "title": ("title", "film", "movie", "filmtitle", "movietitle", "name"),
    "rating": ("yourrating", "yourated", "myrating", "rating", "stars", "score"),
    "year": ("year",),
    "original": ("originaltitle",),
    "kind": ("titletype",),
    "date": ("daterated", "watcheddate", "date"),
}


@dataclass(frozen=True)
class ExportLayout:
    """Where the list is in a grid. `site` is empty for one that was typed out."""

    site: str
    header: int
    columns: dict[str, int]


def find_export_layout(grid: Grid, options: ReadOptions) -> ExportLayout | None:
    """None if the grid holds something else, such as many people's ratings."""
    if options.keys() & {"layout", "user_column", "item_column"}:
        return None
    ignored = {column_names.key(name) for name in option_list(options, "ignore")}
    for place, cells in enumerate(grid.head):
        if options.get("header", grid.lines[place]) != grid.lines[place]:
            continue
        row = ["" if column_names.key(name) in ignored else name for name in cells]
        keys = [column_names.key(name) for name in row]
        columns = {
            role: keys.index(found)
            for role, choices in _COLUMNS.items()
            if (found := next((name for name in choices if name in keys), None))
        }
        site = "Letterboxd" if "letterboxduri" in keys else "IMDb" if "const" in keys else ""
        rest = [name for column, name in enumerate(row) if name and column not in columns.values()]
        if site and "rating" not in columns:
            raise ValueError(f"This part of the {site} export has no ratings. Use its ratings.csv.")
        # In a typed list any further column, even one of unknown name, could be the users.
        aside = all(column_names.key(name) in column_names.REMARKS for name in rest)
        if {"title", "rating"} <= columns.keys() and (
            aside or (site and not column_names.columns_for("user", rest))
        ):
            return ExportLayout(site, place, columns)
    return None


def read_films(grid: Grid, layout: ExportLayout, options: ReadOptions) -> pd.DataFrame:
    """The rated rows, oldest first and indexed by line, with a column for each of `_COLUMNS`."""
    refuse_options(
        options, ["rating_column", "repeats", "lookalikes", "date_format"], "one person's films"
    )
    cell_values.refuse_kept_names(options, "one person's films")
    header, body = grid.head[layout.header], grid.below(layout.header)
    to_ignore(options, header, column_names.key)
    refuse_overflow(body, header)
    films = pd.DataFrame("", body.lines, list(_COLUMNS))
    for role, place in layout.columns.items():
        films[role] = list(map(tidy, body.cells[:, place]))
    place = layout.columns["rating"]
    at = partial(cell_values.cell_address, body.lines, header[place])
    films["rating"] = cell_values.ratings(body.cells[:, place], at, options, grid.separator)
    films["year"] = pd.to_numeric(films["year"], errors="coerce")
    films["date"] = pd.to_datetime(films["date"], format="ISO8601", utc=True, errors="coerce")
    films = films.dropna(subset="rating").sort_values("date", kind="stable")
    if films.empty:
        raise ValueError("There are no ratings in it.")
    return films
