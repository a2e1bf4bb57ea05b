"""What became of one student's submission."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from cflesson.checking.verdict import Status, Verdict
from cflesson.course.catalogue import Course
from cflesson.errors import CommandError
from cflesson.grading.submissions.collect import Student, Submission
from cflesson.grading.submissions.unpack import RefusedError, Work, unpack
from cflesson.workspace.marker import LessonMarks, Marker

# With one of these, a total would not be the student's true mark, so there is none.
UNREADABLE, REFUSED, FAILED = "unreadable", "refused", "failed"
LATE, NO_ANSWERS, DAMAGED_FILE = "late", "no answers", "damaged file"


def total_points(points: Iterable[float]) -> float:
    """Their sum, without the error of binary fractions: 0.1 and 0.2 make 0.3."""
    return round(sum(points), 9)


@dataclass(frozen=True)
class Mark:
    """`mistakes` has what the student was told, under the name of each mistake found."""

    status: Status
    points: float
    mistakes: dict[str, str]


@dataclass(frozen=True)
class Result:
    """`flags` has a sentence under each thing that the instructor should know.

    `marks` is by exercise, and leaves out those whose answers may be in an unreadable file.
    """

    student: Student
    flags: dict[str, str]
    marks: dict[str, Mark] = field(default_factory=dict)
    practice: int = 0

    @property
    def status(self) -> str:
        return "; ".join(self.flags) or "ok"

    @property
    def total(self) -> float | None:
        if self.flags.keys() & {UNREADABLE, REFUSED, FAILED}:
            return None
        return total_points(mark.points for mark in self.marks.values())

    def flagged(self, name: str, sentence: str) -> "Result":
        earlier = self.flags.get(name, sentence)
        both = earlier if sentence in earlier else f"{earlier} {sentence}"
        return replace(self, flags=self.flags | {name: both})

    def as_late(self) -> "Result":
        return self.flagged(LATE, "The platform marked it late. No penalty is applied.")


def mark_submission(submission: Submission, marker: Marker) -> tuple[Result, list[LessonMarks]]:
    """The result for the sheet, and the verdicts behind it."""
    marked: list[LessonMarks] = []
    try:
        work = unpack(submission, marker.course)
        marked = marker.mark_work(work.notebooks)
        # A lesson with no work of its own may be in a file that could not be read.
        all_read = work.notebooks and not work.problems
        known = [one for one in marked if all_read or (one.attempted and not one.stray)]
        is_whole = len(known) == len(marked)
        result = _result(marker.course, submission.student, work, known, is_whole)
        marked = known
    except RefusedError as refusal:
        result = Result(submission.student, {REFUSED: str(refusal)})
    except CommandError:
        raise  # The marker's own trouble, which would be the same for everyone.
    except Exception as error:
        result = Result(submission.student, {FAILED: f"Marking failed: {error!r:.300}"})
    return result.as_late() if submission.late else result, marked


def _result(
    course: Course, student: Student, work: Work, marked: Sequence[LessonMarks], is_whole: bool
) -> Result:
    marks = {verdict.id: _mark(verdict) for lesson in marked for verdict in lesson.verdicts}
    questions = {question.id for lesson in course.lessons for question in lesson.questions}
    result = Result(student, {}, marks, len(work.practised & questions))
    problems = " ".join(work.problems[:5])
    if not is_whole:
        result = result.flagged(UNREADABLE, problems or "It holds no notebook (.ipynb).")
    elif problems:
        result = result.flagged(DAMAGED_FILE, f"{problems} Every lesson has another notebook.")
    elif not any(lesson.attempted for lesson in marked):
        sentence = "No exercise is attempted. It may be the wrong notebook, or one never saved."
        result = result.flagged(NO_ANSWERS, sentence)
    for lesson in marked:
        for name, sentence in lesson.notices.items():
            result = result.flagged(name, sentence)
    return result


def _mark(verdict: Verdict) -> Mark:
    by_step = {name: step.message for step in verdict.steps for name in step.mistakes}
    told = {name: by_step.get(name, verdict.message) for name in verdict.mistakes}
    return Mark(verdict.status, verdict.points, told)
