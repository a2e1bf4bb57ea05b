"""Tell when a notebook was handed out before the course changed, from the questions that it shows.

A student can edit those cells, so they decide what is said about an answer, never its points.
"""

import re
from contextlib import suppress
from dataclasses import replace

from cflesson.checking.by_hand import HandExercise, PersonalExercise
from cflesson.checking.exercise import Exercise
from cflesson.checking.verdict import Verdict
from cflesson.course import handout
from cflesson.course.catalogue import Lesson
from cflesson.display import render
from cflesson.errors import CommandError
from cflesson.execution.script import Script

OTHER_EDITION, OLDER_NOTEBOOK = "other edition", "older notebook"
_UPDATE = "Install the latest course, and run `cflesson start` to update the notebook."
_NUMBER = re.compile(r"[-−]?\d+(?:\.\d+)?")
_TOTAL = re.compile(r"are worth ([\d.]+) points? in all")


def with_real_reason(
    verdict: Verdict, exercise: Exercise, lesson: Lesson, script: Script, edition: int
) -> tuple[Verdict, str]:
    """`verdict`, reworded if the notebook's age explains it, and a sentence for the instructor."""
    name = exercise.id
    if verdict.status == "not_attempted" and _predates(script, exercise, lesson):
        reason = "This notebook was handed out before the exercise was added to its lesson."
        told = replace(verdict, message=reason, notes=(_UPDATE,))
        return told, f"{script.notebook.name} was handed out before {name} was added."
    if verdict.status != "incorrect" or not isinstance(exercise, HandExercise):
        return verdict, ""
    if isinstance(exercise, PersonalExercise):
        return verdict, _changed_since_handed_out(script, exercise)
    if is_other_edition(script, edition):
        reason = "The numbers in this question are another edition's."
        return Verdict(name, exercise.points, "incorrect", reason), ""
    if _shows_other_numbers(script, exercise, edition):
        reason = (
            "Your notebook shows this question with other numbers than it has now, and your answer "
            "does not fit the present ones."
        )
        told = Verdict(name, exercise.points, "incorrect", reason, notes=(_UPDATE,))
        return told, (
            f"{script.notebook.name} shows {name} with other numbers than it was marked by, so "
            "the answer may be right for those."
        )
    return verdict, ""


def _changed_since_handed_out(script: Script, exercise: PersonalExercise) -> str:
    notebook = script.notebook
    with suppress(CommandError):
        then = handout.fingerprints(notebook.assignment, notebook.assignment_data)
        if then.get(exercise.id, exercise.fingerprint) != exercise.fingerprint:
            return (
                f"The numbers in {exercise.id} have changed since {notebook.name} was handed out, "
                "so the answer may be right for the earlier ones."
            )
    return ""


def is_other_edition(script: Script, edition: int) -> bool:
    return script.notebook.edition not in (None, edition)


def heading_of(exercise: Exercise) -> re.Pattern[str]:
    """What finds the exercise's heading in a Markdown cell."""
    return re.compile(rf"(?m)^## \d+\. {re.escape(exercise.title)} \(.*\n")


def _prompt(script: Script, exercise: Exercise) -> str:
    """What stands under the exercise's heading, in that heading's cell."""
    heading = heading_of(exercise)
    texts = script.notebook.prose.values()
    return next((text[found.end() :] for text in texts if (found := heading.search(text))), "")


def _predates(script: Script, exercise: Exercise, lesson: Lesson) -> bool:
    """No trace of the exercise, in a notebook whose opening gives the lesson another total."""
    if exercise.id in script.defined or _prompt(script, exercise):
        return False
    stated = _TOTAL.search("\n".join(script.notebook.prose.values()))
    total = sum(one.points for one in lesson.exercises)
    return stated is not None and stated[1] not in (f"{total:g}", str(total))


def _shows_other_numbers(script: Script, exercise: HandExercise, edition: int) -> bool:
    """Do its table or its text differ in a number? New wording, or a note, is no difference."""
    if not (shown := _prompt(script, exercise)):
        return False
    problem = exercise.problem(edition)
    present, given = _entries(render("notebook/problem.md", problem=problem)), iter(_entries(shown))
    return not all(entry in given for entry in present)


def _entries(markdown: str) -> list[object]:
    """The numbers in its text and the rows of numbers in its tables, in order."""
    entries: list[object] = []
    for line in markdown.splitlines():
        if not line.startswith("|"):
            entries += _numbers(line)
        elif any(row := [_numbers(cell) for cell in line.rstrip().split("|")[2:-1]]):
            entries.append(row)
    return entries


def _numbers(text: str) -> list[float]:
    return [float(found.replace("−", "-")) for found in _NUMBER.findall(text)]
