"""Mark a class, from what was collected to the sheets and pages."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path

from cflesson.course.catalogue import Course
from cflesson.errors import CommandError
from cflesson.execution.backends.base import Backend
from cflesson.execution.backends.sandbox import Sandbox
from cflesson.grading import rerun, upload_sheet
from cflesson.grading.grade_sheet import grade_sheet
from cflesson.grading.gradebook import Gradebook
from cflesson.grading.output_folder import (
    GRADES,
    REPORT,
    RESULTS,
    UPLOAD,
    OutputFolder,
    open_output_folder,
)
from cflesson.grading.parallel import marking
from cflesson.grading.reports import class_report
from cflesson.grading.results import Result
from cflesson.grading.results_file import ResultsFile, read_results_file
from cflesson.grading.roster import Roster, RosterRow, parse_roster, read_roster
from cflesson.grading.roster_matching import match, with_roster_flags
from cflesson.grading.submissions.canvas_file_names import Naming
from cflesson.grading.submissions.collect import Layout, Student, Submission, collect, labelled
from cflesson.workspace.marker import Marker

Track = Callable[[Iterable[Result], int], AbstractContextManager[Iterable[Result]]]


@dataclass(frozen=True, kw_only=True)
class GradeOptions:
    """The options of `cflesson grade`."""

    only: Sequence[str] = ()
    roster: Path | None = None
    column: str | None = None
    layout: Layout | None = None
    naming: Naming | None = None
    remove: Sequence[str] = ()
    backend: Backend = field(default_factory=Sandbox)
    jobs: int | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class GradeSummary:
    """`remarks` are about the class as a whole; `files` are the names of what was written."""

    gradebook: Gradebook
    remarks: Sequence[str]
    files: Sequence[str]


def grade_class(
    course: Course, source: Path | None, out: Path, options: GradeOptions, track: Track
) -> GradeSummary:
    """Add the submissions in `source`, if any, to the class in `out`.

    `track` is given the results as they come, and how many there will be.
    """
    if source and out.resolve() == source.resolve():
        raise CommandError("Give --out a folder other than the one that holds the submissions.")
    with open_output_folder(out) as outputs:
        earlier = read_results_file(out / RESULTS, course)
        if not source and not earlier.results:
            raise CommandError(f"{out} holds no marks yet. Give the submissions to mark.")
        roster = _roster(options, earlier, out)
        submissions, kept = _new_and_kept(course, source, out, options, earlier, roster)
        exercises = rerun.exercises_for(course, options.only, earlier, kept)
        students = [one.student for one in submissions] + [result.student for result in kept]
        matches = match(roster, students) if roster else None
        rows = matches.rows if matches else {}
        had_pages = {student.key: page for student, page in earlier.pages.items()}
        # Two students of one download never share a page, even if they share an id.
        inherited = {one: had_pages.pop(one.key) for one in students if one.key in had_pages}
        pages = outputs.page_names(students, inherited)
        marker = Marker(
            course, seed=earlier.seed, reveal=False, only=set(exercises), seconds=options.seconds
        )
        submissions = [_with_roster_row(one, rows.get(one.student, [])) for one in submissions]
        drafts = {one.student: outputs.draft_path(pages[one.student]) for one in submissions}
        hidden = [*course.source_paths, *filter(None, [source, out, options.roster])]
        marked = _mark(submissions, drafts, marker, hidden, options, track)
        results = [with_roster_flags(one, rows.get(one.student, [])) for one in marked + kept]
        results.sort(key=lambda result: result.student.label.casefold())
        gradebook = Gradebook(course, exercises, results, matches)
        remarks = [
            *rerun.changes(earlier, results, drafts, gradebook.names),
            *_unattempted_lessons(gradebook),
        ]
        if roster and earlier.results:
            remarks += _stale_roster_remarks(roster, is_new=bool(options.roster))
        points = {name: exercise.points for name, exercise in exercises.items()}
        record = ResultsFile(earlier.seed, points, results, pages, roster)
        removed = set(earlier.pages.values()) - set(pages.values())
        return _publish(outputs, record, gradebook, remarks, sorted(removed))


def _roster(options: GradeOptions, earlier: ResultsFile, out: Path) -> Roster | None:
    """The one given, or else the last one. A record of format 1 has none, but its upload is one."""
    if options.roster:
        try:
            return read_roster(options.roster, options.column)
        except CommandError:
            if options.column or not earlier.roster:
                raise
            return read_roster(options.roster, earlier.roster.heading)
    if earlier.roster and options.column:
        return parse_roster(earlier.roster.rows, earlier.roster.delimiter, options.column)
    if not earlier.roster and earlier.results and (out / UPLOAD).exists():
        return read_roster(out / UPLOAD, options.column)
    return earlier.roster


def _new_and_kept(
    course: Course,
    source: Path | None,
    out: Path,
    options: GradeOptions,
    earlier: ResultsFile,
    roster: Roster | None,
) -> tuple[list[Submission], list[Result]]:
    """Who is to be marked, and the earlier results that stay, labelled as one class."""
    removed = {student.key for student in rerun.to_remove(options.remove, earlier)}
    new: list[Submission] = []
    if source:
        new = collect(
            course,
            source,
            besides=[out],
            layout=options.layout,
            naming=options.naming,
            roster=roster,
        )
    new = [one for one in new if one.student.key not in removed]
    replaced = removed | {one.student.key for one in new}
    kept = [result for result in earlier.results if result.student.key not in replaced]
    rerun.refuse_nameless(course, [one.student for one in new], earlier, kept)
    students = labelled([one.student for one in new] + [result.student for result in kept])
    return (
        [replace(one, student=students[one.student]) for one in new],
        [replace(result, student=students[result.student]) for result in kept],
    )


def _mark(
    submissions: Sequence[Submission],
    pages: Mapping[Student, Path],
    marker: Marker,
    hidden: Sequence[Path],
    options: GradeOptions,
    track: Track,
) -> list[Result]:
    if not submissions:
        return []
    jobs = options.jobs or _cores()
    with (
        marking(
            submissions, pages, marker, backend=options.backend, hidden=hidden, jobs=jobs
        ) as coming,
        track(coming, len(submissions)) as tracked,
    ):
        done = {result.student: result for result in tracked}
    return [done[submission.student] for submission in submissions]


def _publish(
    outputs: OutputFolder,
    record: ResultsFile,
    gradebook: Gradebook,
    remarks: list[str],
    removed: list[str],
) -> GradeSummary:
    files = {GRADES: grade_sheet(gradebook)}
    if record.roster and gradebook.matches:
        filled = upload_sheet.fill_roster(
            record.roster, gradebook.results, gradebook.matches, gradebook.max_points
        )
        remarks, files[UPLOAD] = remarks + filled.remarks, filled.sheet
    files[REPORT] = class_report(gradebook, record.pages, remarks)
    outputs.publish(files | {RESULTS: record.to_bytes(gradebook.course.edition)}, removed)
    return GradeSummary(gradebook, remarks, sorted(files))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _with_roster_row(submission: Submission, rows: Sequence[RosterRow]) -> Submission:
    """Moodle says who was late in its worksheet, not in its zip."""
    name = rows[0].name if len(rows) == 1 else ""
    return replace(submission, name=name, late=submission.late or any(row.late for row in rows))


def _stale_roster_remarks(roster: Roster, is_new: bool) -> Iterator[str]:
    if not is_new:
        yield (
            f"{UPLOAD} is filled from the roster of an earlier run. If marks have changed in "
            f"{roster.platform} since, download it again and give it with --roster."
        )
    if roster.platform == "Moodle":
        yield (
            "Moodle skips a grade that was changed after the worksheet's “Last modified (grade)”. "
            "If you have uploaded marks already, use a worksheet that you downloaded after that."
        )


def _unattempted_lessons(gradebook: Gradebook) -> Iterator[str]:
    """A remark on lessons that nobody attempted, which were perhaps not set."""
    tried = {
        name
        for result in gradebook.results
        for name, mark in result.marks.items()
        if mark.status != "not_attempted"
    }
    was_set = gradebook.exercises.keys()
    lessons = gradebook.course.lessons
    marked = {one.number: {e.id for e in one.exercises} & was_set for one in lessons}
    untried = [number for number, names in marked.items() if names and not names & tried]
    if untried and tried:
        rest = ",".join(number for number, names in marked.items() if names & tried)
        yield (
            f"Nobody attempted lesson {', '.join(untried)}, which still counts towards the "
            f"maximum. To leave that out, mark everyone again with --only {rest}."
        )
