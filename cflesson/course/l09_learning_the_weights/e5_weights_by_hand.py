"""By-hand exercise: the learnt weight of one film, and of a series with the same viewers."""

import pandas as pd

from cflesson.checking.by_hand import HandExercise, Problem, Step, pencil_mistake
from cflesson.checking.exercise import Random
from cflesson.course import tables
from cflesson.course.l09_learning_the_weights import e1_weights_for_item

ALONE, EACH, TOGETHER = "weight of the film alone", "weight of each film", "score from the series"
NO_PENALTY = pencil_mistake("no penalty", "That leaves out the penalty. Add λ to the denominator.")
WRONG_COUNT = pencil_mistake(
    "wrong film counted",
    "Your denominator counts the viewers of the film that is predicted. Count the viewers of the "
    "film that predicts it.",
)
NOT_SHARED = pencil_mistake(
    "weight not shared",
    "That is the weight of one film alone. The films of the series share the work, so multiply "
    "the number of viewers in the denominator by the number of films.",
)
PENALTY_REPEATED = pencil_mistake(
    "penalty multiplied too",
    "That divides the first weight equally between the films. In the denominator, multiply only "
    "the number of viewers by the number of films, and add λ once.",
)
FULL_VOTES = pencil_mistake(
    "a full vote each",
    "That gives every film the weight that one film has alone. Add up the shared weights.",
)


def generate(random: Random) -> Problem:
    film, target = tables.some(random, tables.FILMS, 2)
    both, only_film, only_target = random.randint(2, 6), random.randint(1, 3), random.randint(3)
    penalty, length = int(random.randint(1, 6)), int(random.randint(2, 5))
    rows = [[1, 1]] * both + [[1, 0]] * only_film + [[0, 1]] * only_target
    people = tables.some(random, tables.PEOPLE, len(rows))
    table = pd.DataFrame(random.permutation(rows), people, [film, target], dtype=float)
    series = table.assign(**{f"sequel {n}": table[film] for n in range(1, length)})
    viewers, formula = both + only_film, e1_weights_for_item.exercise
    alone, denominator = both / (viewers + penalty), f"({length} × {viewers} + {penalty})"
    steps = [
        Step(
            ALONE,
            formula,
            lambda weights_for_item, _: weights_for_item(table, target, penalty)[film],
            f"{both} / ({viewers} + {penalty})",
            also={NO_PENALTY: both / viewers, WRONG_COUNT: both / (both + only_target + penalty)},
        ),
        Step(
            EACH,
            formula,
            lambda weights_for_item, _: weights_for_item(series, target, penalty)[film],
            f"{both} / {denominator}",
            also={NOT_SHARED: alone, PENALTY_REPEATED: alone / length},
            rarer=[(NO_PENALTY, both / (length * viewers))],
        ),
        Step(
            TOGETHER,
            formula,
            lambda _, earlier: length * earlier[EACH],
            f"{length} × {both} / {denominator}",
            also={FULL_VOTES: length * alone},
        ),
    ]
    text = (
        f"A 1 means that the person watched the film. With a penalty of λ = {penalty}, find the "
        f"weight of {film} in predicting {target}. Then suppose that {film} becomes a series of "
        f"{length} films, all with exactly the same viewers. Find the weight of each film, and the "
        f"score of {target} for someone who has watched the whole series."
    )
    return Problem(text, table, steps)


exercise = HandExercise(
    name="weights_by_hand",
    title="Learnt weights by hand",
    section="The penalty",
    generate=generate,
    hints=[
        "Count the viewers of the film that predicts, and how many of them watched the other film.",
        "With c identical films, each weight is (viewers of both) / (c × viewers + λ).",
    ],
    why=(
        "Identical films share one weight. Their total is a little more than the weight of one "
        "film alone, because several small weights cost less penalty than one large weight."
    ),
)
