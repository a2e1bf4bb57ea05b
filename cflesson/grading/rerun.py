"""What a run does to the class that its folder holds: it adds, replaces, and keeps the rest."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches

from cflesson.checking.exercise import Exercise
from cflesson.course.catalogue import Course
from cflesson.display import number
from cflesson.errors import CommandError
from cflesson.grading.results import Result
from cflesson.grading.results_file import ResultsFile
from cflesson.grading.student_names import personal_part
from cflesson.grading.submissions.collect import Student

_MAX_NAMES = 10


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
    if not any(result.marks for result in kept):
        return course.choose(only)
    exercises = course.choose(only or [name for name in earlier.points if name in course.exercises])
    points = {name: exercise.points for name, exercise in exercises.items()}
    if points != earlier.points:
        name = min(name for name, _ in points.items() ^ earlier.points.items())
        raise CommandError(
            f"The marks that the folder holds for {_listed([r.student.label for r in kept])} are "
            f"for other exercises or points: `{name}` was {_worth(earlier.points.get(name))}, and "
            f"is now {_worth(points.get(name))}. "
            + ("To add to that class, leave out --only. " if only else "")
            + "To change what is set, give everyone's submissions, or another --out."
        )
    return exercises


def changes(
    earlier: ResultsFile,
    results: Sequence[Result],
    marked: Collection[Student],
    names: Mapping[Student, str],
) -> Iterator[str]:
    """Sentences on how `results` differ from the earlier class. `marked` were marked this time."""
    before = {result.student.key: result for result in earlier.results}
    now = {result.student.key for result in results}
    groups = {
        "Added": [names[r.student] for r in results if r.student.key not in before],
        "Kept from an earlier run": [names[r.student] for r in results if r.student not in marked],
    }
    for heading, who in groups.items():
        if who and before:
            yield f"{heading}: {_listed(who)}."
    replaced = [
        names[result.student] + _change(old.total, result.total)
        for result in results
        if result.student in marked and (old := before.get(result.student.key))
        if old.total != result.total or len(marked) < len(results)
    ]
    if replaced:
        yield f"Marked again: {'; '.join(replaced)}. Sheets that changed are kept in earlier/."
    if gone := [r.student.label for r in earlier.results if r.student.key not in now]:
        yield f"Removed: {'; '.join(gone)}. Their feedback is kept in earlier/."


def _change(old: float | None, new: float | None) -> str:
    was, now = ("no total" if total is None else number(total) for total in (old, new))
    return f" (still {now})" if old == new else f" (from {was} to {now})"


def _worth(points: float | None) -> str:
    return "not set" if points is None else f"set, for {number(points)}"


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MAX_NAMES} more" if len(names) > _MAX_NAMES else ""
    return "; ".join(names[:_MAX_NAMES]) + more
