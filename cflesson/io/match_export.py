"""`match_export`: find one person's films in MovieLens, whose users become their neighbours."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from typing import Unpack

import pandas as pd

from cflesson.display import render
from cflesson.io.csv_and_xlsx import Grid
from cflesson.io.errors import Option, ReadError, advice, errors_naming
from cflesson.io.film_exports import ExportLayout, find_export_layout, read_films
from cflesson.io.options import PathLike, ReadOptions
from cflesson.io.read import open_grid
from cflesson.io.title_matching import Match, TitleIndex, split_year
from cflesson.recsys import datasets

LAST_YEAR = 2016
LOWEST, HIGHEST = 0.5, 5.0
# IMDb gives a title's type in the user's language. MovieLens does have some mini-series.
_NOT_A_FILM = re.compile(r"^(?!.*mini).*(s[eé]rie|[eé]pis[oó]d|folge|game|podcast)", re.IGNORECASE)


@dataclass(frozen=True, repr=False, eq=False)
class Export:
    """One person's films, matched to MovieLens.

    `matched` has the columns `title`, `year`, `rating`, `item` (the MovieLens label) and `exact`;
    `unmatched` has `title`, `year`, `rating` and `reason`. Ratings are on MovieLens's scale.
    """

    site: str
    out_of: float
    matched: pd.DataFrame
    unmatched: pd.DataFrame

    @property
    def ratings(self) -> dict[Hashable, float]:
        """For `model.recommend_for`. Of two ratings of one film, the later counts."""
        return dict(zip(self.matched["item"], self.matched["rating"].tolist(), strict=True))

    @property
    def summary(self) -> str:
        total = len(self.matched) + len(self.unmatched)
        whose = " ".join(filter(None, ["your", f"{total:,}", self.site]))
        scaled = f" Ratings out of {self.out_of:g} were put on its scale of 0.5 to 5."
        return (
            f"Matched {len(self.matched):,} of {whose} ratings to MovieLens, whose catalogue ends "
            f"in {LAST_YEAR}.{scaled if self.out_of != HIGHEST else ''}"
        )

    def _repr_html_(self) -> str:
        return render("export.html", export=self)

    def __repr__(self) -> str:
        return render("export.txt", export=self).strip()


def match_export(
    path: PathLike, *, out_of: float | None = None, **options: Unpack[ReadOptions]
) -> Export:
    """Match one person's Letterboxd or IMDb export to MovieLens, by title and year.

    A list typed under the headings Title, Year and Rating works too; `out_of` is its top rating,
    if that is not 5. `header`, `ignore`, `blank` and the options on how the file was saved are
    as for `read_ratings`.
    """
    with errors_naming(path):
        _, grid = open_grid(path, options)
        if (layout := find_export_layout(grid, options)) is None:
            raise ReadError(
                *advice(
                    "It is not a Letterboxd or IMDb export, nor a list with just the columns "
                    "Title, Year and Rating. Leave other columns out with {}. For the ratings of "
                    "many people, use cf.read_ratings.",
                    Option("ignore"),
                )
            )
        return match_grid(grid, layout, out_of, options)


def match_grid(
    grid: Grid, layout: ExportLayout, out_of: float | None, options: ReadOptions
) -> Export:
    films = read_films(grid, layout, options)
    top = out_of or (10 if layout.site == "IMDb" else HIGHEST)
    if len(odd := films.loc[~films["rating"].between(0, top), "rating"]):
        fitting = Option("out_of", 10 if odd.max() <= 10 else 100)
        raise ReadError(
            f"The rating on line {odd.index[0]} is {odd.iloc[0]:g}, which is not from 0 to "
            f"{top:g}. ",
            *advice("Mend it, or give the top of your scale, as in {}.", fitting),
        )
    films["rating"] = (films["rating"] * HIGHEST / top).clip(lower=LOWEST)
    found = pd.DataFrame(map(_look_up, films.to_dict("records")), films.index)
    found.insert(2, "rating", films["rating"])
    found["year"] = found["year"].astype("Int64")
    # A near match gives way where the list also has the very film.
    taken = found["item"].isin(found.loc[found["exact"], "item"].dropna()) & ~found["exact"]
    found.loc[taken, "reason"] = "not in the catalogue"
    good = found["reason"] == ""
    matched = found[good].drop(columns="reason").reset_index(drop=True)
    unmatched = found[~good].drop(columns=["item", "exact"]).reset_index(drop=True)
    return Export(layout.site, top, matched, unmatched)


def _look_up(film: dict[Hashable, object]) -> dict[str, object]:
    title, year = split_year(str(film["title"]))
    if isinstance(given := film["year"], int | float) and 0 < given < 10_000:
        year = int(given)
    if _NOT_A_FILM.match(str(film["kind"])):
        match, reason = Match([], False), "not a film"
    elif year and year > LAST_YEAR:
        match, reason = Match([], False), f"made after {LAST_YEAR}"
    else:
        match = _catalogue().find([title, str(film["original"])], year)
        reasons = {0: "not in the catalogue", 1: ""}
        reason = reasons.get(len(match.labels), f"could be {' or '.join(match.labels[:3])}")
    item = None if reason else match.labels[0]
    return {"title": title, "year": year, "item": item, "exact": match.exact, "reason": reason}


@cache
def _catalogue() -> TitleIndex:
    return TitleIndex(datasets.movielens()["item"].unique())
