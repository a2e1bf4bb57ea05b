"""Coding exercise: the mean-centred item-based prediction, from the rating matrix."""

from functools import partial

import numpy as np
import pandas as pd

from cflesson.checking.exercise import CodingExercise, Mistake
from cflesson.course import common_mistakes
from cflesson.course.edge_cases import ANY_RATING
from cflesson.course.l08_at_scale import _shared


def predict_from_centred_items(matrix: pd.DataFrame, user: str, item: str) -> float:
    """The item's mean, moved by how far the user rated other items above their means."""
    means = matrix.mean()
    filled = (matrix - means).fillna(0)
    lengths = np.sqrt((filled**2).sum())
    cosines = (filled[item] @ filled) / (lengths * lengths[item])
    own = matrix.loc[user].drop(item).dropna()
    weights = cosines[own.index]
    numerator = (weights * (own - means)).sum()
    denominator = weights.abs().sum()
    if denominator == 0:
        return float(means[item])
    return float(means[item] + numerator / denominator)


exercise = CodingExercise(
    solution=predict_from_centred_items,
    title="Item-based, centred",
    section="Stars by the item route",
    prompt=(
        r"Now centre first. Subtract each item's mean $\bar r_j$ from its column, and then count "
        "blanks as 0. The similarity $s_{ij}$ is the cosine of two such columns, or 0 if one has "
        "a length of 0. The neighbours are all the *other* items that the user has rated, "
        "including those with a negative similarity. Return, without clipping,\n\n"
        r"$$\bar r_i + \frac{\sum_j s_{ij}\,(r_{uj} - \bar r_j)}{\sum_j |s_{ij}|}$$"
        "\n\nIf the denominator is 0, return the mean of `item`, which always has a rating. If the "
        "user has already rated `item`, that rating stays in its column, but `item` is not its "
        f"own neighbour. {ANY_RATING}"
    ),
    example='predict_from_centred_items(matrix, "Carla", "Satin Chemise")',
    cases=partial(_shared.prediction_cases, centred=True),
    points=2,
    hints=[
        "`matrix - matrix.mean()` centres every column. Fill the blanks after that.",
        "A rating that equals its item's mean is centred to 0, but it is still a rating.",
    ],
    why=(
        "After centring, a negative weight has a meaning: if you rated an opposite item below its "
        "mean, you will probably rate this one above its mean. So no neighbour has to be left out."
    ),
    equivalent=_shared.SAME_FACTOR,
    mistakes=[
        _shared.ITEM_ITSELF,
        _shared.UNRATED_COUNTED,
        _shared.NO_LENGTHS,
        _shared.NO_ROOT,
        _shared.NO_DENOMINATOR,
        _shared.COUNT_AS_DENOMINATOR,
        Mistake(
            "similarities not centred",
            "Your cosines compare the raw columns. Subtract each item's mean first.",
            {"(matrix - means).fillna(0)": "matrix.fillna(0)"},
        ),
        Mistake(
            "centred after filling",
            "You fill the blanks before you subtract the means, so each blank becomes a strong "
            "dislike. Subtract first.",
            {"(matrix - means).fillna(0)": "matrix.fillna(0) - means"},
        ),
        Mistake(
            "centred on the users' means",
            "Your cosines subtract each user's mean, as the adjusted cosine does. This exercise "
            "subtracts each item's mean.",
            {"(matrix - means)": 'matrix.sub(matrix.mean(axis="columns"), axis="index")'},
        ),
        Mistake(
            "neighbours not centred",
            "Your numerator uses the raw ratings. Subtract from each the mean of its own item.",
            {"(own - means)": "own"},
        ),
        Mistake(
            "target's mean subtracted",
            "You subtract the mean of `item` from every rating. Each needs its own item's mean.",
            {"(own - means)": "(own - means[item])"},
        ),
        Mistake(
            "mean not added back",
            "That is how far the rating is from the item's mean. Add the mean to it.",
            {"means[item] + ": ""},
        ),
        Mistake(
            "no abs below",
            "Your denominator adds the similarities with their signs. Add their absolute values.",
            {".abs()": ""},
        ),
        Mistake(
            "negatives dropped",
            "You leave out items with a negative similarity. After centring they are useful.",
            {"cosines[own.index]": "cosines[own.index].clip(lower=0)"},
        ),
        Mistake(
            "NaN as the fallback",
            "When the denominator is 0 you return NaN. Return the item's mean.",
            {"return float(means[item])": "return np.nan"},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
        common_mistakes.half_stars_lost("matrix"),
    ],
)
