"""Random test cases that cover each edge case of an exercise alone, and in pairs.

An exercise writes one function that draws a `LazyCase` from a `Sampler`: arguments as plain dicts,
and the edge cases that they turn out to hold. `sample_cases` draws many, and keeps a few. Only
those are built in pandas, which costs far more than drawing does.
"""

import math
import random as stdlib_random
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import combinations
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, Random
from cflesson.course import tables

T = TypeVar("T")
Row = dict[str, float]
Grid = dict[str, Row]
Edges = dict[str, bool]

ANY_RATING = "Any number can be a rating, such as 0, 3.5, −2 or 10."
NESTED = "one name is part of another"

# Halves and eighths are exact in binary, so "exactly their mean" holds in any arithmetic.
STARS = (1.0, 2.0, 3.0, 4.0, 5.0)
HALF_STARS = (1.5, 2.0, 2.5, 3.5, 4.0, 4.5)
SCALES = (
    STARS,
    STARS,
    STARS,
    (0.0, 0.0, 1.0, 3.0),
    (0.5, *HALF_STARS),
    (-3.0, -2.0, -1.0, 1.0, 2.0),
    (2.0, 5.0, 7.0, 20.0, 100.0),
    (-1.0, 0.0, 1.0),
    (-2.5, -0.5, 0.0, 0.125, 7.5),
)
SIMILARITIES = (-0.9, -0.625, -0.4, -0.15, 0.05, 0.2, 0.375, 0.5, 0.65, 0.7, 0.875, 0.95)
_NESTED_PEOPLE = ("Jo", "Jos", "Jose", "Josef", "Josefin", "Josefina")
_NESTED_FILMS = ("Rock", "Rocky", "Rocky V", "Rocky VI", "Rocky VII", "Rocky VIII")

_NUM_DRAWS, _NUM_ORDINARY, _MAX_EDGES = 300, 2, 3


class Sampler:
    """A fast source of random choices, all from `random()`, whose stream Python keeps fixed."""

    def __init__(self, random: Random) -> None:
        self._next = stdlib_random.Random(random.bytes(16)).random

    def chance(self, probability: float) -> bool:
        return self._next() < probability

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self._next() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._next() * len(options))]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self._next())

    def people(self, low: int, high: int, *, nested: bool = False) -> list[str]:
        """From `low` to `high` names. With `nested`, one of any two contains the other."""
        return self.shuffled(_NESTED_PEOPLE if nested else tables.PEOPLE)[: self.between(low, high)]

    def films(self, low: int, high: int, *, nested: bool = False) -> list[str]:
        """From `low` to `high` titles. With `nested`, one of any two contains the other."""
        return self.shuffled(_NESTED_FILMS if nested else tables.FILMS)[: self.between(low, high)]

    def row(self, labels: Iterable[str], values: Sequence[float], blank: float = 0) -> Row:
        """One of `values` for each label, or NaN with a probability of `blank`."""
        draw, count = self._next, len(values)
        return {key: math.nan if draw() < blank else values[int(draw() * count)] for key in labels}

    def similarities(self, labels: Iterable[str], *special: float) -> Row:
        """A similarity for each label. Each of `special` is common in a third of the rows."""
        common = [value for value in special if self.chance(1 / 3)]
        return self.row(labels, [*SIMILARITIES, *common * 5])

    def grid(
        self, users: int = 4, items: int = 4, *, blank: float = 0.3, nested: bool = False
    ) -> Grid:
        """A rating matrix on one of the `SCALES`, from 2 × 2 up to `users` × `items`."""
        films, scale = self.films(2, items, nested=nested), self.pick(SCALES)
        return {one: self.row(films, scale, blank) for one in self.people(2, users, nested=nested)}

    def records(self, grid: Grid) -> list[dict[str, Any]]:
        """The ratings of `grid`, one to a row, shuffled."""
        return self.shuffled(
            {"user": user, "item": item, "rating": rating}
            for user, row in grid.items()
            for item, rating in rated(row).items()
        )


