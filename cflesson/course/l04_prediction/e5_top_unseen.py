"""From predictions to a list."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.ties import any_ties


def top_unseen(predictions: pd.Series, ratings: pd.Series, n: int) -> pd.Series:
    """The `n` highest predictions among the items that the user has not rated, highest first."""
    unseen = predictions[ratings.isna()]
    return unseen.dropna().nlargest(n)


def cases(random: Random) -> Iterator[Case]:
    def case(predictions: list[float], ratings: list[float], n: int, when: str = "") -> Case:
        films = tables.some(random, tables.FILMS, len(ratings))
        return Case(pd.Series(predictions, films), pd.Series(ratings, films), n, when=when)

    nan = np.nan
    yield case([3.1, 4.8, 2.2, 4.0], [nan, 5, nan, nan], 2)
    for count, unseen, n in [(6, 3, 2), (8, 5, 3), (10, 6, 1), (10, 7, 4)]:
        predictions = 1 + random.permutation(40)[:count] / 10
        yield case(list(predictions), list(tables.row(random, tables.FILMS[:count], unseen)), n)
    yield case([4.5, 3.0, 2.0], [0, nan, nan], 1, "a rating is 0")
    yield case([nan, 3.0, 4.0], [nan, nan, 4], 2, "a prediction is NaN")
    yield case([4.5, 3.0], [4, nan], 3, "fewer than `n` items are unseen")
    yield case([4.0, 5.0, 4.0], [nan, nan, nan], 2, "predictions tie")


exercise = CodingExercise(
    solution=top_unseen,
    title="What to show",
    section="From predictions to a list",
    prompt=(
        "Both Series are labelled by the same items, in the same order. `predictions` "
        "holds a predicted rating for "
        "each, or NaN; `ratings` holds the user's own, with NaN for blanks (a 0 is a rating). "
        "Return the `n` highest predictions among the items that the user has not rated, highest "
        "first, as a Series. Leave out NaN predictions, even if fewer than `n` remain. Break ties "
        "any way."
    ),
    example=(
        "guesses = pd.Series([4.9, 3.1, 3.59, 4.4], matrix.columns)\n"
        'top_unseen(guesses, matrix.loc["Carla"], 2)'
    ),
    cases=cases,
    ordered=True,
    rule=any_ties(top_unseen),
    hints=[
        "One Series says which items are allowed, and the other how good they are.",
        "Filter before you cut the list to `n`, or it will come up short.",
    ],
    why=(
        "The best predictions are usually for things that the user has already rated highly, so "
        "those go first. Carla has only one garment left to try, and her list has one entry "
        "however large `n` is."
    ),
    mistakes=[
        Mistake(
            "rated items recommended",
            "You recommend items that the user has already rated. Keep only their blanks.",
            {"[ratings.isna()]": ""},
        ),
        Mistake(
            "only rated items",
            "You keep the items that the user has rated. Keep the others.",
            {"isna": "notna"},
        ),
        Mistake(
            "cut before filtering",
            "You take the top n and then drop what the user has rated, so the list comes up short.",
            {"predictions[": "predictions.nlargest(n)["},
        ),
        Mistake(
            "ascending",
            "You recommend the lowest predictions. Sort from high to low.",
            {"dropna().nlargest": "dropna().nsmallest"},
        ),
        Mistake(
            "zero as blank",
            "You treat an item rated 0 as unseen. The user has seen it, and hated it.",
            {"ratings.isna()": "~(ratings > 0)"},
        ),
        Mistake(
            "NaN kept",
            "You fill the list with items that have no prediction. Leave them out.",
            {".dropna()": ""},
        ),
    ],
)
