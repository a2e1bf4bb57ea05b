"""Coding exercise: adjusted cosine similarity of two items."""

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
    has_blank_row,
    items_of,
    rated,
    sample_cases,
    scale_edges,
)
from cflesson.course.l02_similarity import _shared


def adjusted_cosine(matrix: pd.DataFrame, i: str, j: str) -> float:
    """The cosine of two items' columns, centred on the users' means, over those who rated both."""
    centred = matrix.sub(matrix.mean(axis="columns"), axis="index")
    both = centred[[i, j]].dropna()
    lengths = np.sqrt((both[i] ** 2).sum()) * np.sqrt((both[j] ** 2).sum())
    if len(both) < 2 or lengths == 0:
        return np.nan
    return float((both[i] * both[j]).sum() / lengths)


_FLAT = "everyone who rated both items gives one of them exactly their own mean"


def draw(sampler: Sampler) -> LazyCase | None:
    grid = sampler.grid(5, 4, blank=0.2)
    if has_blank_row(grid) or len(items_of(grid)) < 3:
        return None
    i, j = sampler.shuffled(items_of(grid))[:2]
    both = [row for row in map(rated, grid.values()) if i in row and j in row]
    flat = any(all(row[item] * len(row) == sum(row.values()) for row in both) for item in (i, j))
    edges = {
        "nobody rated both items": not both,
        "only one person rated both items": len(both) == 1,
        _FLAT: len(both) > 1 and flat,
    }
    used = [rating for row in both for rating in row.values()]
    return LazyCase(as_matrix(grid), i, j, edges=scale_edges(used) | edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(4, 3), (5, 4), (6, 4), (8, 5)]:
        table = tables.matrix(random, users, items, 0.2)
        while table.iloc[:, :2].notna().all(axis="columns").sum() in (0, 1, users):
            table = tables.matrix(random, users, items, 0.2)
        yield Case(table, table.columns[1], table.columns[0])
    yield from sample_cases(random, draw)
    films = tables.some(random, tables.FILMS, 3)
    fixed: list[tuple[list[list[float]], str]] = [
        ([[5, 1, 1], [2, 3, 5]], ""),
        ([[0, 1, 5], [4, 2, 0], [5, 0, 1]], "a rating is 0"),
        ([[4, 3, 2], [3, 4, 2]], "the two items are exactly unrelated"),
        ([[5, 1, 2], [5, 1, 2], [2, 4, 5]], tables.TWINS),
        ([[4, 4, 1], [4, 2, 5]], "everyone gives one of the items the same rating"),
        ([[5, 5, 1], [2, 2, 4]], "the two items have just the same ratings"),
        ([[5, np.nan, 1], [2, np.nan, 4]], "nobody has rated one of the items"),
        ([[3, 5, 1], [4, 3, 5]], _FLAT),
        ([[5, 3, 1], [3, 4, 5], [np.nan, 1, 4]], _FLAT),
    ]
    for rows, when in fixed:
        table = pd.DataFrame(rows, tables.PEOPLE[: len(rows)], films, float)
        yield Case(table, *films[:2], when=when)


exercise = CodingExercise(
    solution=adjusted_cosine,
    title="Similar items",
    section="Similar items",
    prompt=(
        "Return the adjusted cosine of items `i` and `j`. Take off each *user's* mean, over "
        "everything that user rated; keep the users who rated both items; and take the cosine of "
        "the two columns that remain. Return `np.nan` if fewer than two users rated both, or if "
        f"either column has a length of 0. {ANY_RATING}"
    ),
    example='adjusted_cosine(matrix, "Satin Chemise", "Wool Jumper")',
    cases=cases,
    may_use=("cosine", "cosine_shared"),
    points=2,
    hints=[
        "You compare columns, but you centre rows. Centre the whole matrix before picking columns.",
        "`dropna` on a table of two columns leaves the rows in which both are filled.",
    ],
    why=(
        "It is people who are tough or easy, so it is their means that come off, even when items "
        "are being compared. Alice is 0.33 below her mean on both garments, and Brenda 0.5 above "
        "hers on both. The two columns are the same, so their cosine is 1."
    ),
    mistakes=[
        Mistake(
            "item means",
            "You take off each item's mean. Adjusted cosine takes off each user's mean.",
            {'matrix.sub(matrix.mean(axis="columns"), axis="index")': "matrix - matrix.mean()"},
        ),
        Mistake(
            "Pearson instead",
            "That is Pearson's correlation of the two columns, which centres on the items' means. "
            "Adjusted cosine takes off each user's mean.",
            {"centred[[i, j]].dropna()": "matrix[[i, j]].dropna()\n    both -= both.mean()"},
        ),
        Mistake(
            "not centred",
            "That is the cosine of the raw ratings. Take off each user's mean first.",
            {"centred[[i, j]]": "matrix[[i, j]]"},
        ),
        Mistake(
            "means of two items",
            "Your users' means cover only these two items, which forces the answer to −1. Take "
            "the means over the whole matrix.",
            {"matrix.mean": "matrix[[i, j]].mean"},
        ),
        Mistake(
            "lengths over all raters",
            "Your lengths include users who rated only one of the items. Keep those who "
            "rated both.",
            {"(both[i] ** 2)": "(centred[i] ** 2)", "(both[j] ** 2)": "(centred[j] ** 2)"},
        ),
        Mistake(
            "one shared rater trusted",
            "With one person in common the cosine is always 1 or −1, and means nothing. "
            "Return NaN.",
            {"len(both) < 2 or ": ""},
        ),
        _shared.NO_SQUARE_ROOT,
        Mistake(
            "centred twice",
            "After taking off the users' means you take off the columns' means as well. "
            "Take the plain cosine of the centred columns.",
            {"    lengths =": "    both -= both.mean()\n    lengths ="},
            tip="`corr` centres whatever it is given.",
        ),
        Mistake(
            "incomplete rows dropped",
            "You drop every user who has a blank anywhere. Drop only those with a blank "
            "in one of these two columns.",
            {"centred[[i, j]].dropna()": "centred.dropna()"},
        ),
        Mistake(
            "blanks as zeros",
            "You count blanks as ratings of 0. They belong neither in the means nor in "
            "the columns.",
            {"    centred =": "    matrix = matrix.fillna(0)\n    centred ="},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
        common_mistakes.half_stars_lost("matrix"),
    ],
)
