"""Cases and known mistakes that the exercises of lesson 08 share."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from cflesson.checking.exercise import Case, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    NESTED,
    Grid,
    LazyCase,
    Sampler,
    as_matrix,
    column,
    items_of,
    rated,
    ratings_in,
    sample_cases,
    scale_edges,
)

# These mutants multiply every weight by one number, which cancels in a weighted average.
SAME_FACTOR = [
    "lengths = np.sqrt((filled ** 2).mean())",
    "cosines = filled[item] @ filled / (lengths / lengths[item])",
]
ITEM_ITSELF = Mistake(
    "item is its own neighbour",
    "When the user has already rated the item, you use that rating to predict itself. Leave the "
    "item out of its own neighbours.",
    {".drop(item)": ""},
)
UNRATED_COUNTED = Mistake(
    "unrated items counted below",
    "Your denominator includes items that the user has not rated. Choose the neighbours first, "
    "and use the same ones in the numerator and the denominator.",
    {".dropna()": ""},
)
NO_LENGTHS = Mistake(
    "no lengths",
    "Your weights are dot products, which favour items with many ratings. Divide each by the "
    "lengths of both columns.",
    {" / (lengths * lengths[item])": ""},
)
NO_ROOT = Mistake(
    "no square root",
    "You divide by sums of squares. A column's length is the square root of such a sum.",
    {"np.sqrt": ""},
)
NO_DENOMINATOR = Mistake(
    "no denominator",
    "You add up the weighted terms but do not divide. Divide by the total weight.",
    {"numerator / denominator": "numerator"},
)
COUNT_AS_DENOMINATOR = Mistake(
    "k for the denominator",
    "You divide by the number of neighbours. Divide by their total weight.",
    {"numerator / denominator": "numerator / len(weights)"},
)


def prediction_cases(random: Random, *, centred: bool) -> Iterator[Case]:
    """A matrix, a user and an item. With `centred`, columns are compared after centring."""

    def draw(sampler: Sampler) -> LazyCase | None:
        grid = sampler.grid(5, 4, blank=0.25)
        user, item = sampler.pick(list(grid)), sampler.pick(items_of(grid))
        columns = {name: column(grid, name) for name in items_of(grid)}
        if not columns[item]:
            return None
        if centred:
            columns = {
                name: {who: r - sum(own.values()) / len(own) for who, r in own.items()}
                for name, own in columns.items()
            }
        others = [name for name in rated(grid[user]) if name != item]
        terms = [
            [r * columns[item].get(who, 0) for who, r in columns[name].items()] for name in others
        ]
        # Where terms cancel, rounding decides whether a right answer sees 0 or a tiny weight.
        if any(any(each) and abs(sum(each)) < 1e-6 for each in terms):
            return None
        dots = [sum(each) for each in terms]
        edges = {
            "the user has already rated the item": item in rated(grid[user]),
            "a similarity is negative": not centred and min(dots, default=0) < 0,
            "no item can be a neighbour": not any(dot if centred else dot > 0 for dot in dots),
            "a column has a length of 0": not all(any(own.values()) for own in columns.values()),
        }
        return LazyCase(as_matrix(grid), user, item, edges=scale_edges(ratings_in(grid)) | edges)

    for users, items in [(4, 3), (5, 4), (4, 6), (7, 5)]:
        while True:
            matrix = tables.matrix(random, users, items)
            user, item = tables.a_blank(random, matrix)
            filled = (matrix - centred * matrix.mean()).fillna(0).to_numpy()
            if np.abs(filled.T @ filled).min() > 1e-6:
                break
        yield Case(matrix, user, item)
    yield from sample_cases(random, draw)


def square(sampler: Sampler, labels: list[str], *special: float) -> Grid:
    """A symmetric table of similarities with 1 on its diagonal, in which `special` are common."""
    pairs = {f"{a}|{b}": (a, b) for a, b in combinations(labels, 2)}
    grid = {label: dict.fromkeys(labels, 1.0) for label in labels}
    for key, value in sampler.similarities(pairs, *special).items():
        a, b = pairs[key]
        grid[a][b] = grid[b][a] = value
    return grid


def square_edges(grid: Grid) -> dict[str, bool]:
    """The edge cases that any table of similarities may hold."""
    values = [grid[a][b] for a, b in combinations(grid, 2)]
    return {
        "a similarity is NaN": bool(np.isnan(values).any()),
        "a similarity off the diagonal is 1": 1 in values,
        NESTED: any(a in b or b in a for a, b in combinations(grid, 2)),
    }
