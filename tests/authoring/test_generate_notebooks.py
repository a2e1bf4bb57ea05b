import ast
import re
from dataclasses import replace

import nbformat
import pytest

from cflesson.authoring.generate_notebooks import exercise_notebook, solution_notebook
from cflesson.checking.by_hand import HandExercise
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.find_the_bug import BugExercise
from cflesson.checking.judge.judge import judge
from cflesson.checking.runner.call import ask_in_process
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
pytestmark = pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)


def text(notebook):
    return "\n".join(cell.source for cell in notebook.cells)


@pytest.mark.parametrize(
    ("make", "status"), [(exercise_notebook, "not_attempted"), (solution_notebook, "correct")]
)
def test_every_answer_has_the_status_that_it_should(lesson, make, status):
    notebook, namespace = make(replace(COURSE, edition=7), lesson), {}
    nbformat.validate(notebook)
    assert notebook.metadata.cflesson == {"format": 1, "lesson": lesson.name, "edition": 7}
    for cell in notebook.cells:
        if cell.id == "set-up" or cell.id.endswith("-answer"):
            exec(re.sub(r"(?m)^%.*|^pd\.options.*", "", cell.source), namespace)
    verdicts = [judge(e, ask_in_process(namespace), seed=1, edition=7) for e in lesson.exercises]
    assert {verdict.status for verdict in verdicts} == {status}


def test_what_gives_an_answer_away_is_in_the_solutions_only(lesson):
    secrets = [
        *(written.model_answer for written in lesson.written),
        *(question.worked() for question in lesson.questions),
    ]
    for exercise in lesson.exercises:
        secrets.append(exercise.why)
        if isinstance(exercise, HandExercise):
            secrets += [*exercise.problem(1).working, exercise.solution_text(1)]
        elif isinstance(exercise, BugExercise | ExperimentExercise):
            secrets.append(exercise.solution_text(1))
        else:
            body = ast.parse(exercise.source).body[0].body[1:]
            secrets += [ast.get_source_segment(exercise.source, line) for line in body]
    blank, solved = text(exercise_notebook(COURSE, lesson)), text(solution_notebook(COURSE, lesson))
    assert [secret for secret in secrets if secret.strip() not in solved] == []
    assert [secret for secret in secrets if secret.strip() in blank] == []
