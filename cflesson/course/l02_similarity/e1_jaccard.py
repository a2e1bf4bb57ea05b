"""Coding exercise: Jaccard similarity."""

from collections.abc import Iterator

import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes
from cflesson.course.edge_cases import (
    Edges,
    Row,
)
from cflesson.course.l02_similarity import _shared


def jaccard(a: pd.Series, b: pd.Series) -> float:
    """Of the items that either person rated, the fraction that both did."""
    both = (a.notna() & b.notna()).sum()
    either = (a.notna() | b.notna()).sum()
    return float(both / either)


def edges(a: Row, b: Row) -> Edges:
    return {"they have rated just the same items": a.keys() == b.keys()}


def cases(random: Random) -> Iterator[Case]:
    return _shared.cases(random, edges)


exercise = CodingExercise(
    solution=jaccard,
    title="Jaccard",
    section="Who rated the same things",
    prompt=(
        f"{_shared.SAME_ITEMS} Return the number of items that both rated, divided by the number "
        "that at least one of them rated. Each has rated something, and they may have nothing in "
        "common."
    ),
    example="jaccard(carla, alice)",
    cases=cases,
    hints=[
        "The stars play no part. Turn each person into True and False: rated, or not.",
        "`&` is True where both are, `|` where either is, and a sum counts the Trues.",
    ],
    why=(
        "pandas lines two Series up by label before combining them, so their order does not "
        "matter. Carla and Alice share 2 garments of the 4 that either tried: 2 / 4 = 0.5."
    ),
    mistakes=[
        Mistake(
            "blanks counted as rated",
            "You count every item as rated. A blank has a label too, so drop the blanks first.",
            {"both / either": "1"},
        ),
        Mistake(
            "shared items counted twice",
            "In the denominator you add the two people's counts, so a shared item "
            "is counted twice.",
            {"(a.notna() | b.notna()).sum()": "a.count() + b.count()"},
        ),
        Mistake(
            "divided by all items",
            "You divide by all the items. One that neither person rated says nothing about them.",
            {"(a.notna() | b.notna()).sum()": "len(a)"},
        ),
        Mistake(
            "distance for similarity",
            "That is the distance, 1 minus the similarity. People who are alike should score high.",
            {"both / either": "1 - both / either"},
        ),
        Mistake(
            "stars for items",
            "You compare the sets of stars that they gave. Compare the items that they rated.",
            {
                "(a.notna() & b.notna()).sum()": "len(set(a.dropna()) & set(b.dropna()))",
                "(a.notna() | b.notna()).sum()": "len(set(a.dropna()) | set(b.dropna()))",
            },
            tip="`set(series)` holds the values; the items are in `.index`.",
        ),
        _shared.by_position("    both ="),
        *common_mistakes.taken_for_blanks("a", "b"),
    ],
)