class LazyCase:
    """A case that is not built yet: an argument that is a `partial` is called when it is.

    `edges` maps phrases for `Case.when` to whether they are true of these arguments.
    """

    def __init__(self, *args: Any, edges: Edges) -> None:
        self.args = args
        self.edges = tuple(phrase for phrase, holds in edges.items() if holds)

    def case(self) -> Case:
        built = (arg() if isinstance(arg, partial) else arg for arg in self.args)
        return Case(*built, when=self.edges)


def sample_cases(random: Random, draw: Callable[[Sampler], LazyCase | None]) -> Iterator[Case]:
    """Two ordinary cases, one for each edge case alone, and a few that cover every pair drawn.

    `draw` returns None for arguments that the prompt rules out.
    """
    sampler, ordinary = Sampler(random), 0
    pool: dict[tuple[str, ...], LazyCase] = {}
    for lazy in filter(None, (draw(sampler) for _ in range(_NUM_DRAWS))):
        if not lazy.edges and ordinary < _NUM_ORDINARY:
            ordinary += 1
            yield lazy.case()
        elif 0 < len(lazy.edges) <= _MAX_EDGES and lazy.edges not in pool:
            pool[lazy.edges] = lazy
            if len(lazy.edges) == 1:
                yield lazy.case()
    uncovered = {edges: set(combinations(edges, 2)) for edges in pool}
    while any(uncovered.values()):
        best = max(uncovered, key=lambda edges: len(uncovered[edges]))
        yield pool[best].case()
        uncovered = {edges: pairs - uncovered[best] for edges, pairs in uncovered.items()}


def scale_edges(values: Collection[float], noun: str = "a rating") -> Edges:
    """The ways in which `values`, none of them NaN, are not whole stars from 1 to 5."""
    return {
        f"{noun} is 0": 0 in values,
        f"{noun} is negative": min(values, default=0) < 0,
        f"{noun} is above 5": max(values, default=0) > 5,
        f"{noun} is not a whole number": any(value % 1 for value in values),
    }


def rated(row: Row) -> Row:
    """`row` without its blanks."""
    return {label: value for label, value in row.items() if not math.isnan(value)}


def ratings_in(grid: Grid) -> list[float]:
    return [value for row in grid.values() for value in row.values() if not math.isnan(value)]


def column(grid: Grid, item: str) -> Row:
    """The ratings of `item`, by user, without blanks."""
    return {user: row[item] for user, row in grid.items() if not math.isnan(row[item])}


def items_of(grid: Grid) -> list[str]:
    return list(next(iter(grid.values())))


def has_blank_row(grid: Grid) -> bool:
    return any(all(map(math.isnan, row.values())) for row in grid.values())


def has_blank_column(grid: Grid) -> bool:
    columns = zip(*(row.values() for row in grid.values()), strict=True)
    return any(all(map(math.isnan, values)) for values in columns)


def has_repeats(values: Collection[object]) -> bool:
    return len(set(values)) < len(values)


def as_series(row: Mapping[str, object]) -> "partial[pd.Series]":
    return partial(_series, row)


def as_matrix(grid: Grid) -> "partial[pd.DataFrame]":
    return partial(_matrix, grid)


def as_table(records: list[dict[str, Any]], index: Any = None) -> "partial[pd.DataFrame]":
    return partial(pd.DataFrame, records, index)


def _series(row: Mapping[str, object]) -> pd.Series:
    return pd.Series(np.array(list(row.values())), _index(tuple(row)))


def _matrix(grid: Grid) -> pd.DataFrame:
    values = np.array([list(row.values()) for row in grid.values()])
    return pd.DataFrame(values, _index(tuple(grid), "user"), _index(tuple(items_of(grid)), "item"))


@lru_cache(maxsize=1)  # Two Series of one case often have the same labels.
def _index(labels: tuple[str, ...], name: str | None = None) -> pd.Index:
    return pd.Index(labels, name=name)
