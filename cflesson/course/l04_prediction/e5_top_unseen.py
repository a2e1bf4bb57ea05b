"""Coding exercise: the unrated items with the highest predictions."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes, tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    SCALES,
    LazyCase,
    Sampler,
    as_series,
    has_repeats,
    rated,
    sample_cases,
)
from cflesson.course.ties import any_ties


def top_unseen(predictions: pd.Series, ratings: pd.Series, n: int) -> pd.Series:
    """The `n` highest predictions among the items that the user has not rated, highest first."""
    unseen = predictions[ratings.isna()]
    return unseen.dropna().nlargest(n)


def draw(sampler: Sampler) -> LazyCase:
    films, n = sampler.films(2, 5), sampler.between(1, 3)
    scores = sampler.pick(
        [(1.25, 2.4, 3.125, 3.6, 3.75, 4.0, 4.9), (-1.5, -0.25, 0.0, 2.4, 5.5, 6.25)]
    )
    predictions = sampler.row(films, scores, sampler.pick([0, 0.3]))
    ratings = sampler.row(films, sampler.pick(SCALES), 0.65)
    mine = rated(ratings)
    unseen = [film for film in films if film not in mine]
    known = sorted((p for film, p in rated(predictions).items() if film in unseen), reverse=True)
    edges = {
        "a rating is 0 or less": min(mine.values(), default=1) <= 0,
        "a prediction is NaN": len(known) < len(unseen),
        "a prediction is 0 or less": min(known[:n], default=1) <= 0,
        "a prediction is above 5": max(known, default=0) > 5,
        "fewer than `n` items are left": len(known) < n,
        "predictions tie": has_repeats(known[: n + 1]),
    }
    return LazyCase(as_series(predictions), as_series(ratings), n, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    def case(predictions: list[float], ratings: list[float], n: int, when: str = "") -> Case:
        films = tables.some(random, tables.FILMS, len(ratings))
        return Case(pd.Series(predictions, films), pd.Series(ratings, films), n, when=when)

    nan = np.nan
    yield case([3.1, 4.8, 2.2, 4.0], [nan, 5, nan, nan], 2)
    for count, unseen, n in [(6, 3, 2), (8, 5, 3), (10, 6, 1), (10, 8, 6)]:
        predictions = 1 + random.permutation(40)[:count] / 10
        yield case(list(predictions), list(tables.row(random, tables.FILMS[:count], unseen)), n)
    yield from sample_cases(random, draw)
    yield case([4.5, 3.0, 2.0], [0, nan, nan], 1, "a rating is 0")
    yield case([4.5, 3.0, 2.0], [-1, nan, nan], 1, "a rating is negative")
    yield case([-0.5, 0.0, 2.0], [nan, nan, 3], 2, "a prediction is 0 or less")
    yield case([4.5, 3.0], [4, 2], 1, "the user has rated everything")
    yield case([4.0, 5.0, 4.0, 4.0], [4, nan, nan, nan], 2, "predictions tie")


exercise = CodingExercise(
    solution=top_unseen,
    title="What to show",
    section="From predictions to a list",
    prompt=(
        "Both Series are labelled by the same items, in the same order. `predictions` "
        "holds a predicted rating for each, or NaN; `ratings` holds the user's own, with NaN for "
        f"blanks. {ANY_RATING} The same is true of a prediction. "
        "Return the `n` highest predictions among the items that the user has not rated, highest "
        "first, as a Series. Leave out NaN predictions, even if fewer than `n` remain, or none. "
        "Break ties any way."
    ),
    example=(
        "guesses = pd.Series([4.9, 3.1, 3.59, 4.4], matrix.columns)\n"
        'top_unseen(guesses, matrix.loc["Carla"], 2)'
    ),
    cases=cases,
    ordered=True,
    rule=any_ties(top_unseen),
    hints=[
        "One Series says which items are allowed, and the other how good they are.",
        "Filter before you cut the list to `n`, or it will be too short.",
    ],
    why=(
        "The best predictions are usually for things that the user has already rated highly, so "
        "those go first. Carla has only one garment left to try, and her list has one entry "
        "however large `n` is."
    ),
    mistakes=[
        Mistake(
            "rated items recommended",
            "You recommend items that the user has already rated. Keep only their blanks.",
            {"[ratings.isna()]": ""},
        ),
        Mistake(
            "only rated items",
            "You keep the items that the user has rated. Keep the others.",
            {"isna": "notna"},
        ),
        Mistake(
            "cut before filtering",
            "You take the top n and then drop what the user has rated, so the list is too short.",
            {"predictions[": "predictions.nlargest(n)["},
        ),
        Mistake(
            "ascending",
            "You recommend the lowest predictions. Sort from high to low.",
            {"dropna().nlargest": "dropna().nsmallest"},
        ),
        Mistake(
            "NaN kept",
            "You fill the list with items that have no prediction. Leave them out.",
            {".dropna()": ""},
        ),
        *common_mistakes.taken_for_blanks("ratings"),
        Mistake(
            "low predictions dropped",
            "You leave out predictions of 0 or less. Only NaN is no prediction.",
            {"unseen.dropna()": "unseen[unseen > 0]"},
            tip="To test for a prediction, use `notna`, and not a comparison such as `> 0`.",
        ),
    ],
)
