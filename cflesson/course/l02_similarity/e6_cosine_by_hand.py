"""By-hand exercise: Jaccard and cosine similarity."""

import pandas as pd

from cflesson.checking.by_hand import HandExercise, Problem, Step, pencil_mistake
from cflesson.checking.exercise import Random
from cflesson.course import tables
from cflesson.course.l02_similarity import _shared, e1_jaccard, e2_cosine
from cflesson.display import arithmetic

ONE_PERSON = pencil_mistake(
    "divided by one person’s items",
    "That is the shared films over those that one of the two rated. Divide by the films that "
    "either of them rated.",
)
SHARED_COUNT = pencil_mistake(
    "count for fraction",
    "That is the number of shared films. Divide it by the number that either of them rated.",
)


def generate(random: Random) -> Problem:
    a, b = _shared.pair(random, random.randint(2, 4), 1, random.randint(1, 3))
    table = pd.DataFrame([a, b], index=tables.some(random, tables.PEOPLE, 2))
    shared = a.notna() & b.notna()
    steps = [
        Step(
            "Jaccard",
            e1_jaccard.exercise,
            lambda jaccard, _: jaccard(a, b),
            f"{shared.sum()} / {(a.notna() | b.notna()).sum()}",
            ["shared items counted twice", "divided by all items", "distance for similarity"],
            rarer=[
                (SHARED_COUNT, shared.sum()),
                *((ONE_PERSON, shared.sum() / row.count()) for row in (a, b)),
            ],
        ),
        Step(
            "cosine",
            e2_cosine.exercise,
            lambda cosine, _: cosine(a, b),
            arithmetic.cosine(a[shared], b[shared], a.dropna(), b.dropna()),
            ["lengths over shared items", "no square root", "no lengths", "lengths added"],
            slack=0.0005,
            gap=0.036,
        ),
    ]
    text = (
        "Find the Jaccard similarity and the plain cosine of {} and {}. Each length in the cosine "
        "runs over everything that person rated."
    )
    return Problem(text.format(*table.index), table, steps)


exercise = HandExercise(
    name="cosine_by_hand",
    title="Jaccard and cosine by hand",
    section="The angle between two people",
    generate=generate,
    hints=[
        "For Jaccard, count columns: those with two ratings, and those with at least one.",
        "For the cosine, only columns with two ratings reach the numerator, but every rating "
        "reaches a length.",
    ],
    why="Both measures reward overlap. Neither can go below 0, whatever the two people think.",
)
