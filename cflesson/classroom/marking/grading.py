"""Mark a class, from what was collected to the sheets and pages."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from cflesson.checking.exercise import Exercise
from cflesson.classroom.marking import upload
from cflesson.classroom.marking.assignment import chosen
from cflesson.classroom.marking.collecting import Submission, collect
from cflesson.classroom.marking.marker import Marker
from cflesson.classroom.marking.outputs import GRADES, REPORT, UPLOAD, Outputs
from cflesson.classroom.marking.pages import class_report
from cflesson.classroom.marking.results import Result
from cflesson.classroom.marking.roster import Enrolled, read_roster
from cflesson.classroom.marking.sheets import grade_sheet
from cflesson.classroom.marking.workers import marking
from cflesson.course.catalogue import lessons
from cflesson.errors import CannotError

Track = Callable[[Iterable[Result], int], AbstractContextManager[Iterable[Result]]]


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `cflesson grade`."""

    only: Sequence[str] = ()
    roster: Path | None = None
    column: str | None = None
    confined: bool = True
    jobs: int | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Graded:
    """`remarks` are about the class as a whole; `files` are the names of what was written."""

    results: Sequence[Result]
    remarks: Sequence[str]
    files: Sequence[str]


def grade_class(source: Path, out: Path, options: Options, track: Track) -> Graded:
    """`track` is given the results as they come, and how many there will be."""
    if out.resolve() == source.resolve():
        raise CannotError("Give --out a folder other than the one that holds the submissions.")
    exercises = chosen(options.only)
    roster = read_roster(options.roster, options.column) if options.roster else None
    submissions = collect(source, besides=[out])
    pairs = upload.match(roster, [one.student for one in submissions]) if roster else {}
    submissions = [_as_enrolled(one, pairs.get(one.student)) for one in submissions]
    names = {student.label: enrolled.name for student, enrolled in pairs.items()}
    outputs = Outputs(out, [submission.student.label for submission in submissions])
    marker = Marker(seed=outputs.seed, reveal=False, only=set(exercises), seconds=options.seconds)
    jobs = options.jobs or _cores()
    with outputs.drafting() as pages:
        with (
            marking(submissions, pages, marker, confined=options.confined, jobs=jobs) as coming,
            track(coming, len(submissions)) as tracked,
        ):
            done = {result.student: result for result in tracked}
        results = [done[submission.student] for submission in submissions]
        remarks, files = list(_unset_lessons(results, exercises)), {}
        if roster:
            filled = upload.fill(roster, results, sum(one.points for one in exercises.values()))
            remarks, files = remarks + filled.remarks, {UPLOAD: filled.sheet}
        files[GRADES] = grade_sheet(results, exercises, names if roster else None)
        files[REPORT] = class_report(results, exercises, outputs.pages, names, remarks)
        outputs.publish(results, files)
    return Graded(results, remarks, sorted(files))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _as_enrolled(submission: Submission, enrolled: Enrolled | None) -> Submission:
    """Moodle says who was late in its worksheet, not in its zip."""
    if enrolled is None:
        return submission
    return replace(submission, name=enrolled.name, late=submission.late or enrolled.late)


def _unset_lessons(results: Sequence[Result], exercises: Mapping[str, Exercise]) -> Iterator[str]:
    tried = {
        name
        for result in results
        for name, mark in result.marks.items()
        if mark.status != "not_attempted"
    }
    marked = {one.name[:2]: {e.id for e in one.exercises} & exercises.keys() for one in lessons()}
    untried = [number for number, names in marked.items() if names and not names & tried]
    if untried and tried:
        rest = ",".join(number for number, names in marked.items() if names & tried)
        yield (
            f"Nobody attempted lesson {', '.join(untried)}, which still counts towards the "
            f"maximum. To leave that out, run again with --only {rest}."
        )
