"""Coding exercise: subtract each user's mean."""

from collections.abc import Iterator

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
    rated,
    ratings_in,
    sample_cases,
    scale_edges,
)


def centre(matrix: pd.DataFrame) -> pd.DataFrame:
    """Each rating minus the mean rating of the user who gave it. Blanks stay blank."""
    means = matrix.mean(axis="columns")
    return matrix.sub(means, axis="index")


def draw(sampler: Sampler) -> LazyCase | None:
    grid = sampler.grid(3, 5, blank=0.2)
    if has_blank_row(grid):
        return None
    rows = [list(rated(row).values()) for row in grid.values()]
    edges = {
        "nobody has rated one of the items": has_blank_column(grid),
        "a user's ratings are all the same": any(len(set(row)) == 1 for row in rows),
        "a user's mean is 0": 0 in map(sum, rows),
    }
    return LazyCase(as_matrix(grid), edges=scale_edges(ratings_in(grid)) | edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(2, 3), (4, 3), (3, 6), (5, 4)]:
        yield Case(tables.matrix(random, users, items))
    yield from sample_cases(random, draw)
    yield Case(tables.with_twin(tables.matrix(random, 2, 3)), when=tables.TWINS)


exercise = CodingExercise(
    solution=centre,
    title="Centring",
    section="Centring",
    prompt=(
        "Return a new matrix in which each rating has its user's mean taken off, so that a "
        'positive number means "more than this person usually gives". Blanks stay blank, and '
        f"`matrix` itself should be left as it was. {ANY_RATING} Everyone has rated something."
    ),
    example="centre(matrix)",
    cases=cases,
    hints=[
        "Find each user's mean first. You then have a Series labelled by user.",
        "`table - series` lines the Series up with the table's columns. Yours matches the rows.",
        "The method form of subtraction, `sub`, lets you say which axis to line up with.",
    ],
    why=(
        '`sub(means, axis="index")` matches each mean to the row with the same label. Alice\'s '
        "5, 4, 4 become 0.67, −0.33, −0.33, which add up to 0, as every centred row does. NaN "
        "minus anything is NaN, so the blanks look after themselves."
    ),
    mistakes=[
        Mistake(
            "wrong axis",
            "You subtract each item's mean. Centring takes off each user's own mean.",
            {'mean(axis="columns")': "mean()", ', axis="index"': ""},
        ),
        Mistake(
            "means lined up with items",
            "The users' means are being matched against the items' names, so all is NaN.",
            {', axis="index"': ""},
            tip="A plain `-` lines a Series up with the columns. Look at `sub` and its `axis`.",
        ),
        Mistake(
            "one mean for all",
            "You subtract one mean from everybody. Each user has a mean of their own.",
            {'matrix.mean(axis="columns")': "matrix.stack().mean()"},
        ),
        Mistake(
            "blanks as zeros",
            "Your means count each blank as a 0, so they are too low.",
            {"matrix.mean": "matrix.fillna(0).mean"},
        ),
        Mistake(
            "filled first",
            "You fill the blanks with 0 and then centre, so each blank becomes a strong dislike.",
            {"    means =": "    matrix = matrix.fillna(0)\n    means ="},
        ),
        Mistake(
            "filled afterwards",
            "Your blanks have become 0. Leave them blank.",
            {'axis="index")': 'axis="index").fillna(0)'},
        ),
        Mistake(
            "subtracted backwards",
            "You take the rating from the mean. Take the mean from the rating, so that a good "
            "rating comes out positive.",
            {".sub(": ".rsub("},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
        common_mistakes.half_stars_lost("matrix"),
    ],
)
