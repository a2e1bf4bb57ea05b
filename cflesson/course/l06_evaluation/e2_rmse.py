"""The root mean squared error."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course.l06_evaluation.scores import predictions


def rmse(actual: pd.Series, predicted: pd.Series) -> float:
    """The root mean squared error, over the ratings that have a prediction."""
    errors = (predicted - actual).dropna()
    return float(np.sqrt((errors**2).mean()))


def cases(random: Random) -> Iterator[Case]:
    for count in [2, 3, 5, 9]:
        yield Case(*predictions(random, count))
    for count, blanks in [(3, 1), (7, 2)]:
        yield Case(*predictions(random, count, blanks), when="a prediction is NaN")


exercise = CodingExercise(
    solution=rmse,
    title="Root mean squared error",
    section="Measuring error",
    prompt=(
        "`actual` and `predicted` have the same labels, in the same order. Return the root mean "
        "squared error. Some predictions, though never all, may be NaN: leave those pairs out."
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
    ],
)
