"""Run a learner's own user-based formula beside the right one, and say how the two differ."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from copy import deepcopy
from functools import partial
from itertools import combinations

import numpy as np

from cflesson.checking.exercise import Function, mistaken
from cflesson.checking.values import is_number, plain
from cflesson.course.l04_prediction.e2_user_based import exercise
from cflesson.display import number
from cflesson.widgets.wording import truncate

Arguments = tuple[float, list[float], list[float], list[float]]

# Different mistakes often agree on one input, so a cause has to fit all of these as well.
PROBES: list[Arguments] = [
    (3.1, [0.7, -0.2, 0.45], [4.5, 1.0, 2.0], [3.3, 2.9, 3.6]),
    (2.4, [-0.85, -0.3, 0.2], [2.0, 5.0, 3.5], [3.7, 4.1, 2.2]),
    (4.6, [0.6, 0.15, 0.35], [5.0, 4.0, 4.5], [2.7, 3.8, 3.1]),
]
PLAIN_WEIGHTED = (
    "Your function gives the weighted average of the ratings themselves. Average each neighbour’s "
    "rating minus their own mean, and add the result to the user’s mean."
)
PLAIN = (
    "Your function gives the plain average of the ratings, which uses neither the similarities "
    "nor the means."
)
ROUNDED = "Your function is the formula, but it rounds the result. Return the number as it is."


def try_out(mine: Function, arguments: Arguments, right: float) -> tuple[float, str]:
    """What `mine` returns, or NaN if that is no number, and a remark on it."""
    try:
        returned = _quietly(mine, arguments)
        value = plain(returned)
    except Exception as error:
        return math.nan, truncate(f"✗ Your function raised {type(error).__name__}: {error}", 200)
    if not is_number(value):
        shown = truncate(repr(returned), 40)
        return math.nan, f"✗ Your function returned {shown}. Return one number."
    if not _agree(value, right):
        return float(value), f"✗ {_cause(mine, arguments) or _difference(value, right)}"
    if min(arguments[1]) < 0:
        return float(value), "✓ Your function agrees here, even with a negative similarity."
    return float(value), "✓ Your function agrees here. Now test it: make a similarity negative."


def _cause(mine: Function, arguments: Arguments) -> str:
    """The diagnosis of the first wrong formula that behaves as `mine` does, if any does."""
    trials = [(each, _result(mine, each)) for each in [arguments, *PROBES]]
    fitting = (
        diagnosis
        for diagnosis, formula in _wrong_formulas()
        if all(_agree(result, _result(formula, each)) for each, result in trials)
    )
    return next(fitting, "")


def _wrong_formulas() -> Iterator[tuple[str, Function]]:
    """Each known way to go wrong, with its diagnosis, the simplest first."""
    yield PLAIN, lambda _mean, _weights, ratings, _means: np.mean(ratings)
    for below in (np.array, np.abs):
        yield PLAIN_WEIGHTED, partial(_weighted_ratings, below)
    for places in range(6):
        yield ROUNDED, partial(_rounded, places)
    for count in (1, 2):
        for mistakes in combinations(exercise.mistakes, count):
            yield " ".join(each.diagnosis for each in mistakes), mistaken(exercise, *mistakes)


def _weighted_ratings(
    below: Function, _mean: float, weights: list[float], ratings: list[float], _means: list[float]
) -> float:
    return float(np.dot(weights, ratings) / below(weights).sum())


def _rounded(places: int, *arguments: object) -> float:
    return round(float(exercise.solution(*arguments)), places)


def _difference(value: float, right: float) -> str:
    """Both numbers, with enough decimals to tell them apart."""
    places = next((n for n in range(3, 7) if number(value, n) != number(right, n)), 7)
    return (
        f"Your function gives {number(value, places)}, and the formula gives "
        f"{number(right, places)}."
    )


def _result(function: Function, arguments: Arguments) -> object:
    try:
        return plain(_quietly(function, arguments))
    except Exception:
        return None


def _quietly(function: Function, arguments: Arguments) -> object:
    """A print or a warning at every move of a slider would flood the notebook."""
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        return function(*deepcopy(arguments))


def _agree(one: object, other: object) -> bool:
    return is_number(one) and is_number(other) and math.isclose(one, other, abs_tol=1e-6)
