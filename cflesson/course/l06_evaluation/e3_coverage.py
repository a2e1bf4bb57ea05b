"""Coding exercise: the share of ratings that a model can predict."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes
from cflesson.course.edge_cases import (
    SCALES,
    LazyCase,
    Sampler,
    as_series,
    rated,
    sample_cases,
    scale_edges,
)
from cflesson.course.l06_evaluation._shared import predictions


def coverage(predicted: pd.Series) -> float:
    """The fraction of the predictions that are not NaN."""
    return float(predicted.notna().mean())


def draw(sampler: Sampler) -> LazyCase:
    predicted = sampler.row(sampler.films(1, 6), sampler.pick(SCALES), sampler.pick([0, 0.4, 0.4]))
    known = rated(predicted).values()
    edges = {
        "no prediction is NaN": len(known) == len(predicted),
        "there are no predictions at all": not known,
    }
    return LazyCase(as_series(predicted), edges=scale_edges(known, "a prediction") | edges)


def cases(random: Random) -> Iterator[Case]:
    for count, blanks in [(3, 1), (4, 0), (7, random.randint(1, 4)), (random.randint(8, 11), 6)]:
        yield Case(predictions(random, count, blanks)[1])
    yield Case(pd.Series([np.nan, np.nan]), when="there are no predictions at all")
    yield from sample_cases(random, draw)


exercise = CodingExercise(
    solution=coverage,
    title="Coverage",
    section="Coverage",
    prompt=(
        "`predicted` has an entry for each test rating, which is NaN where the model had no "
        "answer. Return the fraction that it did answer, from 0 to 1. Every number is an answer, "
        "even 0, a negative one or one above 5."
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
            "compared with NaN",
            "You count every entry as answered. Some of them are NaN.",
            {".notna()": ".ne(np.nan)"},
            tip="Add up a Series of True and False with `sum`, and divide by its `len`.",
        ),
        *common_mistakes.taken_for_blanks("predicted", noun="prediction"),
    ],
)
