"""Test cases of the form (matrix, user, item), for exercises that choose neighbours."""

from collections.abc import Iterable
from contextlib import suppress
from statistics import StatisticsError, correlation

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    Grid,
    Row,
    rated,
)

Rows = list[list[float]]


def unambiguous_case(random: Random, users: int, items: int) -> tuple[pd.DataFrame, str, str]:
    """A matrix, a user and an item: two of the others have not rated it, nor has the user.

    Everyone's correlation with the user is defined, and clear of 0 and of everyone else's, so that
    rounding cannot decide a neighbourhood. At least one rater's is negative.
    """
    while True:
        values = random.randint(1, 6, (users, items)).astype(float)
        values[:3, 0] = values[-1, -1] = np.nan
        similarities = pd.DataFrame(values.T).corr().to_numpy()[0]
        gaps = np.diff(np.sort([0, *similarities]))
        if (gaps > 0.02).all() and min(similarities[3:]) < 0 < max(similarities[3:]):
            people, films = (
                tables.some(random, tables.PEOPLE, users),
                tables.some(random, tables.FILMS, items),
            )
            table = pd.DataFrame(values, people, films)
            shuffled = table.iloc[random.permutation(users), random.permutation(items)]
            return shuffled, people[0], films[0]


def correlations(grid: Grid, user: str, others: Iterable[str]) -> Row:
    """The Pearson correlation of `user` with each of `others` for whom it is defined."""
    mine, found = rated(grid[user]), {}
    for other in others:
        shared = [item for item in rated(grid[other]) if item in mine]
        with suppress(StatisticsError):
            found[other] = correlation(*([grid[one][i] for i in shared] for one in (user, other)))
    return found


def case_from_rows(rows: Rows) -> tuple[pd.DataFrame, str, str]:
    """A matrix with these rows, its first user, and its last item."""
    table = pd.DataFrame(rows, tables.PEOPLE[: len(rows)], tables.FILMS[: len(rows[0])], float)
    return table, table.index[0], table.columns[-1]
