"""Make every file of the marks folder from a marked class, and have them written."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from cflesson.grading.adjustments import BLANK_SHEET
from cflesson.grading.feedback_zip import feedback_zip, feedback_zip_remarks
from cflesson.grading.grades_csv import grade_sheet
from cflesson.grading.marked_class import Gradebook
from cflesson.grading.output_folder import (
    ADJUSTMENTS,
    FEEDBACK_ZIP,
    GRADES,
    REPORT,
    RESULTS,
    UPLOAD,
    WRITTEN,
    OutputFolder,
)
from cflesson.grading.reports import class_report, feedback_page, written_page, written_page_name
from cflesson.grading.results import ManualMark, Result
from cflesson.grading.results_json import ResultsFile
from cflesson.grading.submissions.collect import Student
from cflesson.grading.upload_csv import fill_roster
from cflesson.grading.written_marks import WrittenSheet, written_answers


def publish_class(
    outputs: OutputFolder,
    stored: ResultsFile,
    gradebook: Gradebook,
    written: WrittenSheet,
    remarks: Sequence[str],
    removed: Sequence[str],
) -> tuple[list[str], list[str]]:
    """Write the folder, less the files `removed`. Gives the names to announce, and all remarks."""
    answers = written_answers(gradebook.results, gradebook.points)
    remarks = [*_incomplete_remarks(gradebook), *written.remarks(answers), *remarks]
    files = {GRADES: grade_sheet(gradebook)}
    if stored.roster and gradebook.matches:
        filled = fill_roster(
            stored.roster, gradebook.results, gradebook.matches, gradebook.max_points
        )
        files[UPLOAD] = filled.sheet
        remarks += filled.remarks
    if sheet := written.updated(answers, gradebook.names):
        files[WRITTEN] = sheet
    pages, redrawn = _feedback_pages(outputs, gradebook, stored.pages)
    if packed := feedback_zip(gradebook, pages):
        files[FEEDBACK_ZIP] = packed
        remarks += feedback_zip_remarks(gradebook)
    else:
        removed = [*removed, FEEDBACK_ZIP]
    files[REPORT] = class_report(gradebook, stored.pages, remarks)
    announced = [*sorted(files), *["written/"] * bool(gradebook.written)]
    files |= {written_page_name(one): written_page(gradebook, one) for one in gradebook.written}
    files |= {stored.pages[student]: page for student, page in pages.items()}
    results = [replace(r, files={}) if r.student in redrawn else r for r in stored.results]
    files[RESULTS] = replace(stored, results=results).to_bytes(gradebook.course.edition)
    if not (outputs.folder / ADJUSTMENTS).exists():
        files[ADJUSTMENTS] = BLANK_SHEET
    outputs.publish(files, removed, copied=[stored.pages[student] for student in redrawn])
    return announced, remarks


def _feedback_pages(
    outputs: OutputFolder, gradebook: Gradebook, names: Mapping[Student, str]
) -> tuple[dict[Student, bytes], set[Student]]:
    """Everyone's page, and whose replaces one of format 1.

    That format did not store all that its pages show, so they stay until they are overruled.
    """
    pages, redrawn = {}, set()
    for result in gradebook.results:
        old = outputs.read(names[result.student]) if result.files is None else None
        if old and _is_overruled(result):
            redrawn.add(result.student)
            old = None
        pages[result.student] = old or feedback_page(gradebook, result)
    return pages, redrawn


def _is_overruled(result: Result) -> bool:
    given = [result.manual_total, result.manual_penalty, *(m.manual for m in result.marks.values())]
    return any(one != ManualMark() for one in given)


def _incomplete_remarks(gradebook: Gradebook) -> list[str]:
    if not (results := gradebook.incomplete):
        return []
    waiting = sum(mark.is_pending for result in results for mark in result.marks.values())
    return [
        f"Written answers still to mark: {waiting}. Totals that are incomplete until then, and in "
        f"no upload: {len(results)}. Read the answers in written/, type their points in {WRITTEN}, "
        "and run `cflesson grade` again with only --out."
    ]
