"""Read one person's list of films: a Letterboxd or IMDb export, or titles and ratings typed out.

Letterboxd's ratings.csv has Date, Name, Year, Letterboxd URI and Rating, from 0.5 to 5. IMDb's has
Const, Your Rating (1 to 10), Date Rated, Title, Original Title, Title Type, Year and more.
"""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from cflesson.io import names, values
from cflesson.io.grid import Grid, tidy
from cflesson.io.long import refuse_overflow, where
from cflesson.io.options import Options, listed, refuse, to_ignore

_COLUMNS = {
    "title": ("title", "film", "movie", "filmtitle", "movietitle", "name"),
    "rating": ("yourrating", "yourated", "myrating", "rating", "stars", "score"),
    "year": ("year",),
    "original": ("originaltitle",),
    "kind": ("titletype",),
    "date": ("daterated", "watcheddate", "date"),
}


@dataclass(frozen=True)
class Personal:
    """Where the list is in a grid. `site` is empty for one that was typed out."""

    site: str
    header: int
    columns: dict[str, int]


def find_personal(grid: Grid, options: Options) -> Personal | None:
    """None if the grid holds something else, such as many people's ratings."""
    if options.keys() & {"layout", "user_column", "item_column"}:
        return None
    ignored = {names.key(name) for name in listed(options, "ignore")}
    for place, cells in enumerate(grid.head):
        if options.get("header", grid.lines[place]) != grid.lines[place]:
            continue
        row = ["" if names.key(name) in ignored else name for name in cells]
        keys = [names.key(name) for name in row]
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
        aside = all(names.key(name) in names.REMARKS for name in rest)
        if {"title", "rating"} <= columns.keys() and (
            aside or (site and not names.columns_for("user", rest))
        ):
            return Personal(site, place, columns)
    return None


def read_personal(grid: Grid, layout: Personal, options: Options) -> pd.DataFrame:
    """The rated rows, oldest first and indexed by line, with a column for each of `_COLUMNS`."""
    refuse(options, ["rating_column", "repeats", "lookalikes", "date_format"], "one person's films")
    if not all(map(values.is_number, listed(options, "keep"))):
        refuse(options, ["keep"], "one person's films")
    header, body = grid.head[layout.header], grid.below(layout.header)
    to_ignore(options, header, names.key)
    refuse_overflow(body, header)
    films = pd.DataFrame("", body.lines, list(_COLUMNS))
    for role, place in layout.columns.items():
        films[role] = list(map(tidy, body.cells[:, place]))
    place = layout.columns["rating"]
    at = partial(where, body.lines, header[place])
    films["rating"] = values.ratings(body.cells[:, place], at, options, grid.separator)
    films["year"] = pd.to_numeric(films["year"], errors="coerce")
    films["date"] = pd.to_datetime(films["date"], format="ISO8601", utc=True, errors="coerce")
    films = films.dropna(subset="rating").sort_values("date", kind="stable")
    if films.empty:
        raise ValueError("There are no ratings in it.")
    return films
