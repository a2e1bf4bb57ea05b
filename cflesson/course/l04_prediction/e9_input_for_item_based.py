"""Write a test: an input that shows the mistakes in `item_based`."""

import numpy as np
import pandas as pd

from cflesson.checking.find_the_bug import WrongVersion, counterexample_exercise
from cflesson.course.l04_prediction import e3_item_based


def input_for_item_based() -> tuple[pd.Series, pd.Series]:
    """(similarities, ratings) on which each wrong version of `item_based` gives a wrong result."""
    similarities = pd.Series({"Alien": 0.9, "Brave": 0.3, "Coco": -0.5, "Dune": 0.6})
    ratings = pd.Series({"Alien": 4, "Brave": 0, "Coco": 2, "Dune": np.nan})
    return similarities, ratings


def objection(similarities: pd.Series, ratings: pd.Series) -> str:
    if not similarities.astype(float).index.equals(ratings.astype(float).index):
        return "The two Series have to be labelled by the same items, in the same order."
    return ""


exercise = counterexample_exercise(
    e3_item_based.exercise,
    [
        WrongVersion(
            "negative weights on raw ratings",
            "also uses the items with a negative similarity",
            "It needs a rated item with a negative similarity.",
        ),
        WrongVersion(
            "unrated items counted below",
            "counts unrated items in the denominator",
            (
                "It needs an unrated item with a positive similarity, and a "
                "prediction that is not 0."
            ),
        ),
        WrongVersion(
            "zero as false",
            "takes a rating of 0 for a blank",
            "It needs a 0 on an item with a positive similarity.",
        ),
        WrongVersion(
            "weights ignored",
            "takes the plain mean of the usable ratings",
            "It needs two usable items that differ in similarity and in rating.",
        ),
    ],
    solution=input_for_item_based,
    objection=objection,
    example="input_for_item_based()",
    title="Write a test: four wrong predictions",
    returns=(
        "a pair of Series with the same labels in the same order: the similarities and the ratings."
    ),
    hints=[
        "Give each mistake an item of its own.",
        (
            "Be careful that one item does not hide another's effect. A prediction of 0 stays 0 "
            "whatever it is divided by."
        ),
    ],
    why=(
        "One item for each mistake keeps them apart. The last version is the easiest to miss: "
        "with equal similarities, or equal ratings, a weighted mean and a plain mean are the "
        "same."
    ),
)
