"""The HTML pages: a student's feedback, a written question's answers, and the class report."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from cflesson.checking.exercise import Exercise
from cflesson.checking.verdict import HEADINGS, Status, Verdict
from cflesson.checking.written import WrittenExercise
from cflesson.course.catalogue import Course, Lesson
from cflesson.display import render
from cflesson.errors import CommandError
from cflesson.grading.marked_class import Gradebook
from cflesson.grading.results import Mark, Result
from cflesson.grading.submissions.collect import Student
from cflesson.grading.written_marks import written_answers

_MAX_BARS = 12
_MAX_MISCONCEPTIONS = 10
# Mistakes in the use of Python or pandas. Rereading the lesson's section does not mend these.
_PROGRAMMING_MISTAKES = frozenset(
    {
        "chained assignment",
        "compared with NaN",
        "input changed",
        "input returned",
        "library used",
        "method not called",
        "notebook variable",
        "nothing returned",
        "pair swapped",
        "parameter unused",
        "printed, not returned",
        "rounded",
        "whole numbers",
        "wrong type",
    }
)


@dataclass
class Misconception:
    """A named mistake, the exercises of one section that showed it, and what each student heard.

    It has no `lesson` if no section teaches what was missed.
    """

    name: str
    lesson: Lesson | None
    section: str
    exercises: set[str] = field(default_factory=set)
    students: dict[Student, str] = field(default_factory=dict)

    @property
    def diagnosis(self) -> str:
        """Someone who made two mistakes at once was told of both, so the shortest is the purest."""
        return min(self.students.values(), key=len)


def feedback_page(gradebook: Gradebook, result: Result) -> bytes:
    """What one student gets. It is headed by the roster's name for them, if there is one."""
    enrolled = gradebook.enrolled_names(result.student)
    verdicts = {
        name: mark.verdict or _format_1_verdict(gradebook.exercises[name], mark)
        for name, mark in result.marks.items()
    }
    return _page(
        "feedback.html",
        name=enrolled[0] if len(enrolled) == 1 else result.student.label,
        gradebook=gradebook,
        result=result,
        verdicts=verdicts,
        reread={
            name: gradebook.course.lesson_teaching(gradebook.exercises[name])
            for name, mark in result.marks.items()
            if mark.status == "incorrect" and not _is_only_programming(mark.mistakes)
        },
        headings=HEADINGS,
    )


def written_page(gradebook: Gradebook, exercise: WrittenExercise) -> bytes:
    """All the answers to one written question, with its model answer and marking guide."""
    results = {result.student: result for result in gradebook.results}
    answers = written_answers(gradebook.results, {exercise.id: exercise.points})
    authors = defaultdict(list)
    for answer in answers:
        authors[answer.one_line].append(answer.student)
    return _page(
        "written.html",
        gradebook=gradebook,
        exercise=exercise,
        prompt=_markdown(exercise.prompt),
        model_answer=_markdown(exercise.model_answer),
        guide=list(map(_markdown, exercise.guide)),
        answers=[(one, results[one.student].marks[exercise.id]) for one in answers],
        authors=authors,
        model_line=" ".join(exercise.model_answer.split()),
    )


def written_page_name(exercise: WrittenExercise) -> str:
    return f"written/{exercise.id}.html"


def _format_1_verdict(exercise: Exercise, mark: Mark) -> Verdict:
    message = "\n".join(dict.fromkeys(mark.mistakes.values()))
    return Verdict(exercise.id, exercise.points, mark.status, message)


def _is_only_programming(mistakes: Collection[str]) -> bool:
    return bool(mistakes) and _PROGRAMMING_MISTAKES.issuperset(mistakes)


def _markdown(text: str) -> Markup:
    """A formula that cannot be drawn must not stop the marking, so that text is shown as typed."""
    from cflesson.display.markdown import markdown_to_html  # Here, as few runs need it.

    try:
        return markdown_to_html(text)
    except CommandError:
        return Markup("<p>{}</p>").format(text)


def class_report(
    gradebook: Gradebook, pages: Mapping[Student, str], remarks: Sequence[str]
) -> bytes:
    """`pages` has the address of each student's feedback."""
    results = gradebook.results
    totals = [result.total for result in results if result.total is not None]
    return _page(
        "report.html",
        gradebook=gradebook,
        pages=pages,
        remarks=remarks,
        totals=totals,
        written={one.id: written_page_name(one) for one in gradebook.written},
        median=statistics.median(totals) if totals else None,
        histogram=histogram(totals, gradebook.max_points),
        lessons=_by_lesson(gradebook.course, results, gradebook.exercises),
        misconceptions=misconceptions(gradebook.course, results)[:_MAX_MISCONCEPTIONS],
    )


def histogram(totals: Sequence[float], most: float) -> dict[str, int]:
    """How many totals, rounded down, fall in each of some equal ranges counted from full marks."""
    whole, top = list(map(math.floor, totals)), math.floor(most)
    width = math.ceil((top + 1) / _MAX_BARS)
    ranges = [(max(high - width + 1, 0), high) for high in range(top, -1, -width)]
    return {
        f"{low}–{high}" if low < high else str(low): sum(low <= total <= high for total in whole)
        for low, high in reversed(ranges)
    }


def misconceptions(course: Course, results: Sequence[Result]) -> list[Misconception]:
    """The commonest first, of those that a section teaches, and then of the rest."""
    taught = {n: (course.lesson_teaching(one), one.section) for n, one in course.exercises.items()}
    found: dict[tuple[str, Lesson | None, str], Misconception] = {}
    for result in results:
        for exercise, mark in result.marks.items():
            for name, diagnosis in mark.mistakes.items():
                key = (name, *((None, "") if name in _PROGRAMMING_MISTAKES else taught[exercise]))
                misconception = found.setdefault(key, Misconception(*key))
                misconception.exercises.add(exercise)
                misconception.students[result.student] = diagnosis
    return sorted(found.values(), key=lambda one: (not one.lesson, -len(one.students), one.name))


def _by_lesson(
    course: Course, results: Sequence[Result], exercises: Mapping[str, Exercise]
) -> dict[Lesson, dict[str, Counter[Status]]]:
    counts = {
        name: Counter(_outcome(r.marks[name], exercise) for r in results if name in r.marks)
        for name, exercise in exercises.items()
    }
    return {
        lesson: {one.id: counts[one.id] for one in lesson.exercises if one.id in counts}
        for lesson in course.lessons
    }


def _outcome(mark: Mark, exercise: Exercise) -> Status:
    """Where a person gave the mark, only full marks count as correct."""
    if mark.manual.points is None:
        return mark.status
    return "correct" if mark.points == exercise.points else "incorrect"


def _page(template: str, **values: object) -> bytes:
    return render(f"marking/{template}", **values).encode(errors="replace")
