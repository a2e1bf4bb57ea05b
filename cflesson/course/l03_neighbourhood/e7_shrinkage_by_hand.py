"""By-hand exercise: shrinkage that changes the nearest neighbour."""

import pandas as pd

from cflesson.checking.by_hand import HandExercise, Problem, Step, pencil_mistake
from cflesson.checking.exercise import Random
from cflesson.course import tables
from cflesson.course.l03_neighbourhood import e4_shrink
from cflesson.display import number

N_FOR_SPARE = pencil_mistake(
    "n for n − 1",
    "That is what n gives in place of n − 1. The formula has n − 1 in both the "
    "numerator and the denominator.",
)
NOT_SHRUNK = pencil_mistake(
    "not shrunk", "That is the similarity before shrinking. Multiply it by (n − 1) / (n − 1 + λ)."
)


def generate(random: Random) -> Problem:
    people = tables.some(random, tables.PEOPLE, 2)
    similarities = pd.Series([random.randint(80, 93) / 100, random.randint(45, 70) / 100], people)
    counts = pd.Series([random.randint(3, 5), random.randint(15, 41)], people)
    shrinkage = int(random.choice([3, 4, 5, 6]))

    def step(name: str, *, few_shared: bool) -> Step:
        n, spare = counts[name], counts[name] - 1
        return Step(
            f"shrunk similarity of {name}",
            e4_shrink.exercise,
            lambda shrink, _: shrink(similarities, counts, shrinkage)[name],
            f"{number(similarities[name])} × {spare} / ({spare} + {shrinkage})",
            ["factor alone", "factor upside down"],
            # With many shared ratings, n and n − 1 give nearly the same result.
            also={N_FOR_SPARE: similarities[name] * n / (n + shrinkage)} if few_shared else {},
            slack=0.0005,
            rarer=[
                (NOT_SHRUNK, similarities[name]),
                *(
                    (N_FOR_SPARE, similarities[name] * top / (bottom + shrinkage))
                    for top, bottom in [(n, n), (n, spare), (spare, n)]
                ),
            ],
        )

    text = (
        f"{people[0]} looks the better neighbour, but on very little evidence. Shrink both "
        f"similarities with λ = {shrinkage}, and see who comes out ahead."
    )
    steps = [step(people[0], few_shared=True), step(people[1], few_shared=False)]
    return Problem(
        text, pd.DataFrame({"similarity": similarities, "shared ratings": counts}), steps
    )


exercise = HandExercise(
    name="shrinkage_by_hand",
    title="Shrinkage by hand",
    section="Shrinkage",
    generate=generate,
    hints=[
        "Each similarity is multiplied by a fraction that depends only on its n and on λ.",
        "The fraction has n − 1 in its numerator, and is a half when n − 1 equals λ.",
    ],
    why=(
        "Shrinkage takes most of a similarity that rests on a handful of ratings, and little of "
        "one that rests on dozens. That is how it changes the order of the neighbours."
    ),
)
