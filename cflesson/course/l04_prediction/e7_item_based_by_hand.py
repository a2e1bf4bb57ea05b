"""By-hand exercise: the item-based formula."""

import numpy as np
import pandas as pd

from cflesson.checking.by_hand import HandExercise, Problem, Step, pencil_mistake
from cflesson.checking.exercise import Random
from cflesson.course import tables
from cflesson.course.l04_prediction import e3_item_based
from cflesson.display import arithmetic, number

NEGATIVE = pencil_mistake(
    "negative weights on raw ratings",
    "That includes the film with a negative similarity. A negative weight on a raw rating would "
    "take stars away, so leave that film out of both lines.",
)
EVERY_FILM = pencil_mistake(
    "every film counted below",
    "That includes all five films. Leave out the one that you have not rated, and the one with a "
    "negative similarity.",
)
COUNT = pencil_mistake(
    "k for the denominator",
    "That is the number of films that can be used. The denominator adds their similarities.",
)


def generate(random: Random) -> Problem:
    target, *films = tables.some(random, tables.FILMS, 6)
    similarities = pd.Series(tables.weights(random, 5, negative=1), films)
    ratings = pd.Series(tables.stars(random, 5), films)
    ratings[random.choice(similarities.index[similarities > 0])] = np.nan
    used = similarities[(similarities > 0) & ratings.notna()]
    top, formula = (used * ratings).sum(), e3_item_based.exercise
    rated = similarities[ratings.notna()]
    steps = [
        Step(
            "numerator",
            formula,
            lambda *_: top,
            arithmetic.products(used, ratings[used.index]),
            also={NEGATIVE: (similarities * ratings).sum()},
            rarer=[(NEGATIVE, (similarities.abs() * ratings).sum())],
        ),
        Step(
            "denominator",
            formula,
            lambda *_: used.sum(),
            arithmetic.total(used),
            also={
                NEGATIVE: rated.abs().sum(),
                formula.mistake("unrated items counted below"): similarities.clip(0).sum(),
                COUNT: len(used),
            },
            rarer=[
                (NEGATIVE, rated.sum()),
                (EVERY_FILM, similarities.sum()),
                (EVERY_FILM, similarities.abs().sum()),
            ],
        ),
        Step(
            "prediction",
            formula,
            lambda _, lines: np.divide(lines["numerator"], lines["denominator"]),
            f"{number(top)} / {number(used.sum())}",
            also={formula.mistake("weights ignored"): ratings[used.index].mean()},
        ),
    ]
    text = (
        f"Predict your rating of {target} with the item-based formula, leaving out any film that "
        "the formula cannot use. Give the fraction's numerator, its denominator, and the result."
    )
    table = pd.DataFrame({f"similarity to {target}": similarities, "your rating": ratings})
    return Problem(text, table, steps)


exercise = HandExercise(
    name="item_based_by_hand",
    title="The item-based formula by hand",
    section="The item-based formula",
    generate=generate,
    hints=[
        "Two of the five films cannot be used, for two different reasons.",
        "A film that is left out of the numerator is left out of the denominator too.",
    ],
    why=(
        "An unrated film has nothing to contribute, and a negative weight on a raw rating would "
        "take stars away. What remains is a weighted average of your own ratings."
    ),
)
