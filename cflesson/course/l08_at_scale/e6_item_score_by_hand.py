"""By-hand exercise: an item's score from a table of likes."""

import math

import pandas as pd

from cflesson.checking.by_hand import HandExercise, Problem, Step, pencil_mistake
from cflesson.checking.exercise import Random
from cflesson.course import tables
from cflesson.course.l08_at_scale import e1_predict_from_items
from cflesson.display import arithmetic

NO_ROOT = pencil_mistake(
    "no square root", "That divides by the product of the two counts. Take its square root first."
)
COUNT = pencil_mistake(
    "no lengths",
    "That is the number of people who like both. Divide it by the square root of the product of "
    "the two films’ counts.",
)
JACCARD = pencil_mistake(
    "Jaccard for cosine",
    "That divides by the number of people who like either film, which is Jaccard’s similarity. "
    "Divide by the square root of the product of the two counts.",
)
ONE_COUNT = pencil_mistake(
    "one length only", "That divides by one film’s count. The cosine uses the counts of both."
)
AVERAGED = pencil_mistake(
    "mean for sum",
    "That is the mean of the two cosines. Add them, so that two reasons count for more than one.",
)
LARGEST = pencil_mistake(
    "one neighbour only", "That is the larger cosine alone. Each liked film adds its own."
)


def generate(random: Random) -> Problem:
    target, *liked = films = tables.some(random, tables.FILMS, 3)
    while True:
        likes = (random.rand(7, 3) < 0.6).astype(int)
        if (likes.T @ likes).all() and likes.any(axis=1).all():
            break
    table = pd.DataFrame(likes, tables.some(random, tables.PEOPLE, 7), films)
    formula, counts = e1_predict_from_items.exercise, table.sum()

    def cosine(film: str) -> Step:
        both, one, other = int(table[film] @ table[target]), counts[film], counts[target]
        return Step(
            f"cosine of {film} and {target}",
            formula,
            lambda *_: both / math.sqrt(one * other),
            f"{both} / √({one} × {other})",
            also={NO_ROOT: both / (one * other), JACCARD: both / (one + other - both), COUNT: both},
            rarer=[(ONE_COUNT, both / one), (ONE_COUNT, both / other)],
            slack=0.0005,
        )

    steps = [cosine(film) for film in liked]
    values = [step.value({}) for step in steps]
    score = Step(
        f"score of {target}",
        formula,
        lambda _, earlier: sum(earlier[step.label] for step in steps),
        arithmetic.total(values),
        also={AVERAGED: sum(values) / 2},
        rarer=[(LARGEST, max(values))],
        slack=0.0005,
    )
    text = (
        f"A 1 is a like. A visitor, who is not in the table, likes {liked[0]} and {liked[1]}. Find "
        f"the cosine of each with {target}, and then the visitor’s score for {target}."
    )
    return Problem(text, table, [*steps, score])


exercise = HandExercise(
    name="item_score_by_hand",
    title="An item’s score by hand",
    section="A table made in advance",
    generate=generate,
    hints=[
        "For each pair of films, count the likes of each, and the people who like both.",
        "The score is the sum of the cosines with the films that the visitor likes.",
    ],
    why=(
        "The cosines do not depend on the visitor, so they can be calculated in advance. Only the "
        "addition has to wait until the visitor arrives."
    ),
)
