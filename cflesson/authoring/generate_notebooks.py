"""A lesson's exercise notebook and its solutions, written out from the definitions in `course/`."""

from collections.abc import Iterator

from nbformat import NotebookNode, from_dict, v4, writes

from cflesson.authoring.install_cell import course_address, install_source
from cflesson.checking.by_hand import HandExercise
from cflesson.checking.exercise import CodingExercise, Exercise
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.written import WrittenExercise
from cflesson.course.catalogue import Course, Lesson
from cflesson.display import render
from cflesson.execution import notebook_file

KERNEL = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
# A cell that the learner is asked to run has to work alone, in a kernel that has just started.
IMPORT = "import cflesson as cf\n\n"
# The last digits of a float differ between processors, so stored outputs must not show them.
PREAMBLE = """\
import numpy as np
import pandas as pd

import cflesson as cf

%precision 3
pd.options.display.precision = 3"""


def exercise_notebook(course: Course, lesson: Lesson) -> NotebookNode:
    """What the learner is given: every answer blank."""
    return _notebook(course, lesson, solved=False)


def solution_notebook(course: Course, lesson: Lesson) -> NotebookNode:
    """The same notebook, worked, but not yet run."""
    return _notebook(course, lesson, solved=True)


def _notebook(course: Course, lesson: Lesson, *, solved: bool) -> NotebookNode:
    cells = [
        prose("opening", "opening.md", lesson=lesson, solved=solved),
        cell("code", "install", install_source(course_address())),
        cell("code", "set-up", f"{PREAMBLE}\n\n{lesson.setup}"),
    ]
    for place, exercise in enumerate(lesson.exercises, 1):
        cells += _exercise(place, exercise, course.edition, solved=solved)
    cells += _ending(course, lesson, solved=solved)
    return sealed_notebook(cells, lesson=lesson.name, edition=course.edition)


def _exercise(
    place: int, exercise: Exercise, edition: int, *, solved: bool
) -> Iterator[NotebookNode]:
    name, working = exercise.id, []
    answer = (exercise.solution_text if solved else exercise.stub)(edition)
    if isinstance(exercise, HandExercise):
        problem = exercise.problem(edition)
        working = problem.working
        yield prose(f"{name}-prompt", "by_hand.md", place=place, exercise=exercise, problem=problem)
        yield cell("code", f"{name}-answer", answer)
    else:
        yield prose(f"{name}-prompt", "coding.md", place=place, exercise=exercise)
        yield cell("code", f"{name}-answer", answer)
    if isinstance(exercise, CodingExercise):
        yield cell("code", f"{name}-example", exercise.example)
    yield cell("code", f"{name}-check", f'{IMPORT}cf.check("{name}")')
    if solved:
        yield prose(f"{name}-why", "why.md", working=working, why=exercise.why)
    if isinstance(exercise, ExperimentExercise):
        conclusion = exercise.conclusion
        yield from _written(conclusion.id, "conclusion.md", conclusion, solved=solved)


def _written(
    key: str, template: str, exercise: WrittenExercise, *, solved: bool
) -> Iterator[NotebookNode]:
    yield prose(key, template, exercise=exercise)
    reply = exercise.model_answer if solved else "*Double-click here and write your answer.*"
    yield cell("markdown", f"{key}-reply", reply)


def _ending(course: Course, lesson: Lesson, *, solved: bool) -> Iterator[NotebookNode]:
    for place, written in enumerate(lesson.explanations):
        key = written.id if place else "puzzle"  # Stored notebooks know the first by this id.
        yield from _written(key, "written.md", written, solved=solved)
    if solved and lesson.questions:
        yield cell("markdown", "questions", "## The questions in the lesson")
        for question in lesson.questions:
            yield cell("markdown", f"{question.id}-worked", question.worked())
    if not solved:
        yield prose("finishing", "finishing.md")
        yield cell("code", "review", f"{IMPORT}cf.review()")
        yield cell("code", "hand-in", f"{IMPORT}cf.hand_in()")
    later = [other for other in course.lessons if other.name > lesson.name]
    yield prose("onwards", "onwards.md", following=later[0] if later else None, solved=solved)


def sealed_notebook(cells: list[NotebookNode], **label: object) -> NotebookNode:
    """A notebook that says what it is, with the digest that shows whether it was typed in."""
    label = {"format": notebook_file.FORMAT, **label}
    metadata = KERNEL | {"cflesson": label, notebook_file.SEAL: notebook_file.digest(cells)}
    notebook: NotebookNode = v4.new_notebook(cells=cells, metadata=from_dict(metadata))
    return notebook


def to_bytes(notebook: NotebookNode) -> bytes:
    return f"{writes(notebook)}\n".encode()


def prose(key: str, template: str, **values: object) -> NotebookNode:
    """A Markdown cell, from a template."""
    return cell("markdown", key, render(f"notebook/{template}", **values))


def cell(kind: str, key: str, text: str) -> NotebookNode:
    """A cell whose id names its part, so that `cflesson start` can update a notebook by cells."""
    text = text.strip()
    made: NotebookNode = v4.new_code_cell(text) if kind == "code" else v4.new_markdown_cell(text)
    made.id = key
    return made
