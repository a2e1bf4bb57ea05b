"""From a file of either kind to recommendations, in one call."""

from collections.abc import Hashable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Unpack

import pandas as pd

from cflesson import recsys
from cflesson.display import render
from cflesson.io.errors import Advice, Option, ReadError, advice, errors_naming
from cflesson.io.film_exports import find_export_layout
from cflesson.io.layout import LongLayout, WideLayout, find_layout, swap_advice
from cflesson.io.match_export import Export, match_grid
from cflesson.io.options import PathLike, ReadOptions, tidy
from cflesson.io.read import open_grid, parse_grid


@dataclass(frozen=True, repr=False, eq=False)
class Shortlist:
    """`table` is as from `recommend`, and `ratings` is what the model learnt from.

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


def recommend_from(
    path: PathLike,
    user: Hashable = None,
    n: int = 10,
    *,
    out_of: float | None = None,
    **options: Unpack[ReadOptions],
) -> Shortlist:
    """The best `n` items, with reasons, from a file of your own.

    For a file of many people's ratings, say which `user` they are for. One person's export needs
    no `user`, and takes its neighbours from MovieLens. The options are those of `read_ratings`
    and `match_export`.
    """
    with errors_naming(path):
        source, grid = open_grid(path, options)
        if personal := find_export_layout(grid, options):
            return _for_export(match_grid(grid, personal, out_of, options), user, n)
        if out_of is not None:
            raise ReadError(
                "It holds many people's ratings, to which ", Option("out_of"), " does not apply."
            )
        layout = find_layout(grid, options)
        ratings = parse_grid(source, grid, layout, options)
        del source, grid  # They can be far larger than the ratings.
        user = _find_user(ratings, user, layout)
    return Shortlist(recsys.Recommender().fit(ratings).recommend(user, n), ratings, user)


def _for_export(export: Export, user: Hashable, n: int) -> Shortlist:
    if user is not None:
        raise ValueError(f"It holds one person's ratings, so leave out the user ({user}).")
    if not export.ratings:
        raise ValueError(f"{export.summary} So there is nothing to recommend from.")
    ratings = recsys.datasets.movielens()
    table = recsys.Recommender().fit(ratings).recommend_for(export.ratings, n)
    return Shortlist(table, ratings, export=export)


def _find_user(
    ratings: pd.DataFrame, wanted: Hashable, layout: LongLayout | WideLayout
) -> Hashable:
    """A file has no types, so 7 and "7" are the same user here."""
    known: dict[str, Hashable] = {str(user): user for user in ratings["user"].unique().tolist()}
    examples = list(known)[:5]
    if wanted is None:
        problem: Advice = advice("Say who the recommendations are for, with {}.", Option("user"))
    elif (spelt := tidy(str(wanted))) in known:
        return known[spelt]
    elif not layout.sure and spelt in map(str, ratings["item"].unique()):
        problem = (f"{spelt!r} is read as an item. Try ", *swap_advice(layout), ".")
    else:
        problem = (f"There is no user {wanted!r}.",)
        examples = get_close_matches(spelt, known) or examples
    raise ReadError(*problem, f" Its {len(known):,} users include {', '.join(examples)}.")
