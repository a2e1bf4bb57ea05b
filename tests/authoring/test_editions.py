from types import SimpleNamespace

import pandas as pd
import pytest

from cflesson.authoring import editions
from cflesson.checking.by_hand import HandExercise, Problem, Step
from cflesson.checking.judge.judge import judge
from cflesson.checking.runner.call import ask_in_process
from cflesson.course.catalogue import installed_course
from cflesson.errors import CommandError

COURSE = installed_course()


def passes(exercise, written_for, judged_by):
    namespace = {}
    exec(exercise.solution_text(written_for), namespace)
    return judge(exercise, ask_in_process(namespace), seed=0, edition=judged_by).status == "correct"


def exercise_from(draw):
    def generate(random):
        answer = draw(random)
        step = Step("it", COURSE.exercises["user_means"], lambda *_: answer, "")
        return Problem("", pd.DataFrame(), [step])

    exercise = HandExercise(name="it", title="", section="", generate=generate, hints=[], why="")
    return exercise


def next_edition(exercise, last):
    return editions.next_edition(SimpleNamespace(edition=last, exercises={"it": exercise}))


def test_last_terms_answers_fail_in_every_generated_question():
    last, following = COURSE.edition, editions.next_edition(COURSE)
    by_hand = [e for e in COURSE.exercises.values() if isinstance(e, HandExercise)]
    generated = [e for e in by_hand if not e.problem(last).table.equals(e.problem(999).table)]
    assert generated
    assert [e.id for e in generated if passes(e, last, following)] == []


def test_an_edition_that_repeats_an_answer_by_chance_is_skipped():
    coin = exercise_from(lambda random: random.randint(2))
    steps = {last: next_edition(coin, last) for last in range(1, 20)}
    assert not any(passes(coin, last, following) for last, following in steps.items())
    assert any(following > last + 1 for last, following in steps.items())


def test_a_fixed_example_does_not_stand_in_the_way():
    exercise = exercise_from(lambda random: 3.59)
    assert next_edition(exercise, 1) == 2


def test_a_generator_whose_answer_never_changes_is_named():
    exercise = exercise_from(lambda random: random.rand() / 1000)
    with pytest.raises(CommandError, match="`it` keeps on fitting"):
        next_edition(exercise, 1)
