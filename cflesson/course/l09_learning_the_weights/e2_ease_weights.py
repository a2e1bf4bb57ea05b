"""Coding exercise: EASE, from a rating matrix."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes, tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    LazyCase,
    Sampler,
    as_matrix,
    ratings_in,
    sample_cases,
)
from cflesson.course.l09_learning_the_weights import _shared


def ease_weights(matrix: pd.DataFrame, penalty: float) -> pd.DataFrame:
    """The weight from each item (a row) to each item (a column)."""
    watched = matrix.notna().astype(float)
    identity = np.eye(len(watched.columns))
    inverse = np.linalg.inv(watched.T @ watched + penalty * identity)
    weights = identity - inverse / np.diag(inverse)
    return pd.DataFrame(weights, index=watched.columns, columns=watched.columns)


def draw(sampler: Sampler) -> LazyCase | None:
    grid, penalty = sampler.grid(5, 4), sampler.pick(_shared.PENALTIES)
    if not (ratings := ratings_in(grid)):
        return None
    watched = {
        user: {item: float(not np.isnan(rating)) for item, rating in row.items()}
        for user, row in grid.items()
    }
    edges = _shared.watched_edges(watched) | {
        "a rating is 0": 0 in ratings,
        "a rating is negative": min(ratings) < 0,
        "the penalty is not a whole number": penalty % 1 > 0,
    }
    return LazyCase(as_matrix(grid), penalty, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items, penalty in [(4, 3, 2), (5, 3, 3), (6, 4, 1), (8, 5, 5)]:
        yield Case(tables.matrix(random, users, items, 0.4), penalty)
    yield from sample_cases(random, draw)
    rows = [[4, 5, np.nan], [2, 3, np.nan], [5, np.nan, 1], [3, np.nan, 4]]
    two_groups = pd.DataFrame(rows, ["Dev", "Bo", "Ada", "Gus"], ["Elf", "Coco", "Heat"], float)
    yield Case(two_groups, 2, when="a weight is negative")


_WEIGHTS = "identity - inverse / np.diag(inverse)"

exercise = CodingExercise(
    solution=ease_weights,
    title="EASE",
    section="EASE in five lines",
    points=2,
    prompt=(
        "`matrix` is a rating matrix, with NaN for a blank. Let $X$ be 1 where there is a rating "
        r"and 0 where there is none. With $\lambda$ the `penalty`, which is above 0,"
        "\n\n"
        r"$$P = (X^\top X + \lambda I)^{-1} \qquad B_{ij} = -\frac{P_{ij}}{P_{jj}} \qquad "
        r"B_{jj} = 0$$"
        "\n\nReturn $B$ as a DataFrame with the items both down and across. Row $i$, column $j$ "
        "holds the weight of item $i$ in predicting item $j$. An item or a user may have no "
        f"ratings, and two items may have the same raters. {ANY_RATING}"
    ),
    example="ease_weights(matrix, 1)",
    cases=cases,
    hints=[
        "`notna` gives True and False. Make them numbers before you multiply matrices.",
        "`np.diag(P)` is the diagonal. Dividing an array by it divides each column by one entry.",
        "To test your answer, compare one column with the result of `weights_for_item`.",
    ],
    why=(
        "Each column is one ridge regression, with that item left out. The regressions share "
        "nearly all of their equations, so one inverse is enough for all of them. B is not "
        "symmetric: a rare item can say more about a popular one than the popular one says about "
        "it."
    ),
    mistakes=[
        Mistake(
            "ratings for ones",
            "Your X holds the ratings themselves. Here it should hold 1 for any rating.",
            {"matrix.notna().astype(float)": "matrix.fillna(0)"},
        ),
        Mistake(
            "true and false multiplied",
            "Your XᵀX says only whether two items share a rater, and not how many they share.",
            {"watched.T @ watched": "(watched.T @ watched > 0)"},
            tip="A product of two tables of True and False is True or False. Use `astype(float)`.",
        ),
        Mistake(
            "diagonal left",
            "Your diagonal is −1. Set it to 0, because an item has no weight for itself.",
            {_WEIGHTS: "-inverse / np.diag(inverse)"},
        ),
        Mistake(
            "rows divided",
            "Your table is the transpose of B. Divide each column of P by its diagonal entry, and "
            "not each row.",
            {"np.diag(inverse)": "np.diag(inverse)[:, None]"},
        ),
        Mistake(
            "minus sign lost",
            "Every weight has the wrong sign. The formula has a minus sign before the fraction.",
            {_WEIGHTS: "inverse / np.diag(inverse) - identity"},
        ),
        Mistake(
            "not divided",
            "Those are the entries of −P. Divide each column by its diagonal entry.",
            {_WEIGHTS: "-inverse * (1 - identity)"},
        ),
        Mistake(
            "diagonal removed too late",
            "You let each item predict itself, and remove that weight afterwards. The other "
            "weights are then too small. Use the formula with P.",
            {_WEIGHTS: "-penalty * inverse * (1 - identity)"},
        ),
        Mistake(
            "users for items",
            "Those are weights between users. The items are the columns, so use XᵀX.",
            {"matrix.notna()": "matrix.T.notna()"},
        ),
        Mistake(
            "negative weights dropped",
            "You change negative weights to 0. Keep them: they correct the other weights.",
            {"pd.DataFrame(weights,": "pd.DataFrame(weights.clip(0),"},
        ),
        _shared.penalty_everywhere("identity"),
        _shared.penalty_squared("identity"),
        *common_mistakes.taken_for_blanks("matrix"),
    ],
)
