"""Coding exercise: the items that two people have both rated."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes, tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    NESTED,
    LazyCase,
    Sampler,
    as_matrix,
    rated,
    sample_cases,
    scale_edges,
)


def co_rated(matrix: pd.DataFrame, a: str, b: str) -> set[str]:
    """The items that users `a` and `b` have both rated."""
    by_user = matrix.T
    both = by_user[a].notna() & by_user[b].notna()
    return set(matrix.columns[both])


def draw(sampler: Sampler) -> LazyCase:
    nested = sampler.chance(0.2)
    grid = sampler.grid(4, 5, nested=nested)
    a, b = sampler.shuffled(grid)[:2]
    mine, theirs = rated(grid[a]), rated(grid[b])
    shared = [row[item] for row in (mine, theirs) for item in mine if item in theirs]
    edges = {
        "they have nothing in common": not shared,
        "one of them has no ratings": not (mine and theirs),
        NESTED: nested,
    }
    return LazyCase(as_matrix(grid), a, b, edges=scale_edges(shared) | edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(3, 4), (3, 5), (4, 6), (5, 8), (4, 9)]:
        table = tables.matrix(random, users, items, 0.3)
        yield Case(table, *tables.some(random, list(table.index), 2))
    yield from sample_cases(random, draw)
    nested = pd.DataFrame([[4, np.nan], [2, 1], [np.nan, 5], [3, 3]], ["Jo", "Jon", "Jonas", "Ada"])
    yield Case(nested.set_axis(tables.FILMS[:2], axis="columns"), "Jon", "Ada", when=NESTED)
    twins = pd.DataFrame([[4, 4, np.nan]] * 2, ["Bo", "Ada"], tables.FILMS[:3], float)
    yield Case(twins, "Ada", "Bo", when=tables.TWINS)
    films = tables.some(random, tables.FILMS, 4)
    for low, when in [(0, "a rating is 0"), (-1, "a rating is negative")]:
        table = pd.DataFrame([[low, 4, np.nan, low], [2, low, low, low]], ["Bo", "Ada"], films)
        yield Case(table, "Bo", "Ada", when=when)


exercise = CodingExercise(
    solution=co_rated,
    title="Common ground",
    section="Two routes to a blank",
    prompt=(
        "Two people can only be compared on what they have both rated. Given the names of two "
        f"users, return those items, as a set or a list. There may be none. {ANY_RATING}"
    ),
    example='co_rated(matrix, "Carla", "Alice")',
    cases=cases,
    hints=[
        "`matrix.loc[a]` is one person's row. For each item, ask whether it holds a rating.",
        "Two Series of True and False combine with `&`. The result can pick out column names.",
    ],
    why=(
        "`matrix.T` has a column for each user. `notna` turns each into True and False, "
        "and `&` keeps an item only where both are "
        "True. Carla and Alice have three ratings each, but share just two: the Linen Shirt and "
        "the Wool Jumper."
    ),
    mistakes=[
        Mistake(
            "either for both",
            "You keep the items that either of them rated. Keep those that both did.",
            {" & ": " | "},
        ),
        Mistake(
            "positions as labels",
            "Those are the items' positions. Return their names.",
            {"matrix.columns[both]": "np.flatnonzero(both)"},
        ),
        Mistake(
            "same rating required",
            "You keep only the items on which they agree. An item is shared whatever they gave it.",
            {".notna() & by_user[b].notna()": " == by_user[b]"},
        ),
        Mistake(
            "rated by everyone",
            "You keep the items that every user rated. Look at the rows of these two only.",
            {"by_user[a].notna() & by_user[b].notna()": "matrix.notna().all()"},
        ),
        Mistake(
            "blanks counted as rated",
            "You return every item. A row has a label for each item, rated or not, so look at "
            "which values are blank.",
            {"matrix.columns[both]": "matrix.columns"},
        ),
        Mistake(
            "stars for items",
            "Those are ratings, not items. You compare the stars that they gave.",
            {"set(matrix.columns[both])": "set(by_user[a].dropna()) & set(by_user[b].dropna())"},
            tip="`set(series)` holds the values; the items are in `.index`.",
        ),
        *common_mistakes.taken_for_blanks("matrix"),
    ],
)
