"""An assignment's two notebooks: the hand-out, and the same one worked."""

from collections.abc import Iterator
from datetime import date, datetime
from functools import lru_cache

from nbformat import NotebookNode, from_dict

from cflesson.authoring.generate_notebooks import IMPORT, PREAMBLE, cell, prose, sealed_notebook
from cflesson.authoring.install_cell import course_address, install_source
from cflesson.checking.by_hand import STUDENT_ID, PersonalExercise
from cflesson.checking.exercise import CodingExercise, Exercise
from cflesson.checking.written import WrittenExercise
from cflesson.course import handout
from cflesson.course.assignment import Assignment
from cflesson.display import render
from cflesson.execution.statements import statements

EXAMPLE_ID = "example"
# Folded away and read-only, in JupyterLab's words and then in Colab's.
_HIDDEN = {"jupyter": {"source_hidden": True}, "editable": False, "deletable": False}
_HIDDEN |= {"cellView": "form"}


def handout_notebook(assignment: Assignment) -> NotebookNode:
    """What a student is given: every answer blank."""
    return _notebook(assignment, solved=False)


def worked_notebook(assignment: Assignment) -> NotebookNode:
    """The same notebook with every answer, for the id `EXAMPLE_ID`. It has not been run."""
    return _notebook(assignment, solved=True)


def _notebook(assignment: Assignment, *, solved: bool) -> NotebookNode:
    cells = list(_opening(assignment, solved=solved))
    for place, exercise in enumerate(assignment.chosen, 1):
        cells += _exercise(assignment, place, exercise, solved=solved)
    if not solved:
        cells.append(prose("finishing", "assignment_ending.md"))
        cells.append(cell("code", "hand-in", f'{IMPORT}cf.hand_in("{assignment.name}")'))
    return sealed_notebook(cells, kind="solutions" if solved else "handout")


def _opening(assignment: Assignment, *, solved: bool) -> Iterator[NotebookNode]:
    has_id = any(isinstance(one, PersonalExercise) for one in assignment.chosen)
    yield prose(
        "opening",
        "assignment_opening.md",
        assignment=assignment,
        solved=solved,
        due=assignment.due and not solved and _in_words(assignment.due),
        count=len(assignment.chosen),
        points=sum(assignment.points.values()),
        has_id=has_id,
        has_code=any(isinstance(one, CodingExercise) for one in assignment.chosen),
        example_id=EXAMPLE_ID,
    )
    yield cell("code", "install", install_source(assignment.install_from or course_address()))
    yield cell("code", "set-up", PREAMBLE)
    checks = cell("code", "checks", _loading(assignment))
    checks.metadata = from_dict(_HIDDEN)
    yield checks
    if has_id and not solved:
        yield prose("student-id-prompt", "student_id.md")
    if has_id:
        yield cell("code", "student-id", f'{STUDENT_ID} = "{EXAMPLE_ID if solved else ""}"')


@lru_cache(maxsize=1)
def _loading(assignment: Assignment) -> str:
    data = handout.pack(assignment)
    return render("notebook/load_assignment.txt", name=assignment.name, data=data)


def _exercise(
    assignment: Assignment, place: int, exercise: Exercise, *, solved: bool
) -> Iterator[NotebookNode]:
    name, seed, working = exercise.id, 0, []
    arguments = f'"{name}", assignment="{assignment.name}"'
    values = {"place": place, "exercise": exercise, "solved": solved}
    if isinstance(exercise, PersonalExercise):
        seed = exercise.seed_for(EXAMPLE_ID)
        working = exercise.problem(seed).working
        yield prose(f"{name}-prompt", "personal.md", **values)
        yield cell("code", f"{name}-question", f"{IMPORT}cf.show_question({arguments})")
    elif isinstance(exercise, WrittenExercise):
        yield prose(f"{name}-prompt", "written_for_credit.md", **values)
    else:
        yield prose(f"{name}-prompt", "coding.md", **values)
    answer = exercise.solution_text(seed) if solved else exercise.stub(seed)
    yield cell("code", f"{name}-answer", answer)
    if isinstance(exercise, CodingExercise) and exercise.example:
        yield cell("code", f"{name}-example", _example(assignment, exercise))
    yield cell("code", f"{name}-check", f"{IMPORT}cf.check({arguments})")
    if solved and isinstance(exercise, WrittenExercise):
        yield prose(f"{name}-guide", "marking_guide.md", exercise=exercise)
    if solved and (working or exercise.why):
        yield prose(f"{name}-why", "why.md", working=working, why=exercise.why)


def _example(assignment: Assignment, exercise: CodingExercise) -> str:
    """Its example, after the lines of its lesson's set-up that make what the example uses."""
    lesson = assignment.lesson_teaching(exercise) or assignment.course.lessons[0]
    needed: set[str] = set()
    for statement in reversed(statements(0, exercise.example, frozenset())):
        needed = (needed - statement.binds) | statement.reads
    lines = [exercise.example]
    for statement in reversed(statements(0, lesson.setup, frozenset())):
        if statement.binds & needed:
            needed |= statement.reads
            lines.insert(0, statement.text)
    return "\n".join(lines)


def _in_words(due: date) -> str:
    day = f"{due:%A} {due.day} {due:%B %Y}"
    return f"{day}, at {due:%H:%M %Z}".strip() if isinstance(due, datetime) else day
