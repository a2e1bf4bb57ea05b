"""What a learner calls in an exercise notebook or a hand-out: check, hint, solution and so on."""

import secrets
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cflesson.checking.by_hand import STUDENT_ID, PersonalExercise, normalise_id
from cflesson.checking.exercise import Exercise
from cflesson.checking.judge.in_notebook import judge_in_notebook
from cflesson.checking.judge.judge import NO_ID
from cflesson.checking.verdict import Verdict
from cflesson.course import handout
from cflesson.course.assignment import Assignment
from cflesson.course.catalogue import installed_course, no_such_exercise
from cflesson.display import View, render
from cflesson.errors import CommandError
from cflesson.workspace.record_attempt import record_check

_NOT_RUN = (
    "The cells above have not been run since this notebook was opened. Nothing is lost. "
    "In the menu, choose Run, then Run All Cells (on Colab: Runtime, then Run all)."
)
_SEED = secrets.randbits(64)
_hints_given: Counter[str] = Counter()
_loaded: dict[str, Assignment | str] = {}  # Each by its name, or why it could not be loaded.


@dataclass(frozen=True, repr=False)
class Markdown:
    """Text that a notebook shows as Markdown."""

    text: str

    def _repr_markdown_(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return self.text


def check(name: str, assignment: str = "") -> Verdict:
    """Judge your answer to an exercise, and say what is wrong with it, if anything.

    Parameters
    ----------
    name : str
        The exercise's name, which is the name that your answer defines.
    assignment : str, optional
        The assignment that sets it. A hand-out's own cells give this.

    Returns
    -------
    Verdict
        It shows itself in a notebook, and has a `status` and a `message`.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.check("pearson").status
    'not_attempted'
    """
    try:
        exercise, assignment = _find(name, assignment)
    except CommandError as error:
        return Verdict("cf.check", 0, "error", str(error))
    notebook = sys._getframe(1).f_globals
    edition = installed_course().edition
    verdict = judge_in_notebook(exercise, notebook, seed=_SEED, edition=edition)
    record_check(verdict, notebook, assignment)
    if verdict.status == "not_attempted" and "get_ipython" in notebook and "pd" not in notebook:
        return replace(verdict, message=_NOT_RUN)
    return verdict


def hint(name: str, assignment: str = "") -> View:
    """Show one more hint for an exercise each time that you ask.

    Parameters
    ----------
    name, assignment : str
        As for `check`.

    Returns
    -------
    View
        The hints so far. It shows itself in a notebook.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.hint("sparsity").text.startswith("Hint")
    True
    """
    try:
        exercise, _ = _find(name, assignment)
    except CommandError as error:
        return _note("No hint", [str(error)])
    covered = [f"The lesson covers this under “{exercise.section}”."] * bool(exercise.section)
    if not exercise.hints:
        return _note(f"There are no hints for `{exercise.id}`", covered)
    _hints_given[exercise.id] += 1
    hints = exercise.hints[: _hints_given[exercise.id]]
    more = len(hints) < len(exercise.hints)
    return _note(
        f"Hint {len(hints)} of {len(exercise.hints)} for `{exercise.id}`",
        [
            *(f"{place}. {text}" for place, text in enumerate(hints, 1)),
            "Run this again for another." if more else " ".join(["That is the last.", *covered]),
        ],
    )


def solution(name: str, assignment: str = "") -> View:
    """Show a solution to an exercise, and why it works, unless your assignment sets it.

    Parameters
    ----------
    name, assignment : str
        As for `check`.

    Returns
    -------
    View
        It shows itself in a notebook.

    Examples
    --------
    >>> import cflesson as cf
    >>> "def sparsity(" in cf.solution("sparsity").text
    True
    """
    try:
        exercise, assignment = _find(name, assignment)
    except CommandError as error:
        return _note("No solution", [str(error)])
    if assignment:
        reason = f"`{exercise.id}` counts for credit in {assignment}, so its solution is not shown."
        return _note("No solution", [reason, f'For help, run `cf.hint("{exercise.id}")`.'])
    code = exercise.shown_solution(installed_course().edition)
    return _note(f"A solution to `{exercise.id}`", [exercise.why], code)


def load_assignment(name: str, data: str) -> View:
    """Load the checks of an assignment. A cell near the top of its notebook calls this.

    Parameters
    ----------
    name : str
        The assignment's name.
    data : str
        What `cflesson assign` packed into that cell.

    Returns
    -------
    View
        A note that the checks are ready, or of why they are not.

    Examples
    --------
    >>> import cflesson as cf
    >>> print(cf.load_assignment("hw0", "damaged").text.splitlines()[0])
    The checks are not ready
    """
    _loaded.pop(name, None)
    try:
        _loaded[name] = handout.unpack(installed_course(), name, data)
    except CommandError as error:
        _loaded[name] = str(error)
        return _note("The checks are not ready", [str(error)])
    return _note("The checks are ready", [])


def show_question(name: str, assignment: str = "") -> Markdown | View:
    """Show a by-hand question of an assignment, with the numbers that belong to your id.

    Parameters
    ----------
    name, assignment : str
        As for `check`. Your id is read from the notebook's variable `student_id`.

    Returns
    -------
    Markdown or View
        The question, or a note of what to do first. It shows itself in a notebook.

    Examples
    --------
    >>> import cflesson as cf
    >>> print(cf.show_question("pearson_by_hand", "hw9").text.splitlines()[0])
    No question yet
    """
    try:
        exercise, _ = _find(name, assignment)
    except CommandError as error:
        return _note("No question yet", [str(error)])
    if not isinstance(exercise, PersonalExercise):
        return _note(
            "No question", [f"`{exercise.id}` is not a by-hand question of an assignment."]
        )
    if not (student_id := normalise_id(sys._getframe(1).f_globals.get(STUDENT_ID))):
        return _note("No question yet", [f"{NO_ID} Then run this cell again."])
    question = exercise.question(exercise.seed_for(student_id))
    return Markdown(render("notebook/question_for.md", student_id=student_id, question=question))


def _find(name: object, wanted: str) -> tuple[Exercise, str]:
    """The exercise called `name`, and the name of the loaded assignment that sets it, if any."""
    name = getattr(name, "__name__", name)  # Passing the function itself is an easy slip.
    if not isinstance(name, str):
        raise CommandError('Give the name of the exercise in quotes, as in `cf.check("pearson")`.')
    if wanted and isinstance(loaded := _loaded.get(wanted, _NOT_RUN), str):
        raise CommandError(loaded)
    known = {key: (one, "") for key, one in installed_course().exercises.items() if not wanted}
    for assignment in _loaded.values():
        if isinstance(assignment, Assignment) and wanted in ("", assignment.name):
            known |= {key: (one, assignment.name) for key, one in assignment.exercises.items()}
    if name not in known:
        raise CommandError(no_such_exercise(name, known))
    return known[name]


def _note(heading: str, paragraphs: Sequence[str], code: str = "") -> View:
    html = render("note.html", heading=heading, paragraphs=paragraphs, code=code)
    return View(html, "\n".join(filter(None, [heading, code, *paragraphs])))
