"""What a learner calls in an exercise notebook: check, hint and solution."""

import secrets
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cflesson.checking.by_hand import HandExercise
from cflesson.checking.exercise import CodingExercise, Exercise
from cflesson.checking.judge.judge import judge
from cflesson.checking.runner.call import ask_in_process
from cflesson.checking.verdict import Verdict
from cflesson.course.catalogue import installed_course, no_such_exercise
from cflesson.display import View, render
from cflesson.workspace.recording import record_check

_NOT_RUN = (
    "The cells above have not been run since this notebook was opened. Nothing is lost. "
    "In the menu, choose Run, then Run All Cells (on Colab: Runtime, then Run all)."
)
_SEED = secrets.randbits(64)
_hints_given: Counter[str] = Counter()


def check(name: str) -> Verdict:
    """Judge your answer to the exercise `name`, and say what is wrong with it, if anything."""
    if (exercise := _find(name)) is None:
        return Verdict("cf.check", 0, "error", _unknown(name))
    notebook = sys._getframe(1).f_globals
    edition = installed_course().edition
    verdict = judge(exercise, ask_in_process(notebook), seed=_SEED, edition=edition)
    record_check(verdict, notebook)
    if verdict.status == "not_attempted" and "get_ipython" in notebook and "pd" not in notebook:
        return replace(verdict, message=_NOT_RUN)
    return verdict


def hint(name: str) -> View:
    """Show one more hint for the exercise `name` each time that you ask."""
    if (exercise := _find(name)) is None:
        return _note("No hint", [_unknown(name)])
    _hints_given[exercise.id] += 1
    hints = exercise.hints[: _hints_given[exercise.id]]
    more = len(hints) < len(exercise.hints)
    return _note(
        f"Hint {len(hints)} of {len(exercise.hints)} for `{exercise.id}`",
        [
            *(f"{place}. {text}" for place, text in enumerate(hints, 1)),
            "Run this again for another."
            if more
            else f"That is the last. The lesson covers this under “{exercise.section}”.",
        ],
    )


def solution(name: str) -> View:
    """Show a solution to the exercise `name`, and why it works."""
    exercise = _find(name)
    if isinstance(exercise, CodingExercise):
        code = exercise.source
    elif isinstance(exercise, HandExercise):
        code = "\n".join(exercise.problem(installed_course().edition).working)
    else:
        return _note("No solution", [_unknown(name)])
    return _note(f"A solution to `{exercise.id}`", [exercise.why], code)


def _find(name: object) -> Exercise | None:
    """The exercise called `name`; passing the function itself is an easy slip, and works too."""
    name = getattr(name, "__name__", name)
    return installed_course().exercises.get(name) if isinstance(name, str) else None


def _unknown(name: object) -> str:
    if isinstance(name, str):
        return no_such_exercise(name, installed_course().exercises)
    return 'Give the name of the exercise in quotes, as in `cf.check("pearson")`.'


def _note(heading: str, paragraphs: Sequence[str], code: str = "") -> View:
    html = render("note.html", heading=heading, paragraphs=paragraphs, code=code)
    return View(html, "\n".join(filter(None, [heading, code, *paragraphs])))
