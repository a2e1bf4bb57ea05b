"""MovieLens downloads: their titles, and the `Catalogue` that an export is matched to."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from cflesson.io import cell_values
from cflesson.io.cache import cached
from cflesson.io.csv_and_xlsx import read_csv
from cflesson.io.errors import errors_naming
from cflesson.io.options import PathLike
from cflesson.io.title_matching import TitleIndex
from cflesson.io.zip_or_folder import LINKS_FILE, Source, find_source
from cflesson.recsys import datasets

DOWNLOADS_URL = "https://grouplens.org/datasets/movielens/"
MAX_RATINGS = 16_000_000  # `Recommender` learns from this many in under 4 GB.
_WELL_KNOWN_SHARE = 0.01  # of the users have rated a film that counts as well known.
_TITLES_SEPARATORS = {"movies.csv": ",", "movies.dat": "::", "u.item": "|"}
# The fast parser cuts at one character, so "::" leaves an empty column between each two.
_RATINGS_FORMS: dict[str, dict[str, Any]] = {
    "ratings.csv": {"usecols": ["userId", "movieId", "rating"]},
    "ratings.dat": {"sep": ":", "names": ["userId", "movieId", "rating"], "usecols": [0, 2, 4]},
    "u.data": {"sep": "\t", "names": ["userId", "movieId", "rating"], "usecols": [0, 1, 2]},
}
_AS_DOWNLOADED = f"Give the zip as it comes from {DOWNLOADS_URL}, or the folder in it."


@dataclass(frozen=True, eq=False)
class Catalogue:
    """MovieLens's ratings, with its rated films indexed by title and by IMDb id.

    `fingerprint` identifies a download, and is empty for the ratings that come with the course.
    """

    ratings: pd.DataFrame
    titles: TitleIndex
    by_imdb_id: Mapping[int, str]
    fingerprint: str = ""

    @classmethod
    def of(cls, ratings: pd.DataFrame, by_imdb_id: Mapping[int, str], fingerprint: str) -> Self:
        counts = ratings["item"].value_counts(sort=False)
        well_known = counts.index[counts >= _WELL_KNOWN_SHARE * ratings["user"].nunique()]
        return cls(ratings, TitleIndex(counts.index, well_known), by_imdb_id, fingerprint)


def load_catalogue(path: PathLike | None) -> Catalogue:
    """The download at `path`, read once and then cached; or the ratings that the course has."""
    if path is None:
        return _bundled_catalogue()
    with errors_naming(Path(path).absolute()):
        source = find_source(path)
        if (films := read_titles(source)) is None:
            raise ValueError(f"It is not a MovieLens download with its titles. {_AS_DOWNLOADED}")
        fingerprint = source.fingerprint()
        return cached("catalogue", fingerprint, lambda: _read_download(source, films, fingerprint))


def with_titles(ratings: pd.DataFrame, source: Source) -> pd.DataFrame:
    """`ratings` with "Title (Year)" for each `item`, and `genres`, if `source` has MovieLens's."""
    if (films := read_titles(source)) is None:
        return ratings
    codes, rated = ratings["item"].factorize()
    labelled = _labelled(films, pd.Index(rated))
    columns = {name: pd.Index(labelled[name], dtype="str").take(codes) for name in films.columns}
    return ratings.assign(**columns)


def read_titles(source: Source) -> pd.DataFrame | None:
    """The title as `item`, and any `genres`, by film id as text. None if MovieLens's is absent."""
    if (name := source.titles_name) is None:
        return None
    with errors_naming(name):
        grid = read_csv(source.read(name), {"sep": _TITLES_SEPARATORS[name]})
    if name == "movies.csv":
        if not grid.head or grid.head[0][:2] != ["movieId", "title"]:
            return None  # Somebody's own movies.csv, which could mean anything.
        grid = grid.below(0)
    if len(grid.columns) < 2:
        raise ValueError(f"{name} holds no titles. {_AS_DOWNLOADED}")
    names = ["item"] if name == "u.item" else ["item", "genres"]
    columns = dict(zip(names, grid.cells.T[1:], strict=False))
    films = pd.DataFrame(columns, cell_values.ids(grid.cells[:, 0]).astype("str"), dtype=object)
    return films[~films.index.duplicated()]


def _labelled(films: pd.DataFrame, ids: pd.Index) -> pd.DataFrame:
    """The rows of `films` for `ids`. Two films may share a title, and must not become one."""
    rows = films.reindex(ids.astype("str"))
    titles = rows["item"].fillna("").str.strip()
    unclear = (titles == "") | titles.duplicated(keep=False)
    numbered = titles.mask(titles == "", "Untitled") + " [" + rows.index.astype(object) + "]"
    return rows.assign(item=titles.mask(unclear, numbered))


@cache
def _bundled_catalogue() -> Catalogue:
    return Catalogue.of(datasets.movielens(), {}, "")


def _read_download(source: Source, films: pd.DataFrame, fingerprint: str) -> Catalogue:
    """Read the numbers straight into arrays. A grid of their text would not fit in memory."""
    types = {"userId": np.int32, "movieId": np.int32, "rating": np.float32}
    table = _read_numbers(source, source.name, dtype=types, **_RATINGS_FORMS[source.name])
    if table.empty or not table["rating"].between(0.5, 5).all():
        raise ValueError(f"{source.name} must hold ratings from 0.5 to 5. {_AS_DOWNLOADED}")
    if len(table) > MAX_RATINGS:
        table = _sample_users(table)
    codes, rated = table.pop("movieId").factorize()
    ids = pd.Index(rated)
    labels = _labelled(films, ids)["item"].set_axis(ids)
    items = pd.Categorical.from_codes(codes, pd.Index(labels.tolist()))
    ratings = pd.DataFrame({"user": table["userId"], "item": items, "rating": table["rating"]})
    return Catalogue.of(ratings, _imdb_ids(source, labels), fingerprint)


def _sample_users(table: pd.DataFrame) -> pd.DataFrame:
    """All that random users rated, up to `MAX_RATINGS`, and one rating of each film left over.

    Whole users keep the films' popularity in proportion. The rest lets every film be matched.
    """
    counts = table["userId"].value_counts().sort_index().sample(frac=1, random_state=0)
    kept = table["userId"].isin(counts.index[counts.cumsum() <= MAX_RATINGS])
    films = table["movieId"]
    kept[films[~films.isin(films[kept].unique())].drop_duplicates().index] = True
    print(
        f"To fit in memory, {kept.sum():,} of the download's {len(table):,} ratings are used: "
        "those of a random sample of its users.",
        file=sys.stderr,
    )
    return table[kept].reset_index(drop=True)


def _imdb_ids(source: Source, labels: pd.Series) -> dict[int, str]:
    """The label of each IMDb id in links.csv. `labels` are by MovieLens's ids."""
    if LINKS_FILE not in source.sizes:
        return {}
    links = _read_numbers(source, LINKS_FILE, usecols=["movieId", "imdbId"], dtype="Int64").dropna()
    links = links[links["movieId"].isin(labels.index)].drop_duplicates("imdbId")
    return dict(zip(links["imdbId"].tolist(), labels.loc[links["movieId"]], strict=True))


def _read_numbers(source: Source, name: str, **form: Any) -> pd.DataFrame:
    with source.open(name) as file:
        try:
            table: pd.DataFrame = pd.read_csv(file, index_col=False, **form)
        except (ValueError, TypeError, OverflowError) as error:
            raise ValueError(
                f"{name} is not as MovieLens writes it ({error}). {_AS_DOWNLOADED}"
            ) from error
    return table
