"""`recommend_from`: from a ratings file or a film export to recommendations, in one call."""

import sys
from collections.abc import Hashable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import Unpack

import pandas as pd

from cflesson import recsys
from cflesson.display import render
from cflesson.io.cache import cached
from cflesson.io.errors import (
    Advice,
    Option,
    ReadError,
    advice,
    errors_naming,
    one_line_in_notebook,
)
from cflesson.io.film_exports import FilmList, find_export_layout, read_film_list
from cflesson.io.layout import LongLayout, WideLayout, find_layout, swap_advice
from cflesson.io.match_export import Export, match_films
from cflesson.io.movielens import Catalogue, load_catalogue
from cflesson.io.options import PathLike, ReadOptions, tidy
from cflesson.io.read import open_grid, parse_grid
from cflesson.io.zip_or_folder import UploadedFile

_SLOW_FIT = 1_000_000  # ratings


@dataclass(frozen=True, repr=False, eq=False)
class Shortlist:
    """The result of `recommend_from`, which draws itself in a notebook.

    `table` is as from `recommend`, and `ratings` is what the model learnt from.
    For one person's export, `user` is None and `export` says how it was matched.
    """

    table: pd.DataFrame
    ratings: pd.DataFrame
    user: Hashable = None
    export: Export | None = None

    @property
    def summary(self) -> str:
        """What was read, so that a matrix taken the wrong way round shows at once."""
        users, items, stars = (self.ratings[name] for name in ("user", "item", "rating"))
        return (
            f"Read {len(stars):,} ratings, from {stars.min():g} to {stars.max():g}, by "
            f"{users.nunique():,} users (such as {users.iloc[0]}) of {items.nunique():,} items "
            f"(such as {items.iloc[0]})."
        )

    def _repr_html_(self) -> str:
        return render("shortlist.html", shortlist=self)

    def __repr__(self) -> str:
        return render("shortlist.txt", shortlist=self).strip()


@one_line_in_notebook()
def recommend_from(
    path: PathLike | UploadedFile,
    user: Hashable = None,
    n: int = 10,
    *,
    out_of: float | None = None,
    catalogue: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Shortlist:
    """The best `n` items, with reasons, from a file of your own.

    Parameters
    ----------
    path : str or path
        Many people's ratings, as for `read_ratings`; or one person's export, as for
        `match_export`, which takes its neighbours from MovieLens.
    user : label, optional
        Who the recommendations are for. An export needs none.
    n : int, default 10
        How many items to list.
    out_of, catalogue : optional
        As for `match_export`. What is fitted to a `catalogue` is cached for the next run.
    **options
        As for `read_ratings`.

    Returns
    -------
    Shortlist
        With the list as `table`, and what it was learnt from as `ratings`. It never lists a film
        that the export has as watched.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "club.csv")
    ...     _ = path.write_text("Name,Alien,Brave,Coco\\nAda,4.5,2,5\\nCarla,4,2,")
    ...     cf.recommend_from(path, user="Carla").table["item"].tolist()
    ['Coco']
    """
    with errors_naming(path):
        source, grid = open_grid(path, options)
        if export_layout := find_export_layout(grid, options):
            if user is not None:
                raise ValueError(f"It holds one person's ratings, so leave out the user ({user}).")
            films = read_film_list(source, grid, export_layout, out_of, options)
        else:
            for name, value in {"out_of": out_of, "catalogue": catalogue}.items():
                if value is not None:
                    raise ReadError(
                        *advice(
                            "It holds many people's ratings, to which {} does not apply.",
                            Option(name),
                        )
                    )
            layout = find_layout(grid, options)
            ratings = parse_grid(source, grid, layout, options)
            del grid  # It can be far larger than the ratings.
            user = _find_user(ratings, user, layout)
    if export_layout:
        return _for_export(films, load_catalogue(catalogue), n)
    return Shortlist(recsys.Recommender().fit(ratings).recommend(user, n), ratings, user)


def _for_export(films: FilmList, catalogue: Catalogue, n: int) -> Shortlist:
    export = match_films(films, catalogue)
    if not export.ratings:
        problem: Advice = (f"{export.summary} So there is nothing to recommend from.",)
        if export.download_url:
            problem += (f" For more films, download ml-32m.zip from {export.download_url}",)
            problem += advice(" and give its path with {}.", Option("catalogue"))
        raise ReadError(*problem)
    model, wanted = fitted_to(catalogue), n
    while True:  # Longer lists only as needed: each item costs a prediction and a reason.
        listed = model.recommend_for(export.ratings, wanted)
        table = listed[~listed["item"].isin(export.watched)].head(n).reset_index(drop=True)
        if len(table) == n or len(listed) < wanted:
            break
        wanted *= 4
    return Shortlist(table, catalogue.ratings.copy(deep=not catalogue.fingerprint), export=export)


@lru_cache(maxsize=1)
def _fitted_to_bundled(catalogue: Catalogue) -> recsys.Recommender:
    return recsys.Recommender().fit(catalogue.ratings)


def fitted_to(catalogue: Catalogue) -> recsys.Recommender:
    """A `Recommender` for `catalogue`. One for a download is kept on disk."""
    if not catalogue.fingerprint:
        return _fitted_to_bundled(catalogue)

    def fit() -> recsys.Recommender:
        if (count := len(catalogue.ratings)) >= _SLOW_FIT:
            print(f"Learning from {count:,} ratings. The next run will be quick.", file=sys.stderr)
        model = recsys.Recommender().fit(catalogue.ratings)
        _ = model.shares  # Learn them now, so that they are kept too.
        return model

    return cached("model", catalogue.fingerprint, fit)


def _find_user(
    ratings: pd.DataFrame, wanted: Hashable, layout: LongLayout | WideLayout
) -> Hashable:
    """The label of the user called `wanted`. A file has no types, so 7 and "7" are the same."""
    known: dict[str, Hashable] = {str(user): user for user in ratings["user"].unique().tolist()}
    examples = list(known)[:5]
    swap: Advice = ()
    if wanted is None:
        choice = Option("user", choices=list(known))
        problem = advice("Say who the recommendations are for, with {}.", choice)
        swap = () if layout.sure else (" If those are items, use ", *swap_advice(layout), ".")
    elif (spelt := tidy(str(wanted))) in known:
        return known[spelt]
    elif not layout.sure and spelt in map(str, ratings["item"].unique()):
        problem = (f"{spelt!r} is read as an item. Try ", *swap_advice(layout), ".")
    else:
        problem = (f"There is no user {wanted!r}.",)
        examples = get_close_matches(spelt, known) or examples
    raise ReadError(*problem, f" Its {len(known):,} users include {', '.join(examples)}.", *swap)
