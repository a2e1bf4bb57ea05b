"""Coding exercise: a user-based prediction from a rating matrix."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes
from cflesson.course.edge_cases import (
    HALF_STARS,
    STARS,
    LazyCase,
    Sampler,
    as_matrix,
    column,
    has_blank_row,
    ratings_in,
    sample_cases,
)
from cflesson.course.l03_neighbourhood._shared import (
    Rows,
    case_from_rows,
    correlations,
    unambiguous_case,
)
from cflesson.course.l04_prediction import _shared


def predict_rating(matrix: pd.DataFrame, user: str, item: str, k: int) -> float:
    """The user-based prediction from the `k` raters nearest by Pearson, clipped to 1 to 5."""
    means = matrix.mean(axis="columns")
    similarities = matrix.T.corr()[user]
    weights = similarities[matrix[item].notna()].dropna().nlargest(k)
    if weights.empty:
        return float(means[user])
    deviations = matrix[item] - means
    top = (weights * deviations).sum()
    bottom = np.abs(weights).sum()
    return float(np.clip(means[user] + top / bottom, 1, 5))


def draw(sampler: Sampler) -> LazyCase | None:
    films, scale = sampler.films(4, 5), sampler.pick([STARS, STARS, HALF_STARS])
    grid = {one: sampler.row(films, scale, 0.2) for one in sampler.people(3, 4)}
    user, item, k = sampler.pick(list(grid)), sampler.pick(films), sampler.between(1, 2)
    grid[user][item] = np.nan
    everyone = correlations(grid, user, [other for other in grid if other != user])
    in_order = sorted([0, *everyone.values()])
    if has_blank_row(grid) or any(high - low < 0.02 for low, high in pairwise(in_order)):
        return None
    if not (raters := column(grid, item)):
        return None
    known = [everyone[rater] for rater in raters if rater in everyone]
    edges = {
        "a rating is not a whole number": any(rating % 1 for rating in ratings_in(grid)),
        "a rater's similarity is undefined": len(known) < len(raters),
        "there are fewer than `k` neighbours": 0 < len(known) < k,
        "there is no neighbour at all": not known,
        "every neighbour's similarity is negative": max(known, default=0) < 0,
    }
    return LazyCase(as_matrix(grid), user, item, k, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items, k in [(6, 5, 2), (6, 5, 3), (7, 6, 3), (7, 6, 4), (10, 7, 6)]:
        yield Case(*unambiguous_case(random, users, items), k)
    yield from sample_cases(random, draw)
    nan = np.nan
    fixed: list[tuple[Rows, int, str]] = [
        ([[4, 2, 3, nan], [5, 2, 5, 3], [1, 4, 2, 4], [2, 3, nan, 1]], 2, ""),
        ([[5, 4, nan], [2, 1, 5]], 1, "the formula gives more than 5"),
        ([[2, 1, nan], [5, 4, 1]], 1, "the formula gives less than 1"),
        ([[4, 3, nan], [3, 2, 4]], 1, "the result is above every rating in the matrix"),
        ([[3, 2, nan], [4, 3, 2]], 1, "the result is below every rating in the matrix"),
        ([[5, 2, nan], [3, 3, 5], [2, 4, 1]], 1, "a rater's similarity is undefined"),
        ([[4, 4, nan], [5, 2, 1], [1, 2, 2]], 2, "`user` gives everything the same rating"),
        ([[4, 2, nan], [5, 1, 3]], 1, "a neighbour gives the item exactly their mean rating"),
        ([[4, 2, nan], [4, 2, 5], [1, 2, 4]], 2, "two similarities add up to 0"),
        ([[5, 2, nan], [nan, nan, 1], [4, 3, 3]], 2, "a rater shares no item with `user`"),
        ([[5, 2, nan], [4, nan, 1]], 2, "there is no neighbour at all"),
    ]
    for rows, k, when in fixed:
        yield Case(*case_from_rows(rows), k, when=when)


exercise = CodingExercise(
    solution=predict_rating,
    title="From the matrix to Carla's prediction",
    section="Carla's prediction",
    prompt=(
        "The whole method in one function. `user` has not rated `item`, but someone has. "
        "Among those who have, "
        "take the `k` with the highest Pearson correlation to `user`: negative ones count, "
        "undefined ones do not, and there may be fewer than `k`. Apply the user-based formula, "
        "with each person's mean over everything that they rated, and clip the result to the "
        "scale, 1 to 5. With no neighbour at all, return the user's mean. You will meet no ties, "
        "and no similarity of exactly 0. Ratings may be half stars."
    ),
    example='predict_rating(matrix, "Carla", "Satin Chemise", 2)',
    cases=cases,
    may_use=("pearson", "predict_user_based"),
    points=3,
    hints=[
        "Three stages: the neighbours with their similarities, the formula, the clip. Print what "
        "each gives for Carla, and compare it with the lesson.",
        "There are two kinds of mean. Those inside Pearson's correlation cover the shared items; "
        "those in the formula cover a whole row.",
    ],
    why=(
        "Carla's neighbours are Alice (1) and Brenda (−0.866), whose deviations are −0.333 and "
        "0.5. So the prediction is 4 + (1 × −0.333 − 0.866 × 0.5) / 1.866 = 3.589. Multiplying "
        "`weights` by `deviations` lines them up by name, and everyone else drops out as NaN."
    ),
    mistakes=[
        _shared.NO_ABS,
        _shared.ABS_IN_NUMERATOR,
        _shared.NO_DENOMINATOR,
        _shared.COUNT_AS_DENOMINATOR,
        Mistake(
            "non-raters counted below",
            "People who have not rated the item take places and add to the total weight, "
            "while adding nothing "
            "to the numerator. Keep only the raters.",
            {"[matrix[item].notna()]": ".drop(user)"},
        ),
        Mistake(
            "k before raters",
            "You take the k most similar people and then drop those who did not rate the item. "
            "Keep the raters first.",
            {"similarities[matrix": "similarities.drop(user).nlargest(k)[matrix"},
        ),
        Mistake(
            "k ignored",
            "You use every rater. Keep only the k most similar.",
            {".nlargest(k)": ""},
        ),
        Mistake(
            "ranked by absolute value",
            "You choose neighbours by the size of the similarity. Choose by its signed value.",
            {".nlargest(k)": ".sort_values(key=abs).tail(k)"},
        ),
        Mistake(
            "ascending",
            "You choose the least similar raters. Sort from high to low.",
            {"dropna().nlargest": "dropna().nsmallest"},
        ),
        Mistake(
            "negatives dropped",
            "You leave out negative neighbours. In the user-based formula they count.",
            {".dropna()": ".loc[lambda value: value > 0]"},
        ),
        Mistake(
            "neighbours not centred",
            "You use the neighbours' raw ratings. Take each one's own mean off first.",
            {"matrix[item] - means": "matrix[item]"},
        ),
        Mistake(
            "user's mean taken from neighbours",
            "You take the user's mean off the neighbours' ratings. Each has a mean of their own.",
            {"- means\n": "- means[user]\n"},
        ),
        Mistake(
            "shared means as offsets",
            "You measure each neighbour against their mean over the shared items. That mean is "
            "for the correlation; the formula uses their mean over everything they rated.",
            {"- means\n": "- matrix.loc[:, matrix.loc[user].notna()].mean(axis=1)\n"},
        ),
        Mistake(
            "mean not added back",
            "You leave out the user's mean. The neighbours only say how far to move from it.",
            {"means[user] + ": ""},
        ),
        Mistake(
            "rounded early",
            "You round the similarities before using them. Keep every digit until the end.",
            {".corr()": ".corr().round(2)"},
        ),
        Mistake(
            "not clipped",
            "Your prediction can leave the scale. Clip it to between 1 and 5, last of all.",
            {", 1, 5)": ", None, None)"},
        ),
        Mistake(
            "clipped above only",
            "You clip at 5 but not at 1. The formula can leave the scale at either end.",
            {", 1, 5)": ", None, 5)"},
        ),
        Mistake(
            "all raters counted below",
            "Your numerator covers the k neighbours, but your denominator covers every "
            "rater. Use the same people in both.",
            {"np.abs(weights).sum()": "similarities[matrix[item].notna()].abs().sum()"},
        ),
        Mistake(
            "chosen by name",
            "Your neighbours are chosen in order of name. Sort them by similarity.",
            {".nlargest(k)": ".sort_index(ascending=False).head(k)"},
            tip="A list of (name, similarity) pairs sorts by name unless you give a `key`.",
        ),
        Mistake(
            "not sorted",
            "You take the first k raters in their original order. Sort them by similarity first.",
            {".nlargest(k)": ".head(k)"},
        ),
        Mistake(
            "blanks as zeros",
            "Your correlations count blanks as ratings of 0. Use the shared items only.",
            {"matrix.T": "matrix.fillna(0).T"},
        ),
        common_mistakes.half_stars_lost("matrix"),
        Mistake(
            "undefined as zero",
            "You turn an undefined similarity into 0, so that person takes the place of a "
            "real neighbour. Drop NaN before choosing.",
            {".dropna().nlargest(k)": ".fillna(0).nlargest(k).loc[lambda value: value != 0]"},
        ),
        Mistake(
            "clipped to the data",
            "You clip to the lowest and highest ratings in the matrix. The scale is 1 to 5, "
            "even if nobody has used its ends.",
            {", 1, 5)": ", matrix.min().min(), matrix.max().max())"},
        ),
    ],
)
