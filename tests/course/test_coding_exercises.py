"""Every coding exercise is fair to right answers, and names each of its known mistakes."""

from pathlib import Path

import pytest

from cflesson.checking.exercise import CodingExercise
from cflesson.checking.find_the_bug import BugExercise
from cflesson.checking.judge.case_set import get_case_set
from cflesson.checking.values import to_pandas
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
CODING = [
    exercise for exercise in COURSE.exercises.values() if isinstance(exercise, CodingExercise)
]
STYLES = sorted(Path(__file__).with_name("styles").glob("*.py"))
OTHER_STYLES = [
    (exercise, style)
    for style in STYLES
    for exercise in CODING
    if f"def {exercise.id}(" in style.read_text(encoding="utf-8")
]
MISTAKES = [
    (exercise, mistake)
    for exercise in CODING
    if not isinstance(exercise, BugExercise)  # Its mistakes are those of its original.
    for mistake in exercise.mistakes
]
each_exercise = pytest.mark.parametrize("exercise", CODING, ids=lambda exercise: exercise.id)


@each_exercise
def test_the_solution_passes(exercise, verdict_on):
    verdict = verdict_on(exercise, exercise.source)
    assert (verdict.status, verdict.points) == ("correct", exercise.points), verdict


@each_exercise
def test_the_stub_is_not_attempted(exercise, verdict_on):
    verdict = verdict_on(exercise, exercise.stub(1))
    assert (verdict.status, verdict.points) == ("not_attempted", 0)


@pytest.mark.parametrize(
    ("exercise", "style"), OTHER_STYLES, ids=[f"{e.id}: {path.stem}" for e, path in OTHER_STYLES]
)
def test_other_styles_pass_whatever_the_seed(exercise, style, verdict_on):
    source = style.read_text(encoding="utf-8")
    for seed in range(1, 4):
        verdict = verdict_on(exercise, source, seed)
        assert verdict.status == "correct", verdict


@pytest.mark.parametrize(
    ("exercise", "mistake"), MISTAKES, ids=[f"{e.id}: {m.name}" for e, m in MISTAKES]
)
def test_each_mistake_fails_with_its_own_diagnosis(exercise, mistake, verdict_on):
    verdict = verdict_on(exercise, exercise.source_with(mistake))
    assert verdict.points == 0
    assert verdict.mistakes == (mistake.name,), verdict
    assert mistake.diagnosis in repr(verdict)


@pytest.mark.parametrize("exercise", [e for e in CODING if e.rule], ids=lambda e: e.id)
def test_a_rule_accepts_the_solution(exercise):
    for sitting in (get_case_set(exercise, seed) for seed in range(5)):
        for case, expected in zip(sitting.cases, sitting.expected, strict=True):
            assert exercise.rule(to_pandas(expected), case) is True


@each_exercise
def test_no_constant_passes(exercise, verdict_on):
    for constant in ["0", "1", "np.nan", "[]", "pd.Series()", "'warm'"]:
        source = f"def {exercise.id}(*arguments):\n    return {constant}"
        assert verdict_on(exercise, source).status == "incorrect"


@pytest.mark.parametrize("exercise", COURSE.exercises.values(), ids=lambda exercise: exercise.id)
def test_there_are_two_or_three_hints(exercise):
    assert 2 <= len(exercise.hints) <= 3
