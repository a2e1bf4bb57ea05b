"""`match_export`: find one person's films in MovieLens, whose users become their neighbours."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Unpack

import pandas as pd

from cflesson.display import render
from cflesson.io.errors import Option, ReadError, advice, errors_naming, one_line_in_notebook
from cflesson.io.film_exports import MAX_STARS, FilmList, find_export_layout, read_film_list
from cflesson.io.movielens import DOWNLOADS_URL, Catalogue, load_catalogue
from cflesson.io.options import PathLike, ReadOptions
from cflesson.io.read import open_grid
from cflesson.io.title_matching import Match, split_year

# IMDb gives a title's type in the user's language. MovieLens does have some mini-series.
_NOT_A_FILM = re.compile(r"^(?!.*mini).*(s[eé]rie|[eé]pis[oó]d|folge|game|podcast)", re.IGNORECASE)
_MANY_MISSES, _MANY_MISSES_SHARE = 3, 0.2
_LARGEST_CATALOGUE = 80_000  # films; ml-32m has more than this, and every earlier one fewer.


@dataclass(frozen=True, repr=False, eq=False)
class Export:
    """One person's films, matched to MovieLens.

    `matched` has the columns `title`, `year`, `rating`, `item` (the MovieLens label) and `exact`;
    `unmatched` has `title`, `year`, `rating` and `reason`. Ratings are on MovieLens's scale.
    `watched` has the label of every film that they have seen or may have seen, rated or not.
    `download_url` is where to get a larger catalogue, if many films are missing from this one.
    """

    site: str
    out_of: float
    matched: pd.DataFrame
    unmatched: pd.DataFrame
    watched: frozenset[str]
    last_year: int
    download_url: str = ""

    @property
    def ratings(self) -> dict[Hashable, float]:
        """The ratings by label, for `model.recommend_for`. Of two for a film, the later counts."""
        return dict(zip(self.matched["item"], self.matched["rating"].tolist(), strict=True))

    @property
    def summary(self) -> str:
        total = len(self.matched) + len(self.unmatched)
        whose = " ".join(filter(None, ["your", f"{total:,}", self.site]))
        scaled = f" Ratings out of {self.out_of:g} were put on its scale of 0.5 to 5."
        return (
            f"Matched {len(self.matched):,} of {whose} ratings to MovieLens, whose catalogue ends "
            f"in {self.last_year}.{scaled if self.out_of != MAX_STARS else ''}"
        )

    def _repr_html_(self) -> str:
        return render("export.html", export=self)

    def __repr__(self) -> str:
        return render("export.txt", export=self).strip()


@one_line_in_notebook()
def match_export(
    path: PathLike,
    *,
    out_of: float | None = None,
    catalogue: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Export:
    """Match one person's Letterboxd or IMDb export to MovieLens.

    Films are matched by title and year, or by IMDb id where the catalogue has a links.csv.

    Parameters
    ----------
    path : str or path
        The export, or a list typed under the headings Title, Year and Rating.
    out_of : float, optional
        The top rating of a typed list, if that is not 5.
    catalogue : str or path, optional
        A MovieLens download, as a zip or a folder. By default, `datasets.movielens()`.
    **options
        `header`, `ignore`, `blank` and the options on how the file was saved, as for
        `read_ratings`.

    Returns
    -------
    Export
        With `ratings` for `recommend_for`, the tables `matched` and `unmatched`, and `watched`.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "mine.csv")
    ...     _ = path.write_text("Title,Year,Rating\\nThe Matrix,1999,4.5\\nBarbie,2023,3")
    ...     mine = cf.match_export(path)
    >>> mine.ratings
    {'Matrix, The (1999)': 4.5}
    >>> mine.unmatched["reason"].tolist()
    ['made after 2016']
    """
    with errors_naming(path):
        source, grid = open_grid(path, options)
        if (layout := find_export_layout(grid, options)) is None:
            raise ReadError(
                *advice(
                    "It is not a Letterboxd or IMDb export, nor a list with just the columns "
                    "Title, Year and Rating. Leave other columns out with {}. For the ratings of "
                    "many people, use cf.read_ratings.",
                    Option("ignore"),
                )
            )
        films = read_film_list(source, grid, layout, out_of, options)
    return match_films(films, load_catalogue(catalogue))


def match_films(films: FilmList, catalogue: Catalogue) -> Export:
    """Look up each of `films` in `catalogue`."""
    linked = set(catalogue.by_imdb_id.values())
    rated, watched = (
        [_look_up(film, catalogue, linked) for film in table.to_dict("records")]
        for table in (films.rated, films.watched)
    )
    found = films.rated[["title", "year", "rating"]].assign(
        item=["" if reason else match.labels[0] for match, reason in rated],
        exact=[match.exact for match, _ in rated],
        reason=[reason for _, reason in rated],
    )
    # A near match gives way where the list also has the very film.
    taken = found["item"].isin(set(found.loc[found["exact"], "item"]) - {""}) & ~found["exact"]
    found.loc[taken, "reason"] = "not in the catalogue"
    good = found["reason"] == ""
    misses = (~good & (found["reason"] != "not a film")).sum()
    many = misses >= max(_MANY_MISSES, _MANY_MISSES_SHARE * len(found)) or not good.any()
    return Export(
        films.site,
        films.out_of,
        matched=found[good].drop(columns="reason").reset_index(drop=True),
        unmatched=found[~good].drop(columns=["item", "exact"]).reset_index(drop=True),
        watched=frozenset(label for match, _ in rated + watched for label in match.labels),
        last_year=catalogue.titles.last_year,
        download_url=DOWNLOADS_URL if many and len(catalogue.titles) < _LARGEST_CATALOGUE else "",
    )


def _look_up(
    film: dict[Hashable, Any], catalogue: Catalogue, linked: set[str]
) -> tuple[Match, str]:
    """The films that this may be, and why none is taken for it, if none is.

    `linked` are the films whose IMDb id is known, which a film with another id cannot be.
    """
    if label := catalogue.by_imdb_id.get(film["imdb_id"]):
        return Match([label], exact=True), ""
    if _NOT_A_FILM.match(film["kind"]):
        return Match([]), "not a film"
    match = catalogue.titles.find([film["title"], film["original"]], film["year"])
    if 0 < catalogue.titles.last_year < (film["year"] or 0):
        return match, f"made after {catalogue.titles.last_year}"
    if not match.labels:
        return match, "not in the catalogue"
    if match.labels[1:] or match.doubtful or (film["imdb_id"] and match.labels[0] in linked):
        named = (x if split_year(x)[1] else f"{x} (no year given)" for x in match.labels[:3])
        return match, f"could be {' or '.join(named)}"
    return match, ""
