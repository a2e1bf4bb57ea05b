"""Coding exercise: a prediction from user and item biases."""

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
    column,
    has_blank_column,
    has_blank_row,
    items_of,
    ratings_in,
    sample_cases,
    scale_edges,
)
from cflesson.course.l03_neighbourhood._shared import Rows, case_from_rows


def baseline(matrix: pd.DataFrame, user: str, item: str, damping: float) -> float:
    """The global mean, plus the item's damped bias, plus the user's."""
    global_mean = matrix.sum().sum() / matrix.count().sum()
    item_bias = (matrix - global_mean).sum() / (matrix.count() + damping)
    left_over = matrix.loc[user] - global_mean - item_bias
    user_bias = left_over.sum() / (left_over.count() + damping)
    return float(global_mean + item_bias[item] + user_bias)


def draw(sampler: Sampler) -> LazyCase | None:
    grid, damping = sampler.grid(blank=0.35), sampler.pick([0, 0.5, 1, 2, 5])
    if has_blank_row(grid) or has_blank_column(grid) or len(set(ratings_in(grid))) == 1:
        return None
    user, item = sampler.pick(list(grid)), sampler.pick(items_of(grid))
    edges = {
        "`user` has rated the item already": user in column(grid, item),
        "`damping` is 0": damping == 0,
    }
    return LazyCase(
        as_matrix(grid), user, item, damping, edges=scale_edges(ratings_in(grid)) | edges
    )


def cases(random: Random) -> Iterator[Case]:
    for users, items, damping in [(2, 3, 1), (4, 3, 2), (3, 5, 5), (6, 4, 0.5), (5, 7, 3)]:
        table = tables.matrix(random, users, items)
        yield Case(table, *tables.a_blank(random, table), damping)
    yield from sample_cases(random, draw)
    fixed: list[tuple[Rows, str]] = [
        ([[5, 5, np.nan], [1, 1, 5], [1, 2, 5]], "the result is off the scale"),
        ([[1, 1, np.nan], [5, 5, 1], [5, 4, 1]], "the result is off the scale"),
        ([[4, 2, np.nan], [2, 3, 4]], "an item's bias is 0"),
        ([[4, 4, np.nan], [1, 1, 5], [1, 1, 5]], tables.TWINS),
    ]
    for rows, when in fixed:
        yield Case(*case_from_rows(rows), 0.5, when=when)


exercise = CodingExercise(
    solution=baseline,
    title="The baseline",
    section="A baseline for everyone",
    prompt=(
        r"Return $\mu + b_i + b_u$, unclipped. $\mu$ is the mean of all the ratings. The items' "
        "biases are fitted first, and the user's on what they leave:\n\n"
        r"$$b_i = \frac{\sum_u (r_{ui} - \mu)}{n_i + \beta} \qquad "
        r"b_u = \frac{\sum_i (r_{ui} - \mu - b_i)}{n_u + \beta}$$"
        "\n\nEach sum runs over the $n$ ratings of that item or user, and "
        r"$\beta$ is `damping`, which may be 0. No row or column is empty, and `user` may have "
        f"rated `item` already. {ANY_RATING}"
    ),
    example='baseline(matrix, "Carla", "Satin Chemise", 5)',
    cases=cases,
    points=2,
    hints=[
        "You need every item's bias, not just one, because the user's bias depends on them all.",
        "The user's row, minus a number, minus a Series labelled by item, lines itself up.",
    ],
    why=(
        "Taking off the item biases first stops someone who has only rated good things from "
        "looking generous. For Carla and the Satin Chemise it is 3.769 + 0.087 + 0.092 = 3.95. "
        "With so few ratings, damping keeps both biases small."
    ),
    mistakes=[
        Mistake(
            "biases fitted separately",
            "You fit the user's bias on the raw ratings, so good films are counted twice. Take "
            "off each item's bias first.",
            {"global_mean - item_bias": "global_mean"},
        ),
        Mistake(
            "one item's bias for all",
            "You take the target item's bias off all of the user's ratings. Each rating has its "
            "own item's bias taken off.",
            {"- item_bias\n": "- item_bias[item]\n"},
        ),
        Mistake(
            "not damped",
            "Your biases are plain means. Add the damping to each count.",
            {" + damping": ""},
        ),
        Mistake(
            "mean of means",
            "Your global mean is the mean of the items' means. Divide the total of all the "
            "ratings by their number.",
            {"matrix.sum().sum() / matrix.count().sum()": "matrix.mean().mean()"},
        ),
        Mistake(
            "blanks counted",
            "Your counts include blanks. Count only ratings.",
            {"(matrix.count() +": "(len(matrix) +", "left_over.count()": "len(left_over)"},
        ),
        Mistake(
            "global mean left out",
            "That is the two biases alone. They are offsets from the global mean, so add it.",
            {"float(global_mean + ": "float("},
        ),
        Mistake(
            "clipped",
            "You clip the result to the scale. Return it as it is.",
            {"return float(": "return (lambda rating: min(max(rating, 1), 5))("},
        ),
        Mistake(
            "mean taken off once",
            "You take the global mean off the item's total once. Take it off each rating.",
            {"(matrix - global_mean).sum()": "(matrix.sum() - global_mean)"},
        ),
        Mistake(
            "global mean left in the user's bias",
            "The user's bias still has the global mean in it. Take off both the global "
            "mean and the item's bias.",
            {"matrix.loc[user] - global_mean": "matrix.loc[user]"},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
        common_mistakes.half_stars_lost("matrix"),
    ],
)
