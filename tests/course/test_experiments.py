"""Each experiment accepts its number however it is given, and names each known mistake."""

import re

import pytest

from cflesson.checking.experiment import ExperimentExercise
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
EXPERIMENTS = [one for one in COURSE.exercises.values() if isinstance(one, ExperimentExercise)]
each_experiment = pytest.mark.parametrize("exercise", EXPERIMENTS, ids=lambda exercise: exercise.id)


def test_every_lesson_has_one():
    assert all(set(lesson.exercises) & set(EXPERIMENTS) for lesson in COURSE.lessons)


@each_experiment
def test_the_number_passes_as_people_write_it_and_its_neighbours_do_not(exercise, verdict_on):
    def status(value):
        return verdict_on(exercise, f"{exercise.id} = {value!r}").status

    right, unit = exercise.solution(), 10**-exercise.places
    rounded = round(right, exercise.places)
    assert {status(each) for each in (right, rounded, str(rounded).replace(".", ","))} == {
        "correct"
    }
    wrong = (rounded + unit, rounded - 2 * unit, 100 * right, None, [right], "high")
    assert set(map(status, wrong)) == {"incorrect"}
    assert verdict_on(exercise, exercise.stub(1)).status == "not_attempted"


@each_experiment
def test_each_mistake_gets_its_own_diagnosis(exercise, verdict_on):
    for mistake in exercise.mistakes:
        verdict = verdict_on(exercise, f"{exercise.id} = {exercise.result(mistake)}")
        assert (verdict.mistakes, verdict.message) == ((mistake.name,), mistake.diagnosis)


@each_experiment
def test_the_model_conclusion_quotes_only_what_the_experiment_shows(exercise, capsys):
    shown = [exercise.solution(), *map(float, re.findall(r"\d+\.\d+", capsys.readouterr().out))]
    given = exercise.prompt + exercise.conclusion.prompt
    for quoted in re.findall(r"\d+\.\d+", exercise.conclusion.model_answer):
        places = len(quoted.partition(".")[2])
        gaps = (abs(a - b) for a in shown for b in shown)
        assert quoted in given or float(quoted) in {round(n, places) for n in (*shown, *gaps)}
