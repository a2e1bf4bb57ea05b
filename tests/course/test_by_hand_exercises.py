"""By-hand exercises accept careful working, and name the mistake behind each wrong number."""

import math

import pytest

from cflesson.checking.by_hand import HandExercise
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
BY_HAND = [exercise for exercise in COURSE.exercises.values() if isinstance(exercise, HandExercise)]
EDITIONS = range(1, 9)
each_exercise = pytest.mark.parametrize("exercise", BY_HAND, ids=lambda exercise: exercise.id)


def calculate(arithmetic):
    """What a calculator makes of a line of working."""
    python = arithmetic.translate(str.maketrans({"×": "*", "−": "-", "²": "**2", "√": "sqrt"}))
    return eval(python, {"sqrt": math.sqrt})


def test_every_lesson_has_one():
    assert all(set(lesson.exercises) & set(BY_HAND) for lesson in COURSE.lessons)


@each_exercise
def test_the_solution_passes_and_the_stub_is_not_attempted(exercise, verdict_on):
    assert verdict_on(exercise, exercise.solution_text(COURSE.edition)).status == "correct"
    assert verdict_on(exercise, exercise.stub(COURSE.edition)).status == "not_attempted"


@each_exercise
def test_the_written_arithmetic_gives_the_answer(exercise):
    for problem in map(exercise.problem, EDITIONS):
        for step in problem.steps:
            assert calculate(step.arithmetic) == pytest.approx(
                problem.answers[step.label], abs=3e-3
            )


@each_exercise
def test_each_mistake_gets_its_own_diagnosis(exercise, verdict_on):
    problem = exercise.problem(COURSE.edition)
    for step in problem.steps:
        slips = step.slips(problem.answers)
        assert slips
        for mistake, value in slips.items():
            given = problem.answers | {step.label: round(float(value), 2)}
            verdict = verdict_on(exercise, f"{exercise.id} = {given}")
            assert verdict.status == "incorrect"
            assert verdict.message.startswith(f"{step.label}: ")
            assert mistake.diagnosis in verdict.message
            assert set(verdict.mistakes) <= {mistake.name, *(each.name for each, _ in step.rarer)}


def test_an_answer_with_the_first_release_s_keys_is_still_right(verdict_on):
    exercise = COURSE.exercises["item_based_by_hand"]
    today = exercise.solution_text(COURSE.edition)
    released = today.replace("numerator", "top line").replace("denominator", "bottom line")
    assert released != today
    assert verdict_on(exercise, released).status == "correct"
