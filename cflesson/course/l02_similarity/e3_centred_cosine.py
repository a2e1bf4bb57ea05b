"""Coding exercise: cosine similarity of mean-centred ratings."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes
from cflesson.course.edge_cases import (
    Edges,
    Row,
)
from cflesson.course.l02_similarity import _shared


def centred_cosine(a: pd.Series, b: pd.Series) -> float:
    """The cosine of two people's ratings, once each has their own overall mean taken off."""
    x, y = a - a.mean(), b - b.mean()
    lengths = np.sqrt((x**2).sum()) * np.sqrt((y**2).sum())
    if lengths == 0:
        return np.nan
    return float((x * y).sum() / lengths)


_CONSTANT = "someone gives everything the same rating"


def edges(a: Row, b: Row) -> Edges | None:
    shared = len(a.keys() & b.keys())
    constant = _shared.is_constant(a.values()) or _shared.is_constant(b.values())
    if constant and not shared:  # Both 0 and NaN are fair readings of the prompt.
        return None
    return {_CONSTANT: constant, "they share only one item": shared == 1}


def cases(random: Random) -> Iterator[Case]:
    yield from _shared.cases(random, edges)
    yield from _shared.both_ways([5, 2, 3], [4, 4, np.nan], _CONSTANT)
    flat = _shared.rows([5, 5, 2, np.nan], [4, 4, np.nan, 1])
    yield Case(*flat, when="each gives every shared item the same rating")
    yield from _shared.centred_edges()


exercise = CodingExercise(
    solution=centred_cosine,
    title="Centred cosine",
    section="Take off the mean first",
    prompt=(
        f"{_shared.SAME_ITEMS} Take off each person's mean, over everything that they rated, and "
        "return the cosine of what is left. As before, each length runs over all of that person's "
        "ratings, and nothing in common gives 0. Someone who gives everything the same rating has "
        "a length of 0: return `np.nan` then."
    ),
    example="centred_cosine(carla, alice)",
    cases=cases,
    may_use=("cosine",),
    hints=[
        "Centre each person before you do anything about the blanks.",
        "After that it is the last exercise again, with a look at the lengths before you divide.",
    ],
    why=(
        "Carla centres to 0, −1, 1 and Alice to 0.67, −0.33, −0.33. Only the first two are shared, "
        "so the numerator is 0.33; the lengths are 1.41 and 0.82; and the result is "
        "0.29. Ratings that "
        "are not shared make only the denominator larger, which pulls thin evidence towards 0."
    ),
    mistakes=[
        Mistake(
            "not centred",
            "That is the plain cosine. Take each person's mean off their ratings first.",
            {"a - a.mean(), b - b.mean()": "a, b"},
        ),
        Mistake(
            "centred after filling",
            "You fill the blanks with 0 before centring, so they lower the mean and turn into "
            "dislikes. Centre first.",
            {"    x, y =": "    a, b = a.fillna(0), b.fillna(0)\n    x, y ="},
        ),
        Mistake(
            "Pearson instead",
            "You drop the unshared items first, which gives Pearson's correlation. Here the means "
            "and the lengths run over everything each person rated.",
            {"    x, y =": "    a, b = a + 0 * b, b + 0 * a\n    x, y ="},
        ),
        Mistake(
            "lengths over shared items",
            "Your lengths run over the shared items only. Each should "
            "run over everything that person rated.",
            {"    lengths =": "    x, y = x + 0 * y, y + 0 * x\n    lengths ="},
        ),
        _shared.NO_SQUARE_ROOT,
        Mistake(
            "0 for a constant rater",
            'You return 0 for someone whose ratings are all the same. 0 would mean "unrelated"; '
            'the truth is "no way to tell", which is NaN.',
            {"np.nan": "0.0"},
        ),
        _shared.CRASH_ON_CONSTANT_RATER,
        _shared.by_position("    x, y ="),
        Mistake(
            "lengths not centred",
            "Your numerator is centred, but your lengths come from the raw ratings. Use "
            "the deviations in both.",
            {"(x**2)": "(a**2)", "(y**2)": "(b**2)"},
        ),
        Mistake(
            "top not centred",
            "Your lengths use the centred ratings, but the dot product in the numerator "
            "uses the raw ones. Use the centred ratings in both.",
            {"(x * y)": "(a * b)"},
        ),
        *common_mistakes.taken_for_blanks("a", "b"),
        common_mistakes.half_stars_lost("a", "b"),
    ],
)
