"""How often a model has an answer."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course.l06_evaluation.scores import predictions


def coverage(predicted: pd.Series) -> float:
    """The fraction of the predictions that are not NaN."""
    return float(predicted.notna().mean())


def cases(random: Random) -> Iterator[Case]:
    for count, blanks in [(3, 1), (4, 0), (7, random.randint(1, 4)), (random.randint(8, 11), 6)]:
        yield Case(predictions(random, count, blanks)[1])
    yield Case(pd.Series([0, np.nan, 2.5]), when="a prediction is 0")
    yield Case(pd.Series([np.nan, np.nan]), when="there are no predictions at all")


exercise = CodingExercise(
    solution=coverage,
    title="Coverage",
    section="Coverage",
    prompt=(
        "`predicted` has an entry for each test rating, which is NaN where the model had no "
        "answer. Return the fraction that it did answer, from 0 to 1. A prediction of 0 is an "
        "answer."
    ),
    example="coverage(predicted)",
    cases=cases,
    hints=[
        "Turn each entry into True or False: answered, or not.",
        "What is the mean of a Series of True and False?",
    ],
    why="True counts as 1 and False as 0, so their mean is the fraction that are True: 3 of 4.",
    mistakes=[
        Mistake(
            "misses for answers",
            "That is the fraction with no prediction. Coverage is the fraction with one.",
            {"notna": "isna"},
        ),
        Mistake(
            "count for fraction",
            "That is the number of predictions. Divide by the number that were asked for.",
            {".mean()": ".sum()"},
        ),
        Mistake(
            "zero as blank",
            "You count a prediction of 0 as missing. Only NaN is.",
            {".notna()": ".gt(0)"},
        ),
        Mistake(
            "compared with NaN",
            "You count every entry as answered. Some of them are NaN.",
            {".notna()": ".ne(np.nan)"},
            tip="Add up a Series of True and False with `sum`, and divide by its `len`.",
        ),
    ],
)
