"""Coding exercise: Pearson's correlation, with a weight for each item."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes
from cflesson.course.l02_similarity import _shared, e4_pearson


def weighted_pearson(a: pd.Series, b: pd.Series, weights: pd.Series) -> float:
    """The correlation over the shared items, each counted in proportion to its weight."""
    shared = a.dropna().index.intersection(b.dropna().index)
    x, y, w = a[shared], b[shared], weights[shared]
    if min(x.nunique(), y.nunique()) < 2:
        return np.nan
    x, y = x - (w * x).sum() / w.sum(), y - (w * y).sum() / w.sum()
    return float((w * x * y).sum() / np.sqrt((w * x**2).sum() * (w * y**2).sum()))


def cases(random: Random) -> Iterator[Case]:
    for case in e4_pearson.cases(random):
        items = case.args[0].index
        weights = pd.Series((random.permutation(8)[: len(items)] + 1) / 2, items)
        yield Case(*case.args, weights, when=case.edges)


exercise = CodingExercise(
    solution=weighted_pearson,
    title="A correlation that pandas does not have",
    section="Pearson's correlation",
    prompt=(
        "Agreeing about a film that few people know says more than agreeing about a famous "
        "one. So give each item a positive weight $w_i$, and return\n\n$$\\frac{\\sum_i "
        "w_i\\,x_i\\,y_i}{\\sqrt{\\sum_i w_i\\,x_i^2}\\;\\sqrt{\\sum_i "
        "w_i\\,y_i^2}}$$\n\nThe sums run "
        "over the shared items. $x$ and $y$ are the two people's ratings, less their "
        "*weighted* means over those items. An item with a weight of 2 then counts just as if "
        "it were there twice. Return `np.nan` if they share fewer than two items, or if "
        "either gave all the shared items the same rating. `weights` has the labels of `a`, "
        "in the same order."
        f" {_shared.SAME_ITEMS}"
    ),
    example=("weighted_pearson(carla, brenda, pd.Series([1, 1, 1, 3], matrix.columns))"),
    cases=cases,
    points=2,
    hints=[
        "Start from your `pearson`, and put the weight into every sum.",
        "There are five sums, and two of them are in the means.",
        "With equal weights you should get Pearson's correlation.",
    ],
    why=(
        "Pearson's correlation is a cosine of deviations, and every part of it is a sum over "
        "items. Weighting means multiplying each term of each sum, including those in the "
        "means. Weights that fall with an item's popularity are called inverse user "
        "frequency."
    ),
    mistakes=[
        Mistake(
            "weights ignored",
            "That is the plain correlation. The weights have to be in every sum.",
            {"weights[shared]": "weights[shared] * 0 + 1"},
        ),
        Mistake(
            "plain means",
            "You take off the plain means. The means have to be weighted too.",
            {"(w * x).sum() / w.sum()": "x.mean()", "(w * y).sum() / w.sum()": "y.mean()"},
        ),
        Mistake(
            "weights squared",
            (
                "You multiply both people's deviations by the weight, so it counts twice in each "
                "term. It belongs there once."
            ),
            {
                "(w * x * y)": "(w**2 * x * y)",
                "w * x**2": "(w * x) ** 2",
                "w * y**2": "(w * y) ** 2",
            },
        ),
        Mistake(
            "lengths not weighted",
            "Your numerator is weighted and your denominator is not. Weight both.",
            {"w * x**2": "x**2", "w * y**2": "y**2"},
        ),
        Mistake(
            "all weights in the mean",
            ("Your means divide by the weight of all the items. Use only the shared ones."),
            {"w.sum()": "weights.sum()"},
        ),
        Mistake(
            "0 for undefined",
            "You return 0 where the correlation is undefined. Return NaN.",
            {"np.nan": "0.0"},
        ),
        _shared.NO_SQUARE_ROOT,
        _shared.by_position("    shared ="),
        *common_mistakes.taken_for_blanks("a", "b"),
    ],
)
