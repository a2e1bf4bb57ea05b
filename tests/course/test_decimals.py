"""One rule for decimals, held on many problems of every by-hand exercise and number question."""

import ast
import math
import operator
import random
import re

import pytest

from cflesson.checking.by_hand import HandExercise
from cflesson.checking.questions import NumberQuestion
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
QUESTIONS = [question for lesson in COURSE.lessons for question in lesson.questions]
SOURCES = [
    source
    for source in [*COURSE.exercises.values(), *QUESTIONS]
    if isinstance(source, HandExercise | NumberQuestion)
]
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


@pytest.fixture(params=SOURCES, ids=lambda source: source.id)
def problems(request):
    return [request.param.problem(number) for number in range(12)]


def rounded(value, places=2):
    return math.copysign(math.floor(round(abs(value) * 10**places, 6) + 0.5), value) / 10**places


def cut(value, places=2):
    return math.trunc(round(value * 10**places, 6)) / 10**places


def with_a_pencil(arithmetic):
    """A line of working, with every result along the way rounded to three decimals."""

    def value(node):
        match node:
            case ast.BinOp(left, sign, right):
                return rounded(OPERATORS[type(sign)](value(left), value(right)), 3)
            case ast.UnaryOp(operand=operand):
                return -value(operand)
            case ast.Call(args=[square]):
                return rounded(math.sqrt(value(square)), 3)
        return node.value

    bracketed = re.sub(r"√([\d.]+)", r"√(\1)", arithmetic)
    python = bracketed.translate(str.maketrans({"×": "*", "−": "-", "²": "**2", "√": "sqrt"}))
    return value(ast.parse(python, mode="eval").body)


def statuses(problem, given):
    return {mark.status for mark in problem.mark(given)}


def test_two_decimals_or_more_pass_rounded_or_cut_short_carried_forward_or_not(problems):
    chance = random.Random(0)
    for problem in problems * 3:
        given = {}
        for step in problem.steps:
            carried = {label: value for label, value in given.items() if chance.random() < 0.7}
            value = step.value(problem.answers | carried)
            given[step.label] = chance.choice([rounded, cut])(value, chance.choice([2, 2, 3, 5]))
        assert statuses(problem, given) == {"correct"}, given


def test_working_kept_to_three_decimals_passes(problems):
    for problem in problems:
        given = {step.label: rounded(with_a_pencil(step.arithmetic)) for step in problem.steps}
        assert statuses(problem, given) == {"correct"}, given


def test_any_other_second_decimal_fails(problems):
    for problem in problems:
        for label, value in problem.answers.items():
            allowed = {cut(value), rounded(value - 0.0011), rounded(value + 0.0011)}
            for other in {rounded(value + step / 100) for step in (-2, -1, 1, 2)} - allowed:
                assert "incorrect" in statuses(problem, problem.answers | {label: other})


@pytest.mark.parametrize("entry", [0, -1e308, 1e308])
def test_an_absurd_number_in_every_step_is_only_wrong(problems, entry):
    assert "incorrect" in statuses(problems[0], dict.fromkeys(problems[0].answers, entry))
