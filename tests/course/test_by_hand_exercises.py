"""By-hand exercises accept careful working, and name the mistake behind each wrong number."""

import math
import re

import pytest

from cflesson.checking.by_hand import HandExercise
from cflesson.course.catalogue import edition, exercises, lessons

BY_HAND = [exercise for exercise in exercises().values() if isinstance(exercise, HandExercise)]
EDITIONS = range(1, 9)
each_exercise = pytest.mark.parametrize("exercise", BY_HAND, ids=lambda exercise: exercise.id)


def calculate(arithmetic):
    """What a calculator makes of a line of working."""
    python = arithmetic.translate(str.maketrans({"×": "*", "−": "-", "²": "**2", "√": "sqrt"}))
    return eval(python, {"sqrt": math.sqrt})


def statuses(problem, given):
    return {mark.status for mark in problem.mark(given)}


def test_every_lesson_has_one():
    assert all(set(lesson.exercises) & set(BY_HAND) for lesson in lessons())


@each_exercise
def test_the_solution_passes_and_the_stub_is_not_attempted(exercise, verdict_on):
    assert verdict_on(exercise, exercise.source(edition())).status == "correct"
    assert verdict_on(exercise, exercise.stub(edition())).status == "not_attempted"


@each_exercise
def test_the_written_arithmetic_gives_the_answer(exercise):
    for problem in map(exercise.problem, EDITIONS):
        for step in problem.steps:
            assert calculate(step.arithmetic) == pytest.approx(
                problem.answers[step.label], abs=3e-3
            )


@each_exercise
def test_rounding_and_cutting_short_are_both_right(exercise):
    def to_two_places(text):
        return re.sub(r"\d+\.\d{3}", lambda match: f"{float(match[0]):.2f}", text)

    for problem in map(exercise.problem, EDITIONS):
        exact = problem.answers.items()
        cut = {label: math.trunc(round(value * 100, 6)) / 100 for label, value in exact}
        commas = {label: f"{value:.2f}".replace(".", ",") for label, value in exact}
        rough = {s.label: round(calculate(to_two_places(s.arithmetic)), 2) for s in problem.steps}
        for given in cut, commas, rough:
            assert statuses(problem, given) == {"correct"}, given


@each_exercise
def test_three_hundredths_out_is_wrong(exercise):
    problem = exercise.problem(edition())
    for label, value in problem.answers.items():
        assert "incorrect" in statuses(problem, problem.answers | {label: value + 0.03})


@each_exercise
def test_each_mistake_gets_its_own_diagnosis(exercise, verdict_on):
    problem = exercise.problem(edition())
    for step in problem.steps:
        slips = step.slips(problem.answers)
        assert slips
        for mistake, value in slips.items():
            given = problem.answers | {step.label: round(float(value), 2)}
            verdict = verdict_on(exercise, f"{exercise.id} = {given}")
            assert verdict.status == "incorrect"
            assert verdict.message == f"{step.label}: {mistake.diagnosis}"
