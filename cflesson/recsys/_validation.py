"""Validation of options, with errors that say what is allowed."""

import math
from collections.abc import Collection
from numbers import Integral, Real


def check_choice(name: str, value: str, choices: Collection[str]) -> str:
    """`value`, if it is among `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name}={value!r} is not one of {', '.join(map(repr, choices))}.")
    return value


def check_int(name: str, value: object, minimum: int = 1) -> int:
    """`value`, if it is a whole number no smaller than `minimum`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number, {minimum} or more, not {value!r}.")
    return int(value)


def check_non_negative(name: str, value: object) -> float:
    """`value`, if it is a finite number that is not negative."""
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} must be a number, 0 or more, not {value!r}.")
    return float(value)


def check_scale(scale: tuple[float, float] | None) -> tuple[float, float] | None:
    """`scale`, if it is None or the lowest and the highest rating."""
    if scale is None:
        return None
    message = f"scale must be (lowest, highest), such as (1, 5), not {scale!r}."
    try:
        low, high = map(float, scale)
    except (TypeError, ValueError):
        raise ValueError(message) from None
    if not low <= high:
        raise ValueError(message)
    # scikit-learn's `clone` needs the very object that it passed in, once that is in this form.
    return scale if type(scale) is tuple and set(map(type, scale)) == {float} else (low, high)
