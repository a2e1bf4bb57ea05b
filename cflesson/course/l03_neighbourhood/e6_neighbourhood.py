"""Coding exercise: choose the neighbours from a rating matrix."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes
from cflesson.course.edge_cases import (
    ANY_RATING,
    NESTED,
    SCALES,
    LazyCase,
    Sampler,
    as_matrix,
    column,
    ratings_in,
    sample_cases,
)
from cflesson.course.l03_neighbourhood._shared import (
    Rows,
    case_from_rows,
    correlations,
    unambiguous_case,
)
from cflesson.course.ties import any_ties


def neighbourhood(matrix: pd.DataFrame, user: str, item: str, k: int) -> pd.Series:
    """The Pearson similarities of `user`'s `k` nearest neighbours for `item`, highest first."""
    similarities = matrix.T.corr()[user].drop(user)
    raters = similarities[matrix[item].notna()].dropna()
    return raters.nlargest(k)


def draw(sampler: Sampler) -> LazyCase | None:
    nested = sampler.chance(0.2)
    films, scale = sampler.films(4, 5, nested=nested), sampler.pick(SCALES)
    grid = {one: sampler.row(films, scale, 0.1) for one in sampler.people(3, 5, nested=nested)}
    user, item, k = sampler.pick(list(grid)), sampler.pick(films), sampler.between(1, 2)
    if sampler.chance(0.7):
        grid[user][item] = np.nan
    raters = column(grid, item)
    others = [rater for rater in raters if rater != user]
    if not others:
        return None
    known = correlations(grid, user, others)
    edges = {
        "a rating is 0 or less": min(ratings_in(grid)) <= 0,
        "a rating is not a whole number": any(rating % 1 for rating in ratings_in(grid)),
        "`user` has rated the item already": user in raters,
        "a rater's similarity is undefined": len(known) < len(others),
        "there are fewer than `k` neighbours": len(known) < k,
        NESTED: nested,
    }
    return LazyCase(as_matrix(grid), user, item, k, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items, k in [(6, 5, 2), (6, 5, 1), (7, 6, 3), (10, 7, 6)]:
        yield Case(*unambiguous_case(random, users, items), k)
    yield from sample_cases(random, draw)
    nan = np.nan
    fixed: list[tuple[Rows, int, str]] = [
        ([[5, 1, 3, nan], [5, 2, 4, nan], [4, 3, 1, 2], [2, 5, 1, 4]], 1, ""),
        ([[5, 1, 3, 2], [4, 1, 1, 5], [2, 5, 3, 1]], 1, "`user` has rated the item already"),
        ([[5, 1, 3, nan], [3, 3, 3, 5], [1, 2, 1, 1]], 1, "a rater's similarity is undefined"),
        ([[3, 3, nan], [1, 4, 5], [2, 1, 1]], 2, "there is no neighbour at all"),
        ([[0, 0, nan], [0, 0, 0]], 1, "every rating is 0"),
        ([[5, 1, nan], [1, 4, 2]], 1, "a similarity is exactly −1"),
        ([[-1, 4, 2, nan], [1, 5, -2, -1], [5, 3, 4, 2]], 1, "a rating is negative"),
        ([[5, 1, nan], [1, nan, 5], [2, 3, 1]], 2, "a rater shares only one item with `user`"),
        ([[4, 2, 3, nan], [1, 1, 4, 2], [2, 5, 3, 1]], 1, "a similarity is exactly 0"),
        ([[5, 1, 3, nan], [1, 2, 4, nan], [4, 2, 1, 1]], 3, "fewer than `k` people rated the item"),
        (
            [[5, 1, nan], [4, 2, 5], [3, 2, 1], [2, 1, 3]],
            2,
            "raters tie, with a similarity of exactly 1",
        ),
        ([[0, 4, 2, nan], [1, 5, 0, 0], [5, 3, 4, 2]], 1, "a rating is 0"),
    ]
    for rows, k, when in fixed:
        yield Case(*case_from_rows(rows), k, when=when)
    table, _, item = case_from_rows([[4, 2, 1, 3], [5, 1, 3, nan], [2, 4, 1, 5]])
    yield Case(table.set_axis(["Jo", "Jon", "Jonas"]), "Jon", item, 2, when=NESTED)
    twins, _, item = case_from_rows([[5, 1, 3], [5, 1, 3], [2, 4, 5]])
    for user in twins.index[:2]:
        yield Case(twins, user, item, 1, when="someone else has just the same ratings as `user`")


exercise = CodingExercise(
    solution=neighbourhood,
    title="The whole neighbourhood",
    section="The top k",
    prompt=(
        "Put the lesson together. At least one other user has rated `item`. Among the other users "
        "who have, find the `k` "
        "whose Pearson correlation with `user` is highest, and return those correlations as a "
        "Series labelled by user, highest first. Negative ones count and undefined ones do not, "
        "so there may be fewer than `k`, or none. "
        "Break ties any way. `user` may have rated `item` "
        f"already; compare whole rows all the same. {ANY_RATING}"
    ),
    example='neighbourhood(matrix, "Carla", "Satin Chemise", 2)',
    cases=cases,
    ordered=True,
    rule=any_ties(neighbourhood),
    may_use=("pearson",),
    points=2,
    hints=[
        "You have written the pieces: the candidates, a similarity for each, the top k.",
        "Which has to come first: keeping the raters, or keeping the k best?",
        "A dict of `cf.pearson(matrix.loc[user], matrix.loc[other])` by name makes a Series.",
    ],
    why=(
        "pandas' `corr` is Pearson's correlation between columns over their shared rows, so the "
        "transposed matrix gives every user's. The raters are kept *before* the top k are taken, "
        "so no place is wasted. Carla gets Alice (1) and Brenda (−0.866)."
    ),
    mistakes=[
        Mistake(
            "k before raters",
            "You take the k most similar people and then drop those who did not rate the item, "
            "which wastes places. Keep the raters first.",
            {"similarities[matrix": "similarities.nlargest(k)[matrix"},
        ),
        Mistake(
            "non-raters included",
            "Some of your neighbours have not rated the item, and have nothing to say about it.",
            {"[matrix[item].notna()]": ""},
        ),
        Mistake(
            "oneself included",
            "A user who has rated the item becomes their own best neighbour. Leave them out.",
            {".drop(user)": ""},
        ),
        Mistake(
            "first dropped as self",
            "You skip the top entry as if it were the user. A user who has not rated the item is "
            "not in the list, so you lose the best neighbour. Drop the user by name.",
            {".drop(user)": "", ".nlargest(k)": ".nlargest(k + 1).iloc[1:]"},
        ),
        Mistake(
            "ascending",
            "You pick the least similar raters. Sort from high to low.",
            {"raters.nlargest": "raters.nsmallest"},
        ),
        Mistake(
            "ranked by absolute value",
            "You rank by size and ignore the sign. Rank by the signed similarity.",
            {"raters.nlargest(k)": "raters[raters.abs().nlargest(k).index]"},
        ),
        Mistake(
            "negatives dropped",
            "You drop negative similarities. They rank last, but they count.",
            {"return raters": "return raters[raters > 0]"},
        ),
        Mistake(
            "NaN kept",
            "Someone whose similarity is undefined gets a place. Drop NaN before choosing.",
            {".dropna()": ""},
        ),
        Mistake(
            "blanks as zeros",
            "Your correlations count blanks as ratings of 0. Use the shared items only.",
            {"matrix.T": "matrix.fillna(0).T"},
        ),
        Mistake(
            "not sorted",
            "You take k raters without ranking them by similarity.",
            {"raters.nlargest(k)": "raters.head(k)"},
        ),
        Mistake(
            "correlated with items",
            "You correlate the columns, which are items. Users are rows.",
            {"matrix.T.corr()": "matrix.corr()"},
            tip="`corr` works on columns, so transpose first.",
        ),
        Mistake(
            "chosen by name",
            "Your neighbours are in order of name. Sort them by similarity.",
            {"raters.nlargest(k)": "raters.sort_index(ascending=False).head(k)"},
            tip="A list of (name, similarity) pairs sorts by name unless you give a `key`.",
        ),
        Mistake(
            "perfect matches left out",
            "You leave out everyone whose similarity is 1, as if they were the user. Drop "
            "the user by name.",
            {".drop(user)": ".loc[lambda value: ~(value > 0.9999)]"},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
        common_mistakes.half_stars_lost("matrix"),
        Mistake(
            "undefined as zero",
            "You turn an undefined similarity into 0, so that person gets a place. Drop NaN.",
            {".dropna()": ".fillna(0)"},
        ),
        Mistake(
            "similarity of 0 as false",
            "You leave out someone whose similarity is exactly 0. Only an undefined one is "
            "left out.",
            {"return raters": "return raters[raters.abs() > 1e-12]"},
            tip="In an `if` or an `and`, a similarity of 0 counts as false. Use `notna`.",
        ),
    ],
)
