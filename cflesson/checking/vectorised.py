"""Exercises that must be answered with no Python loop."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cflesson.checking.exercise import CodingExercise, Random

NO_LOOPS = (
    "**Use no Python loop:** no `for`, `while`, comprehension or `apply`. The "
    "checker does not time "
    "your function. It counts the lines of Python that run, inside pandas too, on a small input "
    "and on a large one. The count must not grow."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class VectorisedExercise(CodingExercise):
    """A function that runs no more lines of Python on a large input than on a small one.

    `arguments_of_size(random, n)` gives an input with about `n` rows and as many columns.
    """

    arguments_of_size: Callable[[Random, int], tuple[Any, ...]]
