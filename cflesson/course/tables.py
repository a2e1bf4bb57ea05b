"""Small random ratings for exercises' cases and by-hand problems.

Tables are never square, and their labels are never in alphabetical order, so that a wrong axis or
a position used as a label shows.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Random

PEOPLE = ["Ada", "Bo", "Cyrus", "Dev", "Elif", "Femi", "Gus", "Hana", "Ines", "Jon", "Kai", "Lena"]
FILMS = ["Alien", "Brave", "Coco", "Dune", "Elf", "Fargo", "Gravity", "Heat", "Jaws", "Rocky"]
TWINS = "two people have just the same ratings"


def some(random: Random, labels: Sequence[str], count: int) -> list[str]:
    """`count` of `labels`, out of order."""
    chosen = [labels[place] for place in random.permutation(len(labels))[:count]]
    return chosen[::-1] if chosen == sorted(chosen) else chosen


def stars(random: Random, count: int) -> list[float]:
    """Whole ratings from 1 to 5, not all the same."""
    while True:
        values = [float(value) for value in random.randint(1, 6, count)]
        if count < 2 or len(set(values)) > 1:
            return values


def weights(random: Random, count: int, *, negative: int = 0) -> list[float]:
    """Distinct similarities in tenths, of which `negative` are below zero."""
    sizes = (random.permutation(9)[:count] + 1) / 10
    signs = random.permutation([-1] * negative + [1] * (count - negative))
    return [float(weight) for weight in sizes * signs]


def row(random: Random, labels: Sequence[str], blanks: int = 0) -> pd.Series:
    """One rating for each label, but for `blanks` of them."""
    values = stars(random, len(labels) - blanks) + [np.nan] * blanks
    return pd.Series(random.permutation(values), index=list(labels))


def matrix(random: Random, users: int, items: int, blank: float = 0.25) -> pd.DataFrame:
    """A rating matrix with a blank somewhere, two ratings a user, and one an item, at least."""
    if users < 2 or items < 3:
        raise ValueError("tables.matrix needs 2 users and 3 items at least, to have a blank.")
    while True:
        values = random.randint(1, 6, (users, items)).astype(float)
        rated = random.rand(users, items) >= blank
        if rated.sum(axis=1).min() >= 2 and rated.any(axis=0).all() and not rated.all():
            people = pd.Index(some(random, PEOPLE, users), name="user")
            films = pd.Index(some(random, FILMS, items), name="item")
            return pd.DataFrame(np.where(rated, values, np.nan), index=people, columns=films)


def with_zero(table: pd.DataFrame) -> pd.DataFrame:
    """The same matrix on a scale that starts at 0, with a 0 in it."""
    return table - float(np.nanmin(table.to_numpy()))


def with_twin(table: pd.DataFrame) -> pd.DataFrame:
    """The same matrix with one more user, whose ratings are those of the first."""
    return pd.concat([table, table.head(1).rename(lambda _: "Zoe")])


def long(random: Random, table: pd.DataFrame) -> pd.DataFrame:
    """The ratings of a matrix, one to a row, shuffled."""
    values = table.to_numpy()
    down, across = random.permutation(np.argwhere(~np.isnan(values))).T
    users, items = table.index[down], table.columns[across]
    return pd.DataFrame({"user": users, "item": items, "rating": values[down, across]})


def a_blank(random: Random, table: pd.DataFrame) -> tuple[str, str]:
    """The user and item of one of the matrix's blanks."""
    down, across = random.permutation(np.argwhere(np.isnan(table.to_numpy())))[0]
    return table.index[down], table.columns[across]


def square_matrix(random: Random, size: int) -> pd.DataFrame:
    """A rating matrix of any size, with a third of it blank and a rating in every row."""
    is_rated = (random.rand(size, size) > 1 / 3) | np.eye(size, dtype=bool)
    values = np.where(is_rated, random.randint(1, 6, (size, size)), np.nan)
    people = pd.Index([f"user {n}" for n in range(size)], name="user")
    return pd.DataFrame(values, people, pd.Index([f"item {n}" for n in range(size)], name="item"))
