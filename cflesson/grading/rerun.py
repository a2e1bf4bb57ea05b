"""What a run does to the class that its folder holds: it adds, replaces, and keeps the rest."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from cflesson.checking.exercise import Exercise
from cflesson.course.assignment import Assignment, read_assignment
from cflesson.course.catalogue import Course
from cflesson.display import number
from cflesson.errors import CommandError
from cflesson.grading.adjustments import Adjustments
from cflesson.grading.marked_class import Gradebook
from cflesson.grading.results import INCOMPLETE, LATE_PENALTY, TOTAL, Result
from cflesson.grading.results_json import ResultsFile, StoredAssignment
from cflesson.grading.student_names import listed, personal_part
from cflesson.grading.submissions.collect import Student


def course_for(course: Course, path: Path | None, earlier: ResultsFile, out: Path) -> Course:
    """The assignment at `path`, or else the one that `out` was marked for, or else `course`."""
    stored = earlier.assignment
    if stored and not path:
        path = next((one for name in stored.paths if (one := out / name).is_file()), None)
        if not path:
            raise CommandError(
                f"{out} holds the marks for {stored.paths[-1]}, which is no longer there. Say "
                "where it is with --assignment."
            )
        path = path.resolve()
    if not path:
        return course
    if not path.is_file():
        raise CommandError(f"There is no file called {path}. Give --assignment the .toml file.")
    assignment = read_assignment(course, path)
    if stored and stored.name != assignment.name and stored.title != assignment.title:
        raise CommandError(
            f"{out} holds the marks for “{stored.title}”. Give “{assignment.title}” another --out."
        )
    return assignment


def stored_assignment(course: Course, out: Path) -> StoredAssignment | None:
    """What `course_for` needs next time, even if the folder above both has been moved."""
    if not (isinstance(course, Assignment) and course.path):
        return None
    paths = [str(path := course.path.parent.resolve() / course.path.name)]
    with suppress(ValueError):  # On Windows, there is no way from one drive to another.
        paths.insert(0, Path(os.path.relpath(path, out.resolve())).as_posix())
    return StoredAssignment(course.name, course.title, paths, course.edge_case_credit)


def to_remove(labels: Sequence[str], earlier: ResultsFile) -> list[Student]:
    """The students who have those `labels` in the grade sheet."""
    known = {result.student.label: result.student for result in earlier.results}
    for label in labels:
        if label not in known:
            close = " or ".join(f"“{one}”" for one in get_close_matches(label, known, cutoff=0.4))
            raise CommandError(
                f"Nobody in the marks is called “{label}”. Give --remove a name from the first "
                f"column of grades.csv{f', such as {close}' if close else ''}."
            )
    return [known[label] for label in labels]


def refuse_nameless(
    course: Course, new: Collection[Student], earlier: ResultsFile, kept: Collection[Result]
) -> None:
    """Everyone's file is called cflesson-submission.zip, so the next one would replace this."""
    were_marked = {result.student.key for result in earlier.results}
    for student in new:
        is_nameless = not (student.platform or personal_part(course, student.name))
        if kept and is_nameless and student.key not in were_marked:
            raise CommandError(
                f"“{student.name}” does not say whose work it is, so it cannot be added to the "
                "class. Put it in a folder named after the student, and give the folder above that."
            )


def exercises_for(
    course: Course, only: Sequence[str], earlier: ResultsFile, kept: Collection[Result]
) -> dict[str, Exercise]:
    """One sheet has one set of exercises, so marks that are kept decide what the rest are set."""
    if isinstance(course, Assignment) and only:
        raise CommandError(f"{course.path} says what is set, so leave out --only.")
    if not any(result.marks for result in kept):
        return course.choose(only)
    who = listed([result.student.label for result in kept])
    if isinstance(course, Assignment):
        exercises = course.exercises
        if not earlier.assignment or earlier.assignment.edge_case_credit != course.edge_case_credit:
            how = (
                "with another `edge_case_credit`" if earlier.assignment else "without --assignment"
            )
            raise CommandError(
                f"The marks that the folder holds for {who} were given {how}. Give everyone's "
                "submissions, or another --out."
            )
    else:
        exercises = course.choose(only or [n for n in earlier.points if n in course.exercises])
    points = {name: exercise.points for name, exercise in exercises.items()}
    if points != earlier.points:
        name = min(name for name, _ in points.items() ^ earlier.points.items())
        raise CommandError(
            f"The marks that the folder holds for {who} are "
            f"for other exercises or points: `{name}` was {_worth(earlier.points.get(name))}, and "
            f"is now {_worth(points.get(name))}. "
            + ("To add to that class, leave out --only. " if only else "")
            + "To change what is set, give everyone's submissions, or another --out."
        )
    return exercises


def changes(
    earlier: ResultsFile, gradebook: Gradebook, marked: Collection[Student]
) -> Iterator[str]:
    """Sentences on how the class differs from the earlier one. `marked` were marked this time."""
    results, names = gradebook.results, gradebook.names
    before = {student.key: total for student, total in earlier.totals.items()}
    known = [result for result in results if result.student.key in before]
    again, kept = ([r for r in known if (r.student in marked) == is_it] for is_it in (True, False))
    if before and (added := [names[r.student] for r in results if r.student.key not in before]):
        yield f"Added: {listed(added)}."
    if kept and marked:
        yield f"Kept from an earlier run: {listed([names[r.student] for r in kept])}."
    groups = {
        "Marked again": [r for r in again if kept or before[r.student.key] != r.total],
        "Totals that changed": [r for r in kept if before[r.student.key] not in (None, r.total)],
    }
    for heading, group in groups.items():
        if who := [names[r.student] + _change(before[r.student.key], r) for r in group]:
            yield f"{heading}: {'; '.join(who)}. Sheets that changed are kept in earlier/."
    now = {result.student.key for result in results}
    if gone := [r.student.label for r in earlier.results if r.student.key not in now]:
        yield f"Removed: {'; '.join(gone)}. Their feedback is kept in earlier/."


def outdated_adjustments(
    earlier: ResultsFile, judged: Gradebook, adjustments: Adjustments
) -> Iterator[str]:
    """A sentence on adjustments that now overrule other work than they were made for."""
    before = {result.student.key: result for result in earlier.results}
    outdated = [
        f"{judged.names[result.student]} ({name})"
        for result in judged.results
        if (old := before.get(result.student.key))
        for name in adjustments.get(result.student, {})
        if name != LATE_PENALTY and _judged(old, name) != _judged(result, name)
    ]
    if outdated:
        yield (
            f"adjustments.csv still overrules work that has changed: {'; '.join(outdated)}. Delete "
            "any of those rows that should no longer count."
        )


def _judged(result: Result, name: str) -> list[tuple[str, float, str]]:
    marks = [mark for exercise, mark in result.marks.items() if name in (exercise, TOTAL)]
    return [(one.status, one.points, one.verdict.text if one.verdict else "") for one in marks]


def _change(old: float | None, result: Result) -> str:
    was, now = ("no total" if total is None else number(total) for total in (old, result.total))
    now = INCOMPLETE if result.is_incomplete else now
    return f" (still {now})" if old == result.total else f" (from {was} to {now})"


def _worth(points: float | None) -> str:
    return "not set" if points is None else f"set, for {number(points)}"
