"""Run a learner's own user-based formula beside the right one, and say how the two differ."""

import io
import math
import warnings
from contextlib import redirect_stdout
from copy import deepcopy

from cflesson.checking.comparing import is_number
from cflesson.checking.exercise import Function
from cflesson.checking.paper import mistaken
from cflesson.course.l04_prediction.e2_user_based import exercise
from cflesson.display import number
from cflesson.widgets.charts import short

Arguments = tuple[float, list[float], list[float], list[float]]


def try_out(mine: Function, arguments: Arguments, right: float) -> tuple[float, str]:
    """What `mine` returns, or NaN if that is no number, and a remark on it."""
    try:
        value = _quietly(mine, arguments)
    except Exception as error:
        return math.nan, short(f"✗ Your function raised {type(error).__name__}: {error}", 200)
    if not is_number(value):
        return math.nan, f"✗ Your function returned {short(repr(value), 40)}. Return one number."
    if _agree(value, right):
        return float(value), (
            "✓ Your function agrees here. Now try to catch it out: make a similarity negative."
        )
    causes = (
        mistake.diagnosis
        for mistake in exercise.mistakes
        if _agree(value, _quietly(mistaken(exercise, mistake), arguments))
    )
    differs = f"Your function gives {number(value)}, and the formula gives {number(right)}."
    return float(value), f"✗ {next(causes, differs)}"


def _quietly(function: Function, arguments: Arguments) -> object:
    """A print or a warning at every move of a slider would flood the notebook."""
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        return function(*deepcopy(arguments))


def _agree(one: object, other: object) -> bool:
    return is_number(one) and is_number(other) and math.isclose(one, other, abs_tol=1e-6)
