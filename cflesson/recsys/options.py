"""Checks on options, so that a slip is an error that says what is allowed."""

import math
from collections.abc import Collection
from numbers import Integral, Real


def one_of(name: str, value: str, choices: Collection[str]) -> str:
    """`value`, if it is among `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name}={value!r} is not one of {', '.join(map(repr, choices))}.")
    return value


def whole(name: str, value: object, least: int = 1) -> int:
    """`value`, if it is a whole number no smaller than `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def amount(name: str, value: object) -> float:
    """`value`, if it is a finite number that is not negative."""
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} must be a number, 0 or more, not {value!r}.")
    return float(value)


def rating_scale(scale: tuple[float, float] | None) -> tuple[float, float] | None:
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
    return low, high
