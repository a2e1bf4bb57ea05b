"""Every small mechanical change to a solution is rejected, or is listed here as equivalent."""

import pytest

from cflesson.authoring.mutants import surviving_mutants
from cflesson.checking.exercise import CodingExercise
from cflesson.checking.find_the_bug import BugExercise, CounterexampleExercise
from cflesson.course.catalogue import installed_course

OPEN_KINDS = (BugExercise, CounterexampleExercise)
COURSE = installed_course()
CODING = [
    exercise for exercise in COURSE.exercises.values() if isinstance(exercise, CodingExercise)
]

# (exercise, a line of the mutant): why no input can tell it from the solution.
EQUIVALENT = {
    (
        "weighted_average",
        "top = sum((weight * value for weight, value in zip(weights, values, strict=False)))",
    ): "the two lists have the same length",
    ("item_based", "bottom = weights.sum()"): "every weight is positive",
    (
        "item_based",
        "weights = similarities[(similarities >= 0) & ratings.notna()]",
    ): "a weight of 0 adds nothing, and with no other weight 0 / 0 is NaN",
    (
        "predict_films",
        "weights = shrunk[user][matrix[item].notna() & (shrunk[user] >= 0.11)]",
    ): "no similarity is exactly 0.11",
    ("rmse", "errors = predicted - actual"): "the mean skips NaN anyway",
}


# Many predictors are good enough for a capstone, and many inputs show a mistake, so many mutants of
# those are right. Code with a bug has the cases of its original.
@pytest.mark.parametrize(
    "exercise",
    [e for e in CODING if not isinstance(e, OPEN_KINDS) and not e.id.endswith("_predictor")],
    ids=lambda exercise: exercise.id,
)
def test_only_equivalent_mutants_survive(exercise):
    equivalent = {line for name, line in EQUIVALENT if name == exercise.id}
    assert set(surviving_mutants(exercise)) == equivalent | set(exercise.equivalent)
