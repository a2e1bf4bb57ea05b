"""Coding exercise: the weights that predict one item, by ridge regression."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course.edge_cases import NESTED, LazyCase, Sampler, as_matrix, sample_cases
from cflesson.course.l09_learning_the_weights import _shared


def weights_for_item(watched: pd.DataFrame, item: str, penalty: float) -> pd.Series:
    """The weight of each other item in predicting `item`."""
    others = watched.drop(columns=item)
    overlaps = others.T @ others + penalty * np.eye(len(others.columns))
    weights = np.linalg.solve(overlaps, others.T @ watched[item])
    return pd.Series(weights, index=others.columns)


def draw(sampler: Sampler) -> LazyCase:
    nested = sampler.chance(0.15)
    films = sampler.films(2, 4, nested=nested)
    grid, penalty = _shared.watched_grid(sampler, films), sampler.pick(_shared.PENALTIES)
    edges = _shared.watched_edges(grid) | {
        NESTED: nested,
        "there is only one other item": len(films) == 2,
        "the penalty is not a whole number": penalty % 1 > 0,
    }
    return LazyCase(as_matrix(grid), sampler.pick(films), penalty, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items, place, penalty in [(4, 3, 1, 2), (5, 3, 0, 3), (6, 4, 3, 1), (8, 5, 2, 5)]:
        watched = _shared.watched_table(random, users, items)
        yield Case(watched, watched.columns[place], penalty)
    yield from sample_cases(random, draw)
    rows = [[1.0, 1, 0], [1, 1, 0], [1, 0, 1], [1, 0, 1]]
    two_groups = pd.DataFrame(rows, ["Dev", "Bo", "Ada", "Gus"], ["Elf", "Coco", "Heat"], float)
    yield Case(two_groups, "Coco", 2, when="a weight is negative")


_IDENTITY = "np.eye(len(others.columns))"
_SOLVE = "np.linalg.solve(overlaps, others.T @ watched[item])"

exercise = CodingExercise(
    solution=weights_for_item,
    title="The weights for one item",
    section="The penalty",
    prompt=(
        f"`watched` {_shared.WATCHED}. Let $y$ be the column of `item`, $A$ all the other columns, "
        r"and $\lambda$ the `penalty`, which is above 0. Return the weights $w$ that solve"
        "\n\n"
        r"$$(A^\top A + \lambda I)\,w = A^\top y$$"
        "\n\nas a Series labelled by the other items. There is at least one other item. "
        f"{_shared.ANY_TABLE}"
    ),
    example='weights_for_item(watched, "Coco", 1)',
    cases=cases,
    hints=[
        "First take the item's own column out of the table, with `drop`.",
        "`A.T @ A` is $A^\\top A$, and `np.eye(n)` is $I$. Here n is the number of other items.",
        "`np.linalg.solve(left, right)` gives an array, which needs its labels again.",
    ],
    why=(
        "AᵀA counts the viewers that each pair of other items shares, and Aᵀy counts those that "
        "each shares with the item. Solving the equations together is what stops two similar "
        "items from being counted twice. Here Shrek gets 0.55 and Airplane gets −0.36."
    ),
    mistakes=[
        Mistake(
            "item predicts itself",
            "The item is among its own predictors, so it takes weight from the others. Remove "
            "its column before you solve.",
            {"watched.drop(columns=item)": "watched"},
        ),
        Mistake(
            "item removed too late",
            "You remove the item after solving, when it has already taken weight from the "
            "others. Remove its column first.",
            {
                "watched.drop(columns=item)": "watched",
                "index=others.columns)": "index=others.columns).drop(item)",
            },
        ),
        Mistake(
            "no penalty",
            "You do not use the penalty. Add it to the diagonal of AᵀA.",
            {
                f" + penalty * {_IDENTITY}": "",
                _SOLVE: "np.linalg.pinv(overlaps) @ (others.T @ watched[item]).to_numpy()",
            },
        ),
        _shared.penalty_everywhere(_IDENTITY),
        _shared.penalty_squared(_IDENTITY),
        Mistake(
            "one weight at a time",
            "You find each weight as if its item were the only one, so similar items are counted "
            "twice. Solve for all the weights together.",
            {_SOLVE: "(others.T @ watched[item]) / np.diag(overlaps)"},
        ),
        Mistake(
            "negative weights dropped",
            "You change negative weights to 0. Keep them: they correct the other weights.",
            {"pd.Series(weights,": "pd.Series(weights.clip(0),"},
        ),
    ],
)
