"""Coding exercise: damped means."""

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
    has_blank_column,
    has_blank_row,
    ratings_in,
    sample_cases,
    scale_edges,
)


def damped_means(matrix: pd.DataFrame, damping: float) -> pd.Series:
    """Each item's mean, as if it also had `damping` ratings equal to the global mean."""
    global_mean: float = matrix.sum().sum() / matrix.count().sum()
    return (matrix.sum() + damping * global_mean) / (matrix.count() + damping)


def draw(sampler: Sampler) -> LazyCase | None:
    grid, damping = sampler.grid(4, 3), sampler.pick([0.5, 1, 2, 2.5, 5, 10])
    if not (ratings := ratings_in(grid)):
        return None
    edges = {
        "nobody has rated one of the items": has_blank_column(grid),
        "a user has no ratings": has_blank_row(grid),
        "the mean of all the ratings is 0": sum(ratings) == 0,
    }
    return LazyCase(as_matrix(grid), damping, edges=scale_edges(ratings) | edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items, damping in [(2, 3, 2), (4, 3, 5), (3, 5, 0.5), (7, 4, 10)]:
        yield Case(tables.matrix(random, users, items, 0.3), damping)
    yield from sample_cases(random, draw)
    yield Case(tables.with_twin(tables.matrix(random, 2, 3)), 2, when=tables.TWINS)
    balanced = pd.DataFrame({"Elf": [1.0, -1.0], "Coco": [0.0, np.nan]}, ["Bo", "Ada"])
    yield Case(balanced, 2, when="the mean of all the ratings is 0")


_GLOBAL_MEAN = "matrix.sum().sum() / matrix.count().sum()"

exercise = CodingExercise(
    solution=damped_means,
    title="Damped means",
    section="Damped means",
    prompt=(
        r"Return each item's damped mean, as a Series labelled by item. With $\mu$ the mean of all "
        r"the ratings in the matrix, $n$ the item's number of ratings and $\beta$ the `damping`, "
        "which is above 0, it is\n\n"
        r"$$\frac{\text{sum of the item's ratings} + \beta\,\mu}{n + \beta}$$"
        f"\n\nAn item or a user may have no ratings. {ANY_RATING}"
    ),
    example="damped_means(matrix, 5)",
    cases=cases,
    hints=[
        "`sum` and `count` each give a number for every column, and both skip blanks.",
        "In the global mean every rating counts once. The mean of the columns' means is not that.",
    ],
    why=(
        "It is an ordinary mean over the real ratings and β imaginary ones. The global mean is "
        "49 / 13 = 3.77, so the Linen Shirt gets (16 + 5 × 3.77) / (4 + 5) = 3.87, down from 4. An "
        "item with no ratings has only the imaginary ones, and gets exactly the global mean."
    ),
    mistakes=[
        Mistake(
            "damped towards 0",
            "You add the damping in the denominator only, which pulls towards 0. The imaginary "
            "ratings are worth the global mean each.",
            {" + damping * global_mean": ""},
        ),
        Mistake(
            "damping above only",
            "You add the imaginary ratings to the sum, but not to the count.",
            {"matrix.count() + damping": "matrix.count()"},
        ),
        Mistake(
            "not damped",
            "Those are the items' plain means. Each needs imaginary ratings, in its sum "
            "and in its count, worth the one mean of the whole matrix.",
            {"    return": "    damping = 0\n    return"},
        ),
        Mistake(
            "mean of means",
            "Your global mean is the mean of the items' means, which gives a "
            "one-rating item as much "
            "weight as any other. Divide the total of all the ratings by their number.",
            {_GLOBAL_MEAN: "matrix.mean().mean()"},
        ),
        Mistake(
            "blanks counted",
            "Your count for each item includes its blanks. Count only its ratings.",
            {"(matrix.count() +": "(len(matrix) +"},
        ),
        Mistake(
            "mean for sum",
            "In the numerator you use the item's mean. Use the sum of its ratings.",
            {"(matrix.sum() +": "(matrix.mean() +"},
        ),
        Mistake(
            "wrong axis",
            "Those are the users' damped means. An item is a column.",
            {"    return": "    matrix = matrix.T\n    return"},
        ),
        Mistake(
            "mean times count",
            "An item that nobody rated has no mean, so its mean times its count is NaN, "
            "not 0. Start from the sum of its ratings.",
            {"(matrix.sum() +": "(matrix.mean() * matrix.count() +"},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
        common_mistakes.half_stars_lost("matrix"),
    ],
)
