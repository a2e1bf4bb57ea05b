"""`read_ratings`: from a path to a long table."""

from typing import Unpack

import pandas as pd

from cflesson.io.delimited import read_delimited
from cflesson.io.errors import Option, ReadError, advice, naming
from cflesson.io.grid import Grid
from cflesson.io.layout import Long, Wide, find_layout
from cflesson.io.long import read_long
from cflesson.io.lookalikes import settle_lookalikes
from cflesson.io.movielens import with_titles
from cflesson.io.options import Options, PathLike, check
from cflesson.io.orientation import refuse_films_as_users
from cflesson.io.personal import find_personal
from cflesson.io.repeats import settle_repeats
from cflesson.io.source import Source, load
from cflesson.io.wide import read_wide


def read_ratings(path: PathLike, **options: Unpack[Options]) -> pd.DataFrame:
    """The ratings in a file, as a long table with the columns `user`, `item` and `rating`.

    The file may be long (a row a rating) or wide (a matrix); CSV, TSV or .xlsx; or a MovieLens
    download, zipped or not. Other columns of a long file are kept, a date as `timestamp`.

    Most files need no options. Where one is unclear, a `ValueError` names the line and the
    option that settles it:

    - `layout`: "long", "wide" (users down) or "transposed" (items down).
    - `user_column`, `item_column`, `rating_column`: a name, or a number counting from 1. In a
      matrix, the column that names the rows, or 0 to number them by line.
    - `header`: the line that names the columns, or 0 if there is none.
    - `ignore`: names of columns, or of a matrix's rows, to leave out.
    - `keep`: names in a matrix that do hold ratings, or values such as 0 that are ratings.
    - `blank`: more ways of writing "not rated", such as `["x", "0"]`.
    - `repeats`: "last", "first", "mean" or "sum" of several ratings of one item by one user; or
      "separate", for rows or columns of a matrix that only share a name.
    - `lookalikes`: "merge" or "keep" labels such as `Alice` and `alice`.
    - `sheet`, `sep`, `decimal`, `date_format`, `encoding`: how the file was saved.
    """
    with naming(path):
        source, grid = open_grid(path, options)
        if find_personal(grid, options):
            raise ReadError(
                *advice(
                    "It has titles and ratings but no users. If they are one person's films, use "
                    "cf.match_export; otherwise name the users' column with {}.",
                    Option("user_column"),
                )
            )
        return ratings_in(source, grid, find_layout(grid, options), options)


def open_grid(path: PathLike, options: Options) -> tuple[Source, Grid]:
    check(options)
    source = load(path)
    if source.ratings.startswith(b"PK\3\4"):  # A workbook is a zip, whatever it has been named.
        from cflesson.io.workbook import read_workbook

        return source, read_workbook(source.ratings, options)
    return source, read_delimited(source.ratings, options)


def ratings_in(source: Source, grid: Grid, layout: Long | Wide, options: Options) -> pd.DataFrame:
    if isinstance(layout, Long):
        ratings = read_long(grid, layout, options)
    else:
        ratings = read_wide(grid, layout, options)
    if ratings.empty:
        raise ValueError("There are no ratings in it.")
    refuse_films_as_users(ratings, layout)
    ratings = settle_repeats(settle_lookalikes(ratings, options), options).reset_index(drop=True)
    return with_titles(ratings, source.titles, source.titles_name) if source.titles else ratings
