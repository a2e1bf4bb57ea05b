"""Coding exercise: the item-based formula."""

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
    scale_edges,
)
from cflesson.course.l04_prediction import _shared


def item_based(similarities: pd.Series, ratings: pd.Series) -> float:
    """The user's own ratings of similar items, averaged with the similarities as weights."""
    weights = similarities[(similarities > 0) & ratings.notna()]
    if weights.empty:
        return np.nan
    top = (weights * ratings).sum()
    bottom = weights.abs().sum()
    return float(top / bottom)


_NOTHING = "no item with a positive similarity has been rated"


def draw(sampler: Sampler) -> LazyCase:
    films = sampler.films(2, 5)
    similarities = sampler.similarities(films, np.nan, 0, 1)
    ratings = sampler.row(films, sampler.pick(SCALES), 0.25)
    mine = rated(ratings)
    used = [film for film in mine if similarities[film] > 0]
    edges = {
        "a similarity is NaN": not mine.keys() <= rated(similarities).keys(),
        "a similarity is 0": any(similarities[film] == 0 for film in mine),
        "two similarities are equal": has_repeats([similarities[film] for film in used]),
        _NOTHING: not used,
    }
    scale = scale_edges([mine[film] for film in used])
    return LazyCase(as_series(similarities), as_series(ratings), edges=scale | edges)


def cases(random: Random) -> Iterator[Case]:
    def case(similarities: list[float], blanks: int, when: str = "") -> Case:
        films = tables.some(random, tables.FILMS, len(similarities))
        ratings = tables.row(random, films, blanks)
        return Case(pd.Series(similarities, films), ratings, when=when)

    for count, negative, blanks in [(2, 0, 0), (3, 0, 1), (3, 1, 0), (6, 2, 1), (8, 2, 3)]:
        yield case(tables.weights(random, count, negative=negative), blanks)
    yield case([-0.6, 0.3], 0, "only one item counts")
    yield from sample_cases(random, draw)
    nan, films = np.nan, tables.some(random, tables.FILMS, 2)
    for similarities, ratings, when in [
        ([0.5, 0.3], [0, 0], "a rating is 0"),
        ([0.4, -0.2], [nan, 4], _NOTHING),
        ([0.4, 0], [nan, 4], _NOTHING),
        ([-0.4, 0], [2, 4], _NOTHING),
        ([0.4, 0.7], [nan, nan], "the user has rated nothing"),
    ]:
        yield Case(pd.Series(similarities, films), pd.Series(ratings, films), when=when)


exercise = CodingExercise(
    solution=item_based,
    title="The item-based formula",
    section="The item-based formula",
    prompt=(
        "Both Series are labelled by the same items, in the same order. `similarities` says how "
        "like the target item each one is, or is NaN; `ratings` holds the user's own ratings, with "
        f"NaN for blanks. {ANY_RATING} Using only the items that the user has rated "
        "*and* whose similarity is above 0, return\n\n"
        r"$$\frac{\sum_j s_{ij}\,r_{uj}}{\sum_j |s_{ij}|}$$"
        "\n\nIf there are no such items, return `np.nan`."
    ),
    example=(
        'films = ["Dune", "Arrival", "The Matrix"]\n'
        "item_based(pd.Series([0.95, 0.88, 0.70], films), pd.Series([5, 4, 4], films))"
    ),
    cases=cases,
    points=2,
    hints=[
        "Choose the items first, and use the same ones in the numerator and in the denominator.",
        "A blank drops out of a pandas sum of products. Its weight does not drop out of a sum of "
        "weights.",
    ],
    why=(
        "Every rating here is the user's own, so no means are needed: (0.95 × 5 + 0.88 × 4 + "
        "0.70 × 4) / 2.53 = 4.3755. With positive weights the result lies between the user's "
        "lowest and highest rating, and so is always on the scale."
    ),
    mistakes=[
        Mistake(
            "negative weights on raw ratings",
            "You let negative similarities in. Times a raw rating, they take stars away, "
            "and can push "
            "the result off the scale. Leave them out.",
            {"similarities > 0": "similarities.notna()"},
        ),
        Mistake(
            "negative weights, signed total",
            "You let negative similarities in, in the numerator and in the denominator. Keep "
            "only the items "
            "whose similarity is above 0.",
            {"similarities > 0": "similarities.notna()", ".abs()": ""},
        ),
        Mistake(
            "unrated items counted below",
            "In the denominator you include the weights of items that the user has "
            "not rated, which "
            "counts each as a rating of 0.",
            {" & ratings.notna()": ""},
        ),
        _shared.NO_DENOMINATOR,
        _shared.COUNT_AS_DENOMINATOR,
        Mistake(
            "weights ignored",
            "That is the plain average of the ratings. A more similar item should count for more.",
            {"top / bottom": "ratings[weights.index].mean()"},
        ),
        Mistake(
            "0 for no prediction",
            "With nothing to average you return 0, which reads as a prediction of no stars. "
            "Return NaN.",
            {"np.nan": "0.0"},
        ),
        Mistake(
            "0 taken for no prediction",
            "You return NaN when the numerator is 0, but ratings of 0 rightly predict 0. "
            "Test whether there are any weights.",
            {"weights.empty": "(weights * ratings).sum() == 0"},
        ),
        *common_mistakes.taken_for_blanks("ratings"),
        common_mistakes.half_stars_lost("ratings"),
        Mistake(
            "emptiness tested too early",
            "You check that some similarity is positive, but the user may have rated none of "
            "those items. Choose the items by both conditions, and then test whether any are "
            "left.",
            {
                "weights.empty": "not (similarities > 0).any()",
                "top / bottom": "float(top) / float(bottom)",
            },
        ),
    ],
)
