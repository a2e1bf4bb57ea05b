"""By-hand exercise: the user-based formula."""

import numpy as np
import pandas as pd

from cflesson.checking.by_hand import HandExercise, Numbers, Problem, Step, pencil_mistake
from cflesson.checking.exercise import Random
from cflesson.course import tables
from cflesson.course.l04_prediction import _shared, e2_user_based
from cflesson.display import arithmetic, number

RAW_RATINGS = pencil_mistake(
    "neighbours not centred",
    "That is the sum of similarity × rating. Take each neighbour’s own mean off their rating "
    "first.",
)
NO_WEIGHTS = pencil_mistake(
    "weights ignored",
    "That is the sum of the deviations. Multiply each by its neighbour’s similarity first.",
)
BACKWARDS = pencil_mistake(
    "subtracted backwards",
    "The size is right and the sign is wrong. A deviation is the rating minus the mean.",
)
WHOLE_FRACTION = pencil_mistake(
    "fraction for numerator", "That is the whole fraction. Give its numerator, before dividing."
)
COUNT = pencil_mistake(
    "k for the denominator",
    "That is the number of neighbours. The denominator adds the sizes of their similarities.",
)
ABS_OF_SUM = pencil_mistake(
    "abs of the sum",
    "That is the absolute value of the sum, in which the similarities have partly cancelled. Take "
    "the absolute value of each one, and then add.",
)
SUBTRACTED = pencil_mistake(
    "fraction subtracted",
    "That is your mean minus the fraction. Add the fraction, with its own sign.",
)


def generate(random: Random) -> Problem:
    while True:
        given = mean, similarities, ratings, means = _shared.neighbours(random, 3, 1)
        if 1 <= e2_user_based.user_based(*given) <= 5:
            break
    weights, deviations = np.array(similarities), np.subtract(ratings, means)
    top, bottom = weights @ deviations, np.abs(weights).sum()
    formula = e2_user_based.exercise
    dropped = formula.mistake("negatives dropped")
    steps = [
        Step(
            "numerator",
            formula,
            lambda *_: top,
            arithmetic.products(weights, deviations),
            also={
                dropped: weights.clip(0) @ deviations,
                _shared.ABS_IN_NUMERATOR: np.abs(weights) @ deviations,
                RAW_RATINGS: weights @ ratings,
                formula.mistake("user's mean taken from neighbours"): weights
                @ np.subtract(ratings, mean),
            },
            rarer=[
                (NO_WEIGHTS, deviations.sum()),
                (BACKWARDS, -top),
                (WHOLE_FRACTION, top / bottom),
            ],
        ),
        Step(
            "denominator",
            formula,
            lambda *_: bottom,
            arithmetic.total(np.abs(weights)),
            also={
                dropped: weights.clip(0).sum(),
                _shared.NO_ABS: weights.sum(),
                COUNT: len(weights),
            },
            rarer=[(ABS_OF_SUM, -weights.sum())] if weights.sum() < 0 else [],
        ),
        Step(
            "prediction",
            formula,
            lambda user_based, lines: user_based(mean, *_as_one(lines)),
            f"{number(mean)} + {arithmetic.term(top)} / {number(bottom)}",
            ["mean not added back", "mean in the numerator", "no denominator"],
            rarer=[(SUBTRACTED, mean - top / bottom)],
        ),
    ]
    table = pd.DataFrame(
        {"similarity": similarities, "rating": ratings, "mean": means},
        tables.some(random, tables.PEOPLE, 3),
    )
    text = (
        f"Your mean rating is {number(mean)}, and these are your neighbours for "
        f"{random.choice(tables.FILMS)}. Find the numerator and the denominator of the fraction in "
        "the user-based formula, and then your predicted rating."
    )
    return Problem(text, table, steps)


def _as_one(lines: Numbers) -> tuple[list[float], list[float], list[float]]:
    """One neighbour who would give this numerator and denominator."""
    top, bottom = lines["numerator"], np.float64(lines["denominator"])
    return [abs(bottom)], [top / bottom], [0]


exercise = HandExercise(
    name="user_based_by_hand",
    title="The user-based formula by hand",
    section="The user-based formula",
    generate=generate,
    points=2,
    hints=[
        "Add a column to the table: each neighbour's rating minus that neighbour's mean.",
        "Signs count in the numerator. In the denominator only sizes do.",
    ],
    why=(
        "The fraction is the neighbours' average opinion, in stars above or below normal, with "
        "the opposite's opinion reversed. Adding your own mean turns it into a rating of yours."
    ),
)
