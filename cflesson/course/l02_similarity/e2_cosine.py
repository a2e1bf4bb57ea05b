"""Coding exercise: cosine similarity."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import START, Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes
from cflesson.course.edge_cases import (
    Edges,
    Row,
)
from cflesson.course.l02_similarity import _shared


def cosine(a: pd.Series, b: pd.Series) -> float:
    """The dot product of two people's ratings, over the product of their lengths."""
    dot = (a * b).sum()
    lengths = np.sqrt((a**2).sum()) * np.sqrt((b**2).sum())
    return float(dot / lengths)


def edges(a: Row, b: Row) -> Edges | None:
    if min(max(a.values()), max(b.values())) <= 0:
        return None
    return {"they share only one item": len(a.keys() & b.keys()) == 1}


def cases(random: Random) -> Iterator[Case]:
    return _shared.cases(random, edges)


exercise = CodingExercise(
    solution=cosine,
    title="Cosine",
    section="The angle between two people",
    prompt=(
        f"{_shared.SAME_ITEMS} Return their cosine:\n\n"
        r"$$\frac{\sum_i a_i\,b_i}{\sqrt{\sum_i a_i^2}\;\sqrt{\sum_i b_i^2}}$$"
        "\n\nThe numerator runs over the items that both rated, and so is 0 if there "
        "are none. Each "
        "length runs over everything that person rated. Both have given some rating above 0."
    ),
    example="cosine(carla, alice)",
    cases=cases,
    hints=[
        "Try `carla * alice` in a cell, and see what becomes of the items that one did not rate.",
        "A pandas `sum` skips NaN. You need three sums and two square roots.",
    ],
    why=(
        "A product with a blank is NaN and `sum` skips it, so the numerator covers "
        "the shared items "
        "while each length covers that person's own. For Carla and Alice it is "
        "(4 × 5 + 3 × 4) / (√50 × √57) = 0.60."
    ),
    mistakes=[
        Mistake(
            "lengths over shared items",
            "Your lengths run over the shared items only. In this measure each runs over "
            "everything that person rated.",
            {"    dot =": "    a, b = a + 0 * b, b + 0 * a\n    dot ="},
        ),
        _shared.NO_SQUARE_ROOT,
        Mistake(
            "distance for similarity",
            "That is the cosine distance, 1 minus the cosine. Alike should mean near 1.",
            {"dot / lengths": "1 - dot / lengths"},
        ),
        Mistake(
            "no lengths",
            "That is only the numerator, which grows with the number of ratings. Divide it by the "
            "two lengths.",
            {"dot / lengths": "dot"},
        ),
        Mistake(
            "lengths added",
            "You add the two lengths. Multiply them.",
            {") * np": ") + np"},
        ),
        Mistake(
            "brackets missing",
            "You divide by one length and then multiply by the other. Divide by their product.",
            {") * np": ") / np"},
            tip="`x / y * z` needs brackets: `x / (y * z)`.",
        ),
        Mistake(
            "summed before squaring",
            "Your lengths are plain totals. Square each rating, then add, then take the root.",
            {"**2).sum()": ").sum() ** 2"},
        ),
        _shared.by_position("    dot ="),
        common_mistakes.half_stars_lost("a", "b"),
        Mistake(
            "negative as blank",
            "You leave out the negative ratings. They count like any others.",
            {START: "    a, b = a.where(a > 0), b.where(b > 0)\n"},
            tip="To test for a rating, use `notna`, and not a comparison such as `> 0`.",
        ),
        Mistake(
            "sign lost",
            "You lose the sign. With negative ratings, a cosine can be negative.",
            {"float(": "abs("},
        ),
    ],
)
