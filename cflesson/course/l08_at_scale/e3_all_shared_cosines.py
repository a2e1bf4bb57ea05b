"""Make it fast: the cosine of every pair of items, over the users who rated both."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from cflesson.checking.exercise import Case, Mistake, Random
from cflesson.checking.vectorised import NO_LOOPS, VectorisedExercise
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


def all_shared_cosines(matrix: pd.DataFrame) -> pd.DataFrame:
    """The cosine of every pair of items over their shared raters, with items down and across."""
    filled = matrix.fillna(0)
    is_rated = matrix.notna().astype(float)
    squares = (filled**2).T @ is_rated
    return (filled.T @ filled) / (squares * squares.T) ** 0.5


def draw(sampler: Sampler) -> LazyCase:
    grid = sampler.grid(5, 4)
    raters = [column(grid, item).keys() for item in items_of(grid)]
    edges = {
        "two items have no rater in common": any(
            a and b and not a & b for a, b in combinations(raters, 2)
        ),
        "nobody has rated one of the items": has_blank_column(grid),
        "a user has rated nothing": has_blank_row(grid),
    }
    return LazyCase(as_matrix(grid), edges=scale_edges(ratings_in(grid)) | edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(4, 3), (5, 4), (4, 6)]:
        yield Case(tables.matrix(random, users, items))
    yield from sample_cases(random, draw)


exercise = VectorisedExercise(
    solution=all_shared_cosines,
    title="Make it fast: cosines over shared raters",
    section="All pairs in one product",
    prompt=(
        "In the lesson, each column has one length. Many libraries compare two items using only "
        "the users $u$ who rated *both*, so a column has a different length in every pair:\n\n"
        r"$$s_{ij} = \frac{\sum_u r_{ui}\,r_{uj}}{\sqrt{\sum_u r_{ui}^2}\,\sqrt{\sum_u r_{uj}^2}}$$"
        "\n\nReturn this for every pair, as a DataFrame with the items both down and across. "
        "Where the denominator is 0, as when nobody rated both, the entry is NaN. The diagonal "
        f"follows the same formula. {ANY_RATING}\n\n{NO_LOOPS}"
    ),
    example="all_shared_cosines(matrix)",
    cases=cases,
    arguments_of_size=lambda random, n: (tables.square_matrix(random, n),),
    points=2,
    hints=[
        "With blanks filled with 0, the numerators are one matrix product, as in the lesson.",
        "Make a table with 1 for a rating and 0 for a blank. Multiplying by one of its columns "
        "keeps only the users who rated that item.",
        "One product of the squared ratings with that table gives the first sum of squares for "
        "every pair. Its transpose gives the second.",
    ],
    why=(
        'A table of ones and zeros turns the condition "only if they rated $j$" into a '
        "multiplication, and so into part of a matrix product. The same method gives every sum "
        "in Pearson's correlation."
    ),
    mistakes=[
        Mistake(
            "lengths over all raters",
            "Your lengths run over everyone who rated the item. For each pair, use only the "
            "users who rated both.",
            {"matrix.notna()": "filled.notna()"},
        ),
        Mistake(
            "one length twice",
            "You use the same item's length twice. The other item's is in the transposed table.",
            {"squares * squares.T": "squares * squares"},
        ),
        Mistake(
            "no square root",
            "You divide by the sums of squares. Take their square roots.",
            {" ** 0.5": ""},
        ),
        Mistake(
            "no lengths",
            "Those are the dot products. Divide each by the two lengths.",
            {" / (squares * squares.T) ** 0.5": ""},
        ),
        Mistake(
            "users compared",
            "You compare the users. The items are the columns, so the transpose goes on the left.",
            {"matrix.fillna(0)": "matrix.T.fillna(0)", "matrix.notna()": "matrix.T.notna()"},
        ),
        Mistake(
            "0 for undefined",
            "Where the denominator is 0 you give 0. There is no evidence there, so leave NaN.",
            {"(squares * squares.T)": "(squares * squares.T).replace(0, 1)"},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
        common_mistakes.half_stars_lost("matrix"),
    ],
)
