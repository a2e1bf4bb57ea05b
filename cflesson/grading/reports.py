"""The page that each student gets, and the report on the whole class."""

import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cflesson.checking.exercise import Exercise
from cflesson.checking.verdict import HEADINGS, Status
from cflesson.course.catalogue import Course, Lesson
from cflesson.display import render
from cflesson.grading.gradebook import Gradebook
from cflesson.grading.results import Result
from cflesson.grading.submissions.collect import Student
from cflesson.workspace.marker import LessonMarks

_MAX_BARS = 12
_MAX_MISCONCEPTIONS = 10


@dataclass
class Misconception:
    """A named mistake, the exercises of one section that showed it, and what each student heard."""

    name: str
    lesson: Lesson
    section: str
    exercises: set[str] = field(default_factory=set)
    students: dict[Student, str] = field(default_factory=dict)

    @property
    def diagnosis(self) -> str:
        """Someone who made two mistakes at once was told of both, so the shortest is the purest."""
        return min(self.students.values(), key=len)


def feedback_page(name: str, result: Result, marked: Sequence[LessonMarks]) -> bytes:
    exercises = {exercise.id: exercise for one in marked for exercise in one.lesson.exercises}
    values = {"name": name, "result": result, "marked": marked, "exercises": exercises}
    return _page("feedback.html", headings=HEADINGS, **values)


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
    """The commonest first."""
    taught = {e.id: (one, e.section) for one in course.lessons for e in one.exercises}
    found: dict[tuple[str, Lesson, str], Misconception] = {}
    for result in results:
        for exercise, mark in result.marks.items():
            for name, diagnosis in mark.mistakes.items():
                key = (name, *taught[exercise])
                misconception = found.setdefault(key, Misconception(*key))
                misconception.exercises.add(exercise)
                misconception.students[result.student] = diagnosis
    return sorted(found.values(), key=lambda one: (-len(one.students), one.lesson.name))


def _by_lesson(
    course: Course, results: Sequence[Result], exercises: Mapping[str, Exercise]
) -> dict[Lesson, dict[str, Counter[Status]]]:
    counts = {
        name: Counter(result.marks[name].status for result in results if name in result.marks)
        for name in exercises
    }
    return {
        lesson: {one.id: counts[one.id] for one in lesson.exercises if one.id in counts}
        for lesson in course.lessons
    }


def _page(template: str, **values: object) -> bytes:
    return render(f"marking/{template}", **values).encode(errors="replace")
