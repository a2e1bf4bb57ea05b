import pytest

from cflesson.checking.by_hand import HandExercise
from cflesson.checking.exercise import CodingExercise
from cflesson.checking.questions import NumberQuestion
from cflesson.course.catalogue import installed_course
from cflesson.workspace.review_problems import CodeQuestion, ResultQuestion, deal

COURSE = installed_course()
SOURCES = [
    each
    for lesson in COURSE.lessons
    for each in [*lesson.exercises, *lesson.questions]
    if isinstance(each, CodingExercise | HandExercise | NumberQuestion)
]


def slips(problem):
    """Each known mistake's name, with the step that it changes and the number that it gives."""
    return [
        (mistake.name, step.label, value)
        for step in problem.steps
        for mistake, value in [*step.slips(problem.answers).items(), *step.rarer]
        if abs(value - problem.answers[step.label]) >= 0.03
    ]


def names(source):
    if isinstance(source, CodingExercise):
        return [mistake.name for mistake in source.mistakes]
    return sorted({name for name, _, _ in slips(source.problem(0))})


def mistaken_answer(dealt):
    question, name = dealt.question, dealt.mistake.name
    if isinstance(question, CodeQuestion):
        return [question.exercise.source_with(dealt.mistake)]
    if isinstance(question, ResultQuestion):
        return [option for option, cause in question.mistakes.items() if cause == name]
    problem = question.problem(0)
    label, value = next(rest for each, *rest in slips(problem) if each == name)
    return [f"{number:.4f}" for number in (problem.answers | {label: value}).values()]


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.id)
def test_every_mistake_gets_a_problem_that_it_fails_and_the_right_way_passes(source):
    for name in names(source):
        dealt = deal(COURSE, source.id, name, 7)
        assert dealt.question.mark(dealt.question.solution()).status == "correct", name
        feedback = dealt.question.mark(mistaken_answer(dealt))
        assert feedback.status != "correct", name
        assert name in feedback.mistakes or isinstance(dealt.question, CodeQuestion), name
        assert dealt.section in {exercise.section for exercise in dealt.lesson.exercises}


@pytest.mark.parametrize("source", ["pearson", "pearson_by_hand", "work_out_pearson"])
def test_problems_are_fresh(source):
    dealt = [deal(COURSE, source, "overall means", seed) for seed in (100, 200, 300)]
    assert len({repr((each.inputs, each.question.pose().table)) for each in dealt}) == 3


@pytest.mark.parametrize(("source", "name"), [("pearson", "input changed"), ("gone", "sign lost")])
def test_what_is_no_known_mistake_gets_no_problem(source, name):
    assert deal(COURSE, source, name, 7) is None
