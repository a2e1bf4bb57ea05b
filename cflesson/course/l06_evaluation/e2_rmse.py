"""Coding exercise: the root mean squared error."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes, tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    SCALES,
    LazyCase,
    Sampler,
    as_series,
    rated,
    sample_cases,
)
from cflesson.course.l06_evaluation._shared import predictions


def rmse(actual: pd.Series, predicted: pd.Series) -> float:
    """The root mean squared error, over the ratings that have a prediction."""
    errors = (predicted - actual).dropna()
    return float(np.sqrt((errors**2).mean()))


def draw(sampler: Sampler) -> LazyCase | None:
    films, scale = sampler.films(1, 4), sampler.pick(SCALES)
    actual = sampler.row(films, scale)
    guesses = sampler.pick([scale, (1.25, 2.5, 3.0, 3.875, 4.4), (-0.75, 0.0, 0.5, 3.0, 5.75)])
    predicted = sampler.row(films, guesses, sampler.pick([0, 0.4]))
    if not (known := rated(predicted)):
        return None
    edges = {
        "a rating is 0 or less": min(actual[film] for film in known) <= 0,
        "a rating is not a whole number": any(actual[film] % 1 for film in known),
        "a prediction is NaN": len(known) < len(films),
        "a prediction is 0": 0 in known.values(),
        "a prediction is negative": min(known.values()) < 0,
        "a prediction is above 5": max(known.values()) > 5,
        "a prediction is exactly right": any(actual[film] == known[film] for film in known),
    }
    return LazyCase(as_series(actual), as_series(predicted), edges=edges)


def cases(random: Random) -> Iterator[Case]:
    for count in [2, 3, 5, 9]:
        yield Case(*predictions(random, count))
    for count, blanks in [(3, 1), (7, 2)]:
        yield Case(*predictions(random, count, blanks), when="a prediction is NaN")
    yield from sample_cases(random, draw)
    films = tables.some(random, tables.FILMS, 3)
    for actual, predicted, when in [
        ([4.0, 2.0, 5.0], [4.0, 2.0, 5.0], "every prediction is exactly right"),
        ([4.0, 4.0, 5.0], [3.0, 3.0, 2.0], "two ratings have the same error"),
        ([0.0, 7.0, -1.0], [1.0, 3.0, 2.0], "a rating is off the scale of 1 to 5"),
    ]:
        yield Case(pd.Series(actual, films), pd.Series(predicted, films), when=when)


exercise = CodingExercise(
    solution=rmse,
    title="Root mean squared error",
    section="Measuring error",
    prompt=(
        "`actual` and `predicted` have the same labels, in the same order. Return the root mean "
        "squared error. Some predictions, though never all, may be NaN: leave those pairs out. "
        f"{ANY_RATING} The same is true of a prediction."
    ),
    example="rmse(actual, predicted)",
    cases=cases,
    hints=[
        "Read the name backwards: error, squared, mean, root.",
        "A pair that is left out is missing from the count as well as from the sum.",
    ],
    why=(
        "The errors are −0.5, 2 and 0, so the result is √((0.25 + 4 + 0) / 3) = 1.19. Squaring "
        "stops misses in opposite directions from cancelling, and the root brings it back to stars."
    ),
    mistakes=[
        Mistake(
            "MSE for RMSE",
            "That is the mean squared error. Take its square root, to get back to stars.",
            {"np.sqrt": ""},
        ),
        Mistake(
            "MAE for RMSE",
            "That is the mean absolute error. Square, then average, and take the root last.",
            {"np.sqrt((errors**2).mean())": "errors.abs().mean()"},
        ),
        Mistake(
            "averaged before squaring",
            "You average the errors before squaring, so misses above and below cancel.",
            {"(errors**2).mean()": "errors.mean() ** 2"},
        ),
        Mistake(
            "sum for mean",
            "You add the squared errors but do not divide, so more ratings look like more error.",
            {".mean()": ".sum()"},
        ),
        Mistake(
            "divided after the root",
            "You take the root and then divide by the count. Divide first.",
            {".mean())": ".sum()) / len(errors)"},
        ),
        Mistake(
            "blanks scored as 0",
            "You score a missing prediction as a prediction of 0. Leave the pair out.",
            {"(predicted -": "(predicted.fillna(0) -"},
        ),
        Mistake(
            "blanks scored as perfect",
            "Pairs with no prediction are in your count, so each is scored as a perfect answer.",
            {".dropna()": ".fillna(0)"},
        ),
        Mistake(
            "spread of the errors",
            "That is the standard deviation of the errors, which forgives a model that is "
            "always out by the same amount. Do not take off their mean.",
            {"np.sqrt((errors**2).mean())": "errors.std(ddof=0)"},
        ),
        Mistake(
            "sample spread of the errors",
            "That is the sample standard deviation of the errors. Square the errors "
            "themselves, and divide by their number.",
            {"np.sqrt((errors**2).mean())": "errors.std()"},
        ),
        *common_mistakes.taken_for_blanks("predicted", noun="prediction"),
        common_mistakes.half_stars_lost("actual"),
        Mistake(
            "predictions clipped",
            "You clip the predictions to the scale. Score them as they are.",
            {"(predicted -": "(predicted.clip(1, 5) -"},
        ),
    ],
)
