"""Coding exercise: an item-based prediction, straight from the rating matrix."""

from functools import partial

import numpy as np
import pandas as pd

from cflesson.checking.exercise import CodingExercise, Mistake
from cflesson.course import common_mistakes
from cflesson.course.edge_cases import ANY_RATING
from cflesson.course.l08_at_scale import _shared


def predict_from_items(matrix: pd.DataFrame, user: str, item: str) -> float:
    """The user's ratings of other items, averaged with each column's cosine as its weight."""
    filled = matrix.fillna(0)
    lengths = np.sqrt((filled**2).sum())
    cosines = (filled[item] @ filled) / (lengths * lengths[item])
    own = matrix.loc[user].drop(item).dropna()
    weights = cosines[own.index]
    weights = weights[weights > 0]
    if weights.empty:
        return np.nan
    numerator = (weights * own).sum()
    denominator = weights.sum()
    return float(numerator / denominator)


exercise = CodingExercise(
    solution=predict_from_items,
    title="Item-based, from the matrix",
    section="Stars by the item route",
    prompt=(
        "Predict `user`'s rating of `item` from the matrix alone. The similarity $s_{ij}$ of two "
        "items is the cosine of their columns, with blanks counted as 0. It is 0 if a column has "
        "a length of 0. The neighbours are all the *other* items that the user has rated and "
        "whose similarity to `item` is above 0. Return\n\n"
        r"$$\frac{\sum_j s_{ij}\,r_{uj}}{\sum_j s_{ij}}$$"
        "\n\nor `np.nan` if there are no neighbours. If the user has already rated `item`, that "
        f"rating stays in its column, but `item` is not its own neighbour. {ANY_RATING}"
    ),
    example='predict_from_items(matrix, "Carla", "Satin Chemise")',
    cases=partial(_shared.prediction_cases, centred=False),
    points=2,
    hints=[
        "With blanks filled, `filled[item] @ filled` is the item's dot product with every column.",
        "Use the filled matrix for the cosines, and the original to see what the user has rated.",
    ],
    why=(
        "Only one row of the item table is needed, so one product of a column with the matrix is "
        "enough. A shop would calculate that row in advance, and do only the last lines while "
        "the customer waits."
    ),
    equivalent=[*_shared.SAME_FACTOR, "weights = weights[weights >= 0]"],
    mistakes=[
        _shared.ITEM_ITSELF,
        _shared.UNRATED_COUNTED,
        _shared.NO_LENGTHS,
        _shared.NO_ROOT,
        _shared.NO_DENOMINATOR,
        _shared.COUNT_AS_DENOMINATOR,
        Mistake(
            "negative weights on raw ratings",
            "You keep items whose similarity is negative. Keep only those above 0.",
            {"weights > 0": "weights.abs() > 0"},
        ),
        Mistake(
            "weights ignored",
            "That is the plain average of the ratings. A more similar item should count for more.",
            {"numerator / denominator": "own[weights.index].mean()"},
        ),
        Mistake(
            "0 for no prediction",
            "With no neighbours you return 0, which reads as a prediction of no stars. Return NaN.",
            {"np.nan": "0.0"},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
        common_mistakes.half_stars_lost("matrix"),
    ],
)
