"""Coding exercise: keep each item's top k neighbours."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course.edge_cases import LazyCase, Sampler, as_matrix, sample_cases
from cflesson.course.l08_at_scale import _shared


def pruned_model(similarities: pd.DataFrame, k: int) -> pd.DataFrame:
    """The same table, with 0 everywhere except at each row's k nearest other items."""
    others = similarities.mask(np.eye(len(similarities), dtype=bool))
    positive = others.where(others > 0)
    places = positive.rank(axis="columns", ascending=False, method="first")
    return similarities.where(places <= k, 0)


def draw(sampler: Sampler) -> LazyCase:
    films = sampler.films(3, 6, nested=sampler.chance(0.1))
    grid, k = _shared.square(sampler, films, np.nan, 1), sampler.between(1, 3)
    rows = [
        sorted((s for other, s in row.items() if other != film and s > 0), reverse=True)
        for film, row in grid.items()
    ]
    edges = {
        "an item has fewer than k positive similarities": any(len(row) < k for row in rows),
        "two items tie for the last place": any(row[k:] and row[k - 1] == row[k] for row in rows),
        "k is larger than the number of other items": k >= len(films),
    }
    return LazyCase(as_matrix(grid), k, edges=_shared.square_edges(grid) | edges)


def cases(random: Random) -> Iterator[Case]:
    yield from sample_cases(random, draw)


exercise = CodingExercise(
    solution=pruned_model,
    title="A pruned model",
    section="Keeping the top k",
    prompt=(
        "`similarities` has the same items down and across, in the same order, and 1 on its "
        "diagonal. Other entries may be 1 too, or negative, or NaN. Return a table with the same "
        "labels. In each **row**, keep the `k` largest similarities to *other* items, but only "
        "those above 0, so a row may keep fewer than `k`. Every other entry becomes 0. If items "
        "tie for the last place, keep the one whose column comes first. `k` is at least 1."
    ),
    example="pruned_model(item_similarities, 2)",
    cases=cases,
    points=2,
    hints=[
        "Remove the diagonal by its position or its label. Another item may also score 1.",
        '`nlargest` keeps the first of equal values, and so does `rank` with `method="first"`.',
    ],
    why=(
        "Each row now has at most k numbers to store, however large the catalogue grows. The "
        "result is not symmetric: a rare item may keep a famous one that does not keep it."
    ),
    equivalent=["positive = others.where(others >= 0)"],
    mistakes=[
        Mistake(
            "oneself included",
            "Each item keeps itself as a neighbour. Remove the diagonal before you choose.",
            {".mask(np.eye(len(similarities), dtype=bool))": ""},
        ),
        Mistake(
            "every 1 taken for oneself",
            "You remove every similarity of 1, but two different items can score 1. Remove only "
            "the diagonal.",
            {"np.eye(len(similarities), dtype=bool)": "similarities == 1"},
        ),
        Mistake(
            "diagonal uses a place",
            "You choose k and remove the diagonal afterwards, which leaves one too few.",
            {"places <= k": "places < k"},
        ),
        Mistake(
            "negatives kept",
            "You keep negative similarities when a row has too few positive ones. Make them 0.",
            {"others.where(others > 0)": "others"},
        ),
        Mistake(
            "ranked by absolute value",
            "You rank by size and ignore the sign, so an opposite item becomes a neighbour.",
            {"others.where(others > 0)": "others.abs()"},
        ),
        Mistake(
            "ascending",
            "You keep the smallest positive similarities. Keep the largest.",
            {"ascending=False": "ascending=True"},
        ),
        Mistake(
            "wrong axis",
            "You keep k in each column. Keep k in each row.",
            {'"columns"': '"index"'},
        ),
        Mistake(
            "all ties kept",
            "When items tie for the last place you keep them all, which is more than k. Keep the "
            "one whose column comes first.",
            {'"first"': '"min"'},
        ),
        Mistake(
            "blanks for zeros",
            "The entries that you remove are NaN. Make them 0, so that a matrix product works.",
            {"places <= k, 0": "places <= k"},
        ),
    ],
)
