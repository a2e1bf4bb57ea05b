"""Mark one student's submission: unpack it, have it judged, and make a `Result` of that."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cflesson.checking.by_hand import STUDENT_ID
from cflesson.checking.judge.judge import NO_ID
from cflesson.checking.verdict import Verdict
from cflesson.course.assignment import Assignment
from cflesson.course.catalogue import Course
from cflesson.errors import CommandError
from cflesson.execution.notebook_file import Notebook
from cflesson.grading.results import FAILED, REFUSED, UNREADABLE, Mark, Result
from cflesson.grading.submissions.collect import Student, Submission
from cflesson.grading.submissions.unpack import RefusedError, Work, unpack
from cflesson.workspace.mark_notebooks import LessonMarks, Marker

NO_ANSWERS, DAMAGED_FILE, MISSING_ID = "no answers", "damaged file", "no id"
MAX_WRITTEN_LENGTH = 50_000
_MAX_IDS_TRIED = 12


def mark_submission(submission: Submission, marker: Marker) -> Result:
    """The judge's result, before any roster, written mark or adjustment."""
    try:
        result = _mark_work(submission, unpack(submission, marker.course), marker)
    except RefusedError as refusal:
        result = Result(submission.student, {REFUSED: str(refusal)})
    except CommandError:
        raise  # The marker's own trouble, which would be the same for everyone.
    except Exception as error:
        result = Result(submission.student, {FAILED: f"Marking failed: {error!r:.300}"})
    result = replace(result, canvas_file=submission.canvas_file)
    return result.as_late() if submission.late else result


def _mark_work(submission: Submission, work: Work, marker: Marker) -> Result:
    marked = marker.mark_work(work.notebooks)
    if not isinstance(marker.course, Assignment) and not any(one.attempted for one in marked):
        work.problems += [
            f"{one.name} is the notebook of an assignment. To mark it, add --assignment "
            f"{one.assignment[:80]}.toml."
            for one in work.notebooks
            if one.assignment
        ]
    # A lesson with no work of its own may be in a file that could not be read.
    all_read = work.notebooks and not work.problems
    known = [one for one in marked if all_read or (one.attempted and not one.stray)]
    result = _result(marker.course, submission.student, work, known, len(known) == len(marked))
    return _with_known_id(result, work.notebooks, submission.known_ids, marker)


def _result(
    course: Course, student: Student, work: Work, marked: Sequence[LessonMarks], is_whole: bool
) -> Result:
    marks = {verdict.id: _mark(verdict) for lesson in marked for verdict in lesson.verdicts}
    questions = {question.id for lesson in course.lessons for question in lesson.questions}
    files = {one.lesson.name: one.file for one in marked}
    result = Result(student, {}, marks, len(work.practised & questions), files)
    problems = " ".join(work.problems[:5])
    if not is_whole:
        result = result.flagged(UNREADABLE, problems or "It holds no notebook (.ipynb).")
    elif problems:
        result = result.flagged(DAMAGED_FILE, f"{problems} Another notebook was marked instead.")
    elif not any(lesson.attempted for lesson in marked):
        sentence = "No exercise is attempted. It may be the wrong notebook, or one never saved."
        result = result.flagged(NO_ANSWERS, sentence)
    for lesson in marked:
        for name, sentence in lesson.notices.items():
            result = result.flagged(name, sentence)
    return result


def _mark(verdict: Verdict) -> Mark:
    if len(verdict.text) > MAX_WRITTEN_LENGTH:
        cut = f"\n[Cut at {MAX_WRITTEN_LENGTH:,} characters. The rest is in the notebook.]"
        verdict = replace(verdict, text=verdict.text[:MAX_WRITTEN_LENGTH] + cut)
    by_step = {name: step.message for step in verdict.steps for name in step.mistakes}
    told = {name: by_step.get(name, verdict.message) for name in verdict.mistakes}
    return Mark(verdict.status, verdict.points, told, verdict)


def _with_known_id(
    result: Result, notebooks: Sequence[Notebook], known_ids: Sequence[str], marker: Marker
) -> Result:
    """If by-hand answers have no id, try the submitter's: it may have been erased afterwards."""
    lacking = {
        n for n, mark in result.marks.items() if mark.verdict and mark.verdict.message == NO_ID
    }
    if not lacking:
        return result
    for known in known_ids[:_MAX_IDS_TRIED]:
        marked = replace(marker, only=lacking).mark_work(_with_id(one, known) for one in notebooks)
        marks = {verdict.id: _mark(verdict) for lesson in marked for verdict in lesson.verdicts}
        if any(mark.status == "correct" for mark in marks.values()):
            sentence = (
                f"The notebook has no id. Its by-hand answers fit the id “{known}”, and count."
            )
            return replace(result, marks=result.marks | marks).flagged(MISSING_ID, sentence)
    sentence = "The notebook has no id, so the numbers of its by-hand questions are not known."
    return result.flagged(MISSING_ID, sentence)


def _with_id(notebook: Notebook, student_id: str) -> Notebook:
    line = f"{STUDENT_ID} = {student_id!r}"
    cells = {
        place: re.sub(rf"(?m)^{STUDENT_ID}\s*=.*", lambda _: line, source)
        for place, source in notebook.cells.items()
    }
    return replace(notebook, cells={0: line} | cells)
