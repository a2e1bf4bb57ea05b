import pandas as pd
import pytest

from cflesson.checking.by_hand import Problem, Step
from cflesson.checking.typed_numbers import read_number
from cflesson.course.catalogue import installed_course

COURSE = installed_course()


def one_step(name, *arguments, mistakes=()):
    step = Step("x", COURSE.exercises[name], lambda function, _: function(*arguments), "", mistakes)
    return Problem("", pd.DataFrame(), [step])


@pytest.mark.parametrize(
    ("given", "status"),
    [
        (4.37, "correct"),
        (4.38, "correct"),
        (4.3755, "correct"),
        (4.36, "incorrect"),
        (4.4, "incorrect"),
    ],
)
def test_a_number_may_be_rounded_or_cut_short(given, status):
    problem = one_step("weighted_average", [5, 4, 4], [0.95, 0.88, 0.70])
    assert problem.mark({"x": given})[0].status == status


@pytest.mark.parametrize("given", [-0.86, -0.87, "−0,87"])
def test_so_may_a_negative_one(given):
    problem = one_step("pearson", pd.Series([4, 3, 5]), pd.Series([2, 3, 2]))
    assert problem.mark({"x": given})[0].status == "correct"


def test_every_cause_that_fits_is_listed_and_such_a_problem_is_not_dealt():
    causes = ("no denominator", "k for the denominator")
    problem = one_step("weighted_average", [4], [0.5], mistakes=causes)
    assert problem.mark({"x": 2})[0].mistakes == causes
    assert not problem.is_fair()


def test_a_step_that_follows_from_a_wrong_one_is_not_blamed():
    problem = COURSE.exercises["item_based_by_hand"].problem(COURSE.edition)
    marks = problem.mark({"numerator": 50, "denominator": 2, "prediction": 25})
    assert "follows from your earlier numbers" in marks[2].message


@pytest.mark.parametrize(
    "entry",
    [
        "1,234.5",
        "three",
        "1/0",
        "1/2/3",
        "3 4",
        "83%",
        "--1",
        "nan",
        "",
        True,
        float("inf"),
        [3.59],
    ],
)
def test_what_is_not_one_number_is_not_read(entry):
    assert read_number(entry) is None


@pytest.mark.parametrize(
    ("entry", "value"),
    [
        ("5/6", 5 / 6),
        (" 15 / 4 ", 3.75),
        ("−1/2", -0.5),
        ("1/-2", -0.5),
        ("-3 3/4", -3.75),
        ("1,5/2", 0.75),
        ("- .5", -0.5),
    ],
)
def test_a_fraction_is_read(entry, value):
    assert read_number(entry) == value


@pytest.mark.parametrize("entry", ["1/3", "'1/3'", "__import__('fractions').Fraction(1, 3)"])
def test_a_fraction_is_read_in_a_dict(check, entry):
    answer = f"{{'sparsity': {entry}, 'mean of Ines': '11/3', 'centred rating': 4/3}}"
    assert check("centring_by_hand", f"centring_by_hand = {answer}").status == "correct"


@pytest.mark.parametrize(
    ("right", "given", "ending"),
    [
        (-0.5, -0.49, "round at the end."),
        (1 / 3, 0.34, "round at the end."),
        (3.589, 3.6, "Give two decimals."),
        (3.75, 375, "100 times the answer. Check the decimal point."),
        (5 / 6, 83, "If you meant a percentage, divide it by 100."),
        (0.42, -0.42, "minus sign."),
        (0, 0.4, "too high. Go through the arithmetic again."),
    ],
)
def test_a_number_with_no_known_cause_is_told_how_it_differs(right, given, ending):
    [mark] = one_step("weighted_average", [right], [1]).mark({"x": given})
    assert (mark.status, mark.message[-len(ending) :]) == ("incorrect", ending)


@pytest.mark.parametrize(("mean", "status"), [(3.66, "correct"), (3.67, "incorrect")])
def test_only_the_learners_own_rounding_is_carried_forward(mean, status):
    problem = COURSE.exercises["centring_by_hand"].problem(1)
    assert problem.mark({"mean of Ines": mean, "centred rating": 1.34})[2].status == status


@pytest.mark.parametrize("answer", ["3.59", "{'prediction': 3.59}"])
def test_an_answer_in_another_shape_is_told_the_shape(check, answer):
    verdict = check("user_based_by_hand", f"user_based_by_hand = {answer}")
    assert verdict.status == "incorrect"
    assert '"denominator"' in verdict.message
