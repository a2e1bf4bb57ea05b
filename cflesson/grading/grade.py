"""Mark a class, from what was collected to the sheets and pages."""

import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path

from cflesson.course.assignment import Assignment
from cflesson.course.catalogue import Course
from cflesson.errors import CommandError
from cflesson.execution.backends.base import Backend
from cflesson.execution.backends.sandbox import Sandbox
from cflesson.grading import rerun
from cflesson.grading.adjustments import Adjustments, read_adjustments
from cflesson.grading.marked_class import Gradebook
from cflesson.grading.output_folder import (
    ADJUSTMENTS,
    RESULTS,
    UPLOAD,
    WRITTEN,
    open_output_folder,
)
from cflesson.grading.parallel import marking
from cflesson.grading.publish import publish_class
from cflesson.grading.results import Result
from cflesson.grading.results_json import ResultsFile, read_results_file
from cflesson.grading.roster import Roster, parse_roster, read_canvas_groups, read_roster
from cflesson.grading.roster_matching import Matches, match
from cflesson.grading.student_ids import IdCheck, known_ids
from cflesson.grading.submissions.canvas_file_names import Naming
from cflesson.grading.submissions.collect import Layout, Student, Submission, collect, labelled
from cflesson.grading.written_marks import WrittenSheet
from cflesson.workspace.mark_notebooks import Marker

Track = Callable[[Iterable[Result], int], AbstractContextManager[Iterable[Result]]]


@dataclass(frozen=True, kw_only=True)
class GradeOptions:
    """The options of `cflesson grade`."""

    assignment: Path | None = None
    only: Sequence[str] = ()
    roster: Path | None = None
    column: str | None = None
    groups: Path | None = None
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
        course = rerun.course_for(course, options.assignment, earlier, out)
        roster = _roster(options, earlier, out)
        groups = read_canvas_groups(options.groups) if options.groups else earlier.groups
        submissions, kept = _new_and_kept(course, source, out, options, earlier, roster)
        exercises = rerun.exercises_for(course, options.only, earlier, kept)
        points = {name: exercise.points for name, exercise in exercises.items()}
        new = {one.student for one in submissions}
        students = [one.student for one in submissions] + [result.student for result in kept]
        matches = match(roster, students, groups) if roster else Matches({}, {}, [])

        def read_sheets() -> tuple[WrittenSheet, Adjustments]:
            return WrittenSheet(out / WRITTEN), read_adjustments(
                out / ADJUSTMENTS, students, matches, points
            )

        read_sheets()  # A fault is reported before the wait. What is typed during it counts too.
        for one in submissions:
            one.known_ids = known_ids(one.student, matches.rows.get(one.student, []))
        marker = Marker(
            course, seed=earlier.seed, reveal=False, only=set(exercises), seconds=options.seconds
        )
        results = _mark(submissions, marker, _hidden(course, source, out, options), options, track)
        results = sorted(results + kept, key=lambda result: result.student.label.casefold())
        judged = Gradebook(course, exercises, results, matches if roster else None)
        written, adjustments = read_sheets()
        ids = IdCheck(results, matches, judged.names)
        gradebook = judged.finalised(written, adjustments, ids)
        remarks = [
            *rerun.changes(earlier, gradebook, new),
            *rerun.outdated_adjustments(earlier, judged, adjustments),
            *ids.remarks(),
            *_unattempted_lessons(gradebook),
            *_lateness_remarks(gradebook, new, roster if options.roster else None),
            *(
                _stale_roster_remarks(roster, bool(options.roster))
                if roster and earlier.results
                else []
            ),
        ]
        stored = ResultsFile(
            seed=earlier.seed,
            points=points,
            results=results,
            pages=outputs.page_names(students, earlier.pages),
            totals={result.student: result.total for result in gradebook.results},
            roster=roster,
            groups=groups,
            assignment=rerun.stored_assignment(course, out),
        )
        gone = set(earlier.pages.values()) - set(stored.pages.values())
        files, remarks = publish_class(outputs, stored, gradebook, written, remarks, sorted(gone))
        return GradeSummary(gradebook, remarks, files)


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
    marker: Marker,
    hidden: Sequence[Path],
    options: GradeOptions,
    track: Track,
) -> list[Result]:
    if not submissions:
        return []
    jobs = options.jobs or _cores()
    with (
        marking(submissions, marker, backend=options.backend, hidden=hidden, jobs=jobs) as coming,
        track(coming, len(submissions)) as tracked,
    ):
        done = {result.student: result for result in tracked}
    return [done[submission.student] for submission in submissions]


def _hidden(course: Course, source: Path | None, out: Path, options: GradeOptions) -> list[Path]:
    """What students' code must not read."""
    assignment = course.path if isinstance(course, Assignment) else None
    given = [source, out, options.roster, options.groups, assignment]
    return [*course.source_paths, *filter(None, given)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _lateness_remarks(
    gradebook: Gradebook, marked: Collection[Student], given: Roster | None
) -> Iterator[str]:
    """Sentences on work that may be late, unknown to the penalty. `given` is this run's roster."""
    platforms = {student.platform for student in marked}
    if not gradebook.late_penalty or (given and given.platform == "Moodle"):
        return
    if "Moodle" in platforms:
        yield (
            "Moodle says who was late only in its grading worksheet. For the late penalty, "
            "download a fresh one and give it with --roster."
        )
    if "" in platforms:
        yield (
            "Files that no platform named do not say who was late. To take points off, give a row "
            f"in {ADJUSTMENTS} the exercise late_penalty."
        )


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
