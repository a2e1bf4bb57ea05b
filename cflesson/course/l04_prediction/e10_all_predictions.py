"""Make it fast: the user-based formula for every cell."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, Mistake, Random
from cflesson.checking.vectorised import NO_LOOPS, VectorisedExercise
from cflesson.course import common_mistakes, tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    SIMILARITIES,
    LazyCase,
    Sampler,
    as_matrix,
    has_blank_column,
    has_blank_row,
    ratings_in,
    sample_cases,
    scale_edges,
)


def all_predictions(matrix: pd.DataFrame, weights: pd.DataFrame) -> pd.DataFrame:
    """The user-based prediction for every user and item, with every rater as a neighbour."""
    means = matrix.mean(axis="columns")
    deviations = matrix.sub(means, axis="index")
    numerators = weights @ deviations.fillna(0)
    denominators = weights.abs() @ matrix.notna().astype(float)
    return (numerators / denominators).fillna(0).add(means, axis="index")


def with_weights(random: Random, matrix: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    above = np.triu(random.choice(SIMILARITIES, (len(matrix), len(matrix))), 1)
    return matrix, pd.DataFrame(above + above.T, matrix.index, matrix.index)


def draw(sampler: Sampler) -> LazyCase | None:
    grid = sampler.grid(4, 4)
    if has_blank_row(grid):
        return None
    edges = {"nobody has rated one of the items": has_blank_column(grid)}
    return LazyCase(as_matrix(grid), edges=scale_edges(ratings_in(grid)) | edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(3, 4), (4, 3), (5, 4)]:
        yield Case(*with_weights(random, tables.matrix(random, users, items)))
    for case in sample_cases(random, draw):
        yield Case(*with_weights(random, case.args[0]), when=case.edges)


exercise = VectorisedExercise(
    solution=all_predictions,
    title="Make it fast: every prediction at once",
    section="The user-based formula",
    prompt=(
        "`weights` holds the similarity of every pair of users, in the order of `matrix`'s "
        "rows. It has no NaN, and its diagonal is 0, so that nobody advises themselves. "
        "Return a DataFrame like `matrix`, with the user-based prediction in every cell, "
        "rated or not. Everyone who rated the item is a neighbour. Where the denominator is "
        "0, give the user's mean. Do not clip. Everyone has rated something."
        f" {ANY_RATING}\n\n{NO_LOOPS}"
    ),
    example=(
        "weights = matrix.T.corr().fillna(0) * (1 - np.eye(4))\nall_predictions(matrix, weights)"
    ),
    cases=cases,
    arguments_of_size=lambda random, n: with_weights(random, tables.square_matrix(random, n)),
    points=2,
    hints=[
        ("Each numerator is a sum of products, so one matrix product makes them all."),
        (
            "The denominator counts only those who rated the item. Multiply by a table of ones "
            "and zeros."
        ),
        "In pandas, 0 / 0 is NaN.",
    ],
    why=(
        "A blank deviation becomes 0, so it adds nothing to a numerator, and the table of "
        "ones and zeros keeps the same people out of the denominator. Carla's cell is 3.62, "
        "because all three raters are her neighbours here."
    ),
    mistakes=[
        Mistake(
            "no abs below",
            (
                "In the denominator you add the similarities with their signs, so they "
                "partly cancel. "
                "Add their absolute values."
            ),
            {"weights.abs() @": "weights @"},
        ),
        Mistake(
            "non-raters counted below",
            (
                "Your denominator includes people who have not rated the item. Count "
                "only the raters."
            ),
            {"matrix.notna().astype(float)": "(matrix.fillna(0) * 0 + 1)"},
        ),
        Mistake(
            "neighbours not centred",
            ("You use the neighbours' raw ratings. Take each one's own mean off first."),
            {"deviations.fillna(0)": "matrix.fillna(0)"},
        ),
        Mistake(
            "mean not added back",
            ("You leave out the user's mean. The neighbours only say how far to move from it."),
            {'.add(means, axis="index")': ""},
        ),
        Mistake(
            "NaN with no neighbour",
            ("Where nobody else has rated the item you give NaN. Give the user's mean."),
            {"denominators).fillna(0)": "denominators)"},
        ),
        Mistake(
            "clipped",
            "You clip to the scale. Return the formula's result as it is.",
            {'add(means, axis="index")': 'add(means, axis="index").clip(1, 5)'},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
    ],
)
