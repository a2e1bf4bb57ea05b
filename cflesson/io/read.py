"""`read_ratings`: from a path to a long table."""

from typing import Unpack

import pandas as pd

from cflesson.io.csv_and_xlsx import Grid, read_grid
from cflesson.io.duplicates import settle_lookalikes, settle_repeats
from cflesson.io.errors import Option, ReadError, advice, errors_naming, one_line_in_notebook
from cflesson.io.film_exports import find_export_layout
from cflesson.io.layout import LongLayout, WideLayout, find_layout, refuse_films_as_users
from cflesson.io.long_and_wide import read_long, read_wide
from cflesson.io.movielens import with_titles
from cflesson.io.options import PathLike, ReadOptions, check_options
from cflesson.io.zip_or_folder import Source, UploadedFile, find_source


@one_line_in_notebook()
def read_ratings(path: PathLike, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """The ratings in a file, as a long table with the columns `user`, `item` and `rating`.

    The file may be long (a row a rating) or wide (a matrix); CSV, TSV or .xlsx; or a MovieLens
    download, zipped or not. Other columns of a long file are kept, a date as `timestamp`.

    Most files need no options. Where one is unclear, the error names the line and the option that
    settles it.

    Parameters
    ----------
    path : str or path
        A file, a zip or a folder.
    **options
        - `layout`: "long", "wide" (users down) or "transposed" (items down).
        - `user_column`, `item_column`, `rating_column`: a name, or a number counting from 1. In a
          matrix, the column that names the rows, or 0 to number them by line.
        - `header`: the line that names the columns, or 0 if there is none.
        - `ignore`: names of columns, or of a matrix's rows, to leave out.
        - `keep`: names in a matrix that do hold ratings, or values such as 0 that are ratings.
        - `blank`: more ways of writing "not rated", such as `["x", "0"]`.
        - `repeats`: "last", "first", "mean" or "sum" of several ratings of one item by one user;
          or "separate", for rows or columns of a matrix that only share a name.
        - `lookalikes`: "merge" or "keep" labels such as `Alice` and `alice`.
        - `sheet`, `sep`, `decimal`, `date_format`, `encoding`: how the file was saved.

    Returns
    -------
    pandas.DataFrame
        One row for each user and item that has a rating.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "club.csv")
    ...     _ = path.write_text("Name;Alien;Brave\\nAda;4,5;-\\nCarla;4;2")
    ...     cf.read_ratings(path)
        user   item  rating
    0    Ada  Alien     4.5
    1  Carla  Alien     4.0
    2  Carla  Brave     2.0
    """
    with errors_naming(path):
        source, grid = open_grid(path, options)
        if find_export_layout(grid, options):
            raise ReadError(
                *advice(
                    "It has titles and ratings but no users. If they are one person's films, use "
                    "cf.match_export; otherwise name the users' column with {}.",
                    Option("user_column"),
                )
            )
        return parse_grid(source, grid, find_layout(grid, options), options)


def open_grid(path: PathLike | UploadedFile, options: ReadOptions) -> tuple[Source, Grid]:
    """The files at `path`, and the cells of the one with the ratings."""
    check_options(options)
    source = find_source(path)
    grid = read_grid(source.read(source.name), options)
    if not grid.head:
        raise ValueError("It is empty.")
    return source, grid


def parse_grid(
    source: Source, grid: Grid, layout: LongLayout | WideLayout, options: ReadOptions
) -> pd.DataFrame:
    if isinstance(layout, LongLayout):
        ratings = read_long(grid, layout, options)
    else:
        ratings = read_wide(grid, layout, options)
    if ratings.empty:
        raise ValueError("There are no ratings in it.")
    refuse_films_as_users(ratings, layout)
    ratings = settle_repeats(settle_lookalikes(ratings, options), options).reset_index(drop=True)
    return with_titles(ratings, source)
