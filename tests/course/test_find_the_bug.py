"""Code with a bug keeps its secret, and a weak test input is told what it lacks."""

import pytest

from cflesson.checking.find_the_bug import BugExercise, CounterexampleExercise
from cflesson.course.catalogue import installed_course

EXERCISES = installed_course().exercises
BUGS = [one for one in EXERCISES.values() if isinstance(one, BugExercise)]
COUNTEREXAMPLES = [one for one in EXERCISES.values() if isinstance(one, CounterexampleExercise)]


@pytest.mark.parametrize("exercise", BUGS, ids=lambda exercise: exercise.id)
def test_the_given_code_makes_a_known_mistake_which_is_shown_but_not_named(exercise, verdict_on):
    verdict = verdict_on(exercise, exercise.stub(1))
    assert (verdict.status, verdict.mistakes) == ("not_attempted", ())
    assert verdict.call.startswith(f"{exercise.id}(")
    assert exercise.bug.diagnosis not in repr(verdict)
    original = exercise.original
    renamed = exercise.stub(1).replace(exercise.id, original.id)
    assert exercise.bug.name in verdict_on(original, renamed).mistakes


def test_a_wrong_mend_is_diagnosed(verdict_on):
    exercise = EXERCISES["adjusted_mean"]
    verdict = verdict_on(exercise, exercise.stub(1).replace("abs(denominator)", "len(ratings)"))
    assert (verdict.status, verdict.mistakes) == ("incorrect", ("k for the denominator",))


@pytest.mark.parametrize(
    ("name", "returned", "said"),
    [
        ("user_means", "pd.DataFrame([[1, 2], [3, 4]])", "needs a blank"),
        ("user_means", "pd.DataFrame([[1, 2], [3, np.nan]])", "needs a 0"),
        ("user_means", "pd.DataFrame([[0, 2], [3, np.nan]])", "not a whole number"),
        ("user_means", "pd.DataFrame([[0, 2.5], [np.nan, np.nan]])", "each user a rating"),
        ("user_means", "[[0, 2.5], [1, None]]", "should return `pd.DataFrame`"),
        ("user_means", "pd.DataFrame([['a', 'b']])", "should return `pd.DataFrame`"),
        ("user_means", "pd.DataFrame([[0, NaN]])", "NameError"),
        ("top_k", "pd.Series([0.5, -0.5, np.nan]), 3", "Ties"),
        ("top_k", "pd.Series([-0.9, 0.5, np.nan]), 2", "fewer than `k` numbers"),
        ("top_k", "pd.Series([-0.9, 0.5, np.nan])", "should return `tuple"),
        ("item_based", "pd.Series([0.5], ['a']), pd.Series([4], ['b'])", "same items"),
        ("ndcg", "['a', 'b'], {'a', 'b'}, 2", "after position `n`"),
        ("ndcg", "['a'], {'a'}, 10**9", "from 1 to 1000"),
    ],
)
def test_a_weak_input_is_told_what_it_needs_and_is_shown_no_answer(
    name, returned, said, verdict_on
):
    exercise = EXERCISES[f"input_for_{name}"]
    verdict = verdict_on(exercise, f"def {exercise.id}():\n    return {returned}")
    assert said in verdict.message
    assert (verdict.points, verdict.results) == (0, ())


@pytest.mark.parametrize(
    ("name", "returned"),
    [
        ("user_means", "pd.DataFrame([[0, 1.5, None]], dtype=float)"),
        ("top_k", "[{'a': 0.1, 'b': -0.2, 'c': np.nan, 'd': 0.3}, np.int64(4)]"),
        ("item_based", "pd.Series([0.2, 0.4, -1, 1]), pd.Series([0, 5, 1, np.nan])"),
        ("ndcg", "list('abcde'), ['c', 'e', 'z'], 4"),
    ],
)
def test_other_inputs_that_show_every_mistake_pass(name, returned, verdict_on):
    exercise = EXERCISES[f"input_for_{name}"]
    verdict = verdict_on(exercise, f"def {exercise.id}():\n    return {returned}")
    assert verdict.status == "correct", verdict
