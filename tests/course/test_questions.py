"""The lessons' widget questions, with no widget."""

import re
from itertools import combinations, permutations, product

import pytest

import cflesson as cf
from cflesson.checking.questions import (
    ChoiceQuestion,
    LabelQuestion,
    NumberQuestion,
    OrderQuestion,
    PickQuestion,
)
from cflesson.course.catalogue import installed_course
from cflesson.recsys import long_ratings

COURSE = installed_course()
QUESTIONS = [question for lesson in COURSE.lessons for question in lesson.questions]


def every(kind):
    chosen = [question for question in QUESTIONS if isinstance(question, kind)]
    return pytest.mark.parametrize("question", chosen, ids=lambda question: question.id)


def test_each_lesson_asks_three_and_no_id_is_used_twice():
    assert all(len(lesson.questions) >= 3 for lesson in COURSE.lessons)
    assert len({question.id for question in QUESTIONS}) == len(QUESTIONS)


@every(object)
def test_it_is_found_by_id_and_its_worked_answer_is_right(question):
    assert COURSE.question(question.id) is question
    assert question.mark(question.solution()).status == "correct"
    assert question.mark([]).status == "not_attempted"
    assert all(f"- {line}" in question.worked() for line in question.pose().working)


@every(NumberQuestion)
def test_fresh_problems_differ_and_name_each_mistake(question):
    dealt = [question.problem(number) for number in range(6)]
    assert len({problem.table.to_csv() for problem in dealt}) == 6
    for number, problem in enumerate(dealt):
        right = list(question.solution(number))
        assert (
            question.mark([f" {n.replace('.', ',')} " for n in right], number).status == "correct"
        )
        for place, step in enumerate(problem.steps):
            for mistake, slip in [*step.slips(problem.answers).items(), *step.rarer]:
                if not step.near(slip, problem.answers[step.label]):
                    given = [*right[:place], f"{slip:.3f}"]
                    assert mistake.name in question.mark(given, number).mistakes


@every(LabelQuestion)
def test_each_mistake_leads_to_an_answer_of_its_own(question):
    assert question.slips
    for mistake, slip in question.slips.items():
        feedback = question.mark(slip)
        assert (feedback.status, feedback.mistakes) == ("incorrect", (mistake.name,))


@every(OrderQuestion)
def test_one_order_is_right_and_it_is_not_the_first_shown(question):
    marks = {order: question.mark(order) for order in permutations(question.reasons)}
    assert [list(o) for o, mark in marks.items() if mark.status == "correct"] == [
        question.solution()
    ]
    assert list(question.reasons) != question.solution()
    assert all(mark.message for mark in marks.values())


@every(PickQuestion)
def test_a_wrong_pick_is_told_why(question):
    right = question.solution()
    assert question.mark(right[::-1]).status == "correct"
    assert question.mark(right[:1]).message.endswith(f"Find {len(right) - 1} more.")
    for extra in set(question.reasons) - set(right):
        feedback = question.mark([*right, extra])
        assert feedback.mistakes or question.reasons[extra] in feedback.message


@every(ChoiceQuestion)
def test_each_option_has_its_own_reason(question):
    marks = [question.mark([option]) for option in question.options]
    assert sum(mark.status == "correct" for mark in marks) == 1
    assert all(one.message != other.message for one, other in combinations(marks, 2))


@pytest.mark.parametrize(
    ("last", "mistakes"),
    [
        ("3,59", ()),
        ("3.58", ()),
        ("3.67", ("negatives dropped", "ranked by absolute value", "one neighbour only")),
        ("3.62", ("k for the denominator", "k ignored")),
        ("3.42", ("co-rated means as offsets",)),
        ("-0.41", ("mean not added back",)),
        ("4.05", ("abs above too",)),
    ],
)
def test_carla(last, mistakes):
    steps = ["1", "-0.86", "-1", "4", "4.33", "2.5", last]
    feedback = COURSE.question("carla_step_by_step").mark(steps)
    assert (feedback.status == "correct", feedback.mistakes) == (not mistakes, mistakes)


def test_carla_is_told_when_several_mistakes_give_one_number():
    steps = ["1", "-0.87", "-1", "4", "13/3", "5/2", "3.62"]
    message = COURSE.question("carla_step_by_step").mark(steps).steps[-1].message
    assert message.startswith("More than one mistake")
    assert "all three people" in message


@pytest.mark.parametrize(("place", "mean"), [(3, "3.5"), (4, "4.5"), (5, "2.33")])
def test_carla_with_a_mean_over_the_shared_items(place, mean):
    steps = [""] * place + [mean]
    assert COURSE.question("carla_step_by_step").mark(steps).mistakes == (
        "co-rated means as offsets",
    )


def test_carla_with_other_similarities_follows_their_neighbours():
    centred_cosines = ["0.29", "-0.71", "-0.58", "4", "4.33", "2.5", "3.67"]
    last = COURSE.question("carla_step_by_step").mark(centred_cosines).steps[-1]
    assert "follows from your earlier numbers" in last.message


@every(NumberQuestion)
def test_a_fresh_problem_has_another_result_than_the_last_five(question):
    seen = [0]
    for _ in range(7):
        seen.append(question.fresh(seen))
    results = [abs(float(question.solution(number)[-1])) for number in seen]
    assert all(len(set(results[start : start + 6])) == 6 for start in range(3))


@every(LabelQuestion)
def test_a_click_is_not_answered_with_advice_on_code(question):
    for mistake, slip in question.slips.items():
        assert question.mark(slip).message == question.mistakes[mistake.name]
        assert not re.search(r"`|\breturn", question.mark(slip).message)


@pytest.mark.parametrize("number", range(1, 6))
def test_carlas_other_problems_agree_with_the_library(number):
    problem = COURSE.question("carla_step_by_step").problem(number)
    matrix = problem.table.mask(problem.table == "?")
    model = cf.UserKNN(k=2, scale=(1, 5)).fit(long_ratings(matrix))
    expected = model.predict(matrix.index[-1], matrix.columns[-1])
    assert problem.answers["prediction"] == pytest.approx(expected)


def test_the_opposite_can_be_made_in_few_ways():
    question = COURSE.question("make_opposite")
    statuses = [question.mark(ratings).status for ratings in product("12345", repeat=4)]
    assert 1 < statuses.count("correct") < 15
    assert "same rating" in question.mark("3333").message


def test_the_numbers_quoted_in_most_alike():
    table = COURSE.question("most_alike").table.T
    cosines = [round(cf.cosine(table["Ada"], table[name]), 2) for name in ("Bo", "Dev")]
    correlations = [round(cf.pearson(table["Ada"], table[name]), 2) for name in ("Cyrus", "Dev")]
    assert (cosines, correlations) == ([0.98, 0.96], [1, -0.9])
