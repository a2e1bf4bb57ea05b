"""By-hand exercise: coverage and RMSE."""

import pandas as pd

from cflesson.checking.by_hand import HandExercise, Problem, Step, pencil_mistake
from cflesson.checking.exercise import Random
from cflesson.course.l06_evaluation import e2_rmse, e3_coverage
from cflesson.course.l06_evaluation._shared import predictions
from cflesson.display import arithmetic

SQUARES = pencil_mistake(
    "sum of squares",
    "That is the sum of the squared errors. Divide it by how many there are, and take the square "
    "root.",
)


def generate(random: Random) -> Problem:
    actual, predicted = predictions(random, random.randint(5, 7), random.randint(1, 3))
    errors = (predicted - actual).dropna()
    steps = [
        Step(
            "coverage",
            e3_coverage.exercise,
            lambda coverage, _: coverage(predicted),
            f"{len(errors)} / {len(actual)}",
            ["misses for answers", "count for fraction"],
        ),
        Step(
            "RMSE",
            e2_rmse.exercise,
            lambda rmse, _: rmse(actual, predicted),
            f"√(({arithmetic.squares(errors)}) / {len(errors)})",
            [
                "MSE for RMSE",
                "MAE for RMSE",
                "averaged before squaring",
                "sum for mean",
                "divided after the root",
                "blanks scored as 0",
                "blanks scored as perfect",
            ],
            gap=0.036,
            rarer=[(SQUARES, (errors**2).sum())],
        ),
    ]
    text = (
        "A model was asked for these held-out ratings, and did not always have an answer. Find "
        "its coverage, as a fraction, and its RMSE on the ones that it answered."
    )
    return Problem(text, pd.DataFrame({"actual": actual, "predicted": predicted}), steps)


exercise = HandExercise(
    name="error_by_hand",
    title="Scoring by hand",
    section="Measuring error",
    generate=generate,
    hints=[
        "A row with no prediction counts against the coverage, and plays no part in the RMSE.",
        "Write down each error and its square. The root comes last.",
    ],
    why="The two numbers belong together: a model can always lower its RMSE by answering less.",
)
