"""Recognise and read one person's films: a Letterboxd or IMDb export, or a list typed out.

Letterboxd's ratings.csv has Date, Name, Year, Letterboxd URI and Rating, from 0.5 to 5, and its
watched.csv the first four. IMDb's export has Const (the film's id), Your Rating (1 to 10), Date
Rated, Title, Original Title, Title Type, Year and more.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pandas as pd

from cflesson.io import cell_values, column_names
from cflesson.io.csv_and_xlsx import Grid, read_grid
from cflesson.io.errors import Option, ReadError, advice, errors_naming
from cflesson.io.long_and_wide import refuse_overflow
from cflesson.io.options import ReadOptions, option_list, refuse_options, tidy, to_ignore
from cflesson.io.title_matching import split_year
from cflesson.io.zip_or_folder import WATCHED_FILE, Source

MIN_STARS, MAX_STARS = 0.5, 5.0  # MovieLens's scale
_COLUMNS = {
    "title": ("title", "film", "movie", "filmtitle", "movietitle", "name"),
    "rating": ("yourrating", "yourated", "myrating", "rating", "stars", "score"),
    "year": ("year",),
    "original": ("originaltitle",),
    "imdb_id": ("const",),
    "kind": ("titletype",),
    "date": ("daterated", "watcheddate", "date"),
}


@dataclass(frozen=True)
class ExportLayout:
    """Where the list is in a grid. `site` is empty for one that was typed out."""

    site: str
    header: int
    columns: dict[str, int]


@dataclass(frozen=True, eq=False)
class FilmList:
    """One person's films, each table with a column for each of `_COLUMNS`.

    `rated` is oldest first, and on MovieLens's scale. `watched` is Letterboxd's list of all seen.
    """

    site: str
    out_of: float
    rated: pd.DataFrame
    watched: pd.DataFrame


def find_export_layout(grid: Grid, options: ReadOptions) -> ExportLayout | None:
    """Where the list is; None if the grid holds something else, such as many people's ratings."""
    if options.keys() & {"layout", "user_column", "item_column"}:
        return None
    for layout, others in _possible_headers(grid, options):
        if layout.site and "rating" not in layout.columns:
            raise ValueError(
                f"This part of the {layout.site} export has no ratings. Use its ratings.csv."
            )
        # In a typed list any further column, even one of unknown name, could be the users.
        aside = all(column_names.key(name) in column_names.REMARKS for name in others)
        if {"title", "rating"} <= layout.columns.keys() and (
            aside or (layout.site and not column_names.columns_for("user", others))
        ):
            return layout
    return None


def read_film_list(
    source: Source, grid: Grid, layout: ExportLayout, out_of: float | None, options: ReadOptions
) -> FilmList:
    """The rated films in `grid`, and those in a watched.csv beside a Letterboxd export."""
    films = _rated_films(grid, layout, options)
    top = out_of or (10 if layout.site == "IMDb" else MAX_STARS)
    if len(odd := films.loc[~films["rating"].between(0, top), "rating"]):
        fitting = Option("out_of", 10 if odd.max() <= 10 else 100, [10, 20, 100])
        raise ReadError(
            f"The rating on line {odd.index[0]} is {odd.iloc[0]:g}, which is not from 0 to "
            f"{top:g}. ",
            *advice("Fix it, or give the top of your scale, as in {}.", fitting),
        )
    films["rating"] = (films["rating"] * MAX_STARS / top).clip(lower=MIN_STARS)
    listed = layout.site == "Letterboxd" and source.sizes.get(WATCHED_FILE)
    return FilmList(layout.site, top, films, _watched_films(source) if listed else films[:0])


def _possible_headers(grid: Grid, options: ReadOptions) -> Iterator[tuple[ExportLayout, list[str]]]:
    """Each of the first rows taken as the header, with the names in it that have no role."""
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
        others = [name for n, name in enumerate(row) if name and n not in columns.values()]
        yield ExportLayout(site, place, columns), others


def _rated_films(grid: Grid, layout: ExportLayout, options: ReadOptions) -> pd.DataFrame:
    """The rows that have a rating, oldest first."""
    idle = ["rating_column", "repeats", "lookalikes", "date_format"]
    refuse_options(options, idle, "one person's films")
    cell_values.refuse_kept_names(options, "one person's films")
    header, body = grid.head[layout.header], grid.below(layout.header)
    to_ignore(options, header, column_names.key)
    films, place = _films(grid, layout), layout.columns["rating"]
    at = partial(cell_values.cell_address, body.lines, header[place])
    films["rating"] = cell_values.ratings(body.cells[:, place], at, options, grid.separator)
    films["date"] = pd.to_datetime(films["date"], format="ISO8601", utc=True, errors="coerce")
    films = films.dropna(subset="rating").sort_values("date", kind="stable")
    if films.empty:
        raise ValueError("There are no ratings in it.")
    return films


def _watched_films(source: Source) -> pd.DataFrame:
    with errors_naming(WATCHED_FILE):
        grid = read_grid(source.read(WATCHED_FILE), {})
        for layout, _ in _possible_headers(grid, {}):
            if {"title", "year"} <= layout.columns.keys():
                return _films(grid, layout)
        raise ValueError("It lacks Letterboxd's columns Name and Year. Fix it or remove it.")


def _films(grid: Grid, layout: ExportLayout) -> pd.DataFrame:
    """The rows below the header, indexed by line. `year` and `imdb_id` are numbers or missing."""
    body = grid.below(layout.header)
    refuse_overflow(body, grid.head[layout.header])
    films = pd.DataFrame("", body.lines, list(_COLUMNS))
    for role, place in layout.columns.items():
        films[role] = list(map(tidy, body.cells[:, place]))
    dated = [split_year(title) for title in films["title"]]
    years = [
        int(given) if 0 < given < 10_000 else in_title
        for given, (_, in_title) in zip(
            pd.to_numeric(films["year"], errors="coerce"), dated, strict=True
        )
    ]
    ids = [re.fullmatch(r"tt([0-9]{1,15})", text.lower()) for text in films["imdb_id"]]
    return films.assign(
        title=[title for title, _ in dated],
        year=pd.array(years, dtype="Int64"),
        imdb_id=pd.array([found and int(found[1]) for found in ids], dtype="Int64"),
    )
