"""A marked class, with what the roster says of it: all that the sheets and the report show."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cflesson.checking.exercise import Exercise
from cflesson.checking.written import WrittenExercise
from cflesson.course.assignment import Assignment
from cflesson.course.catalogue import Course
from cflesson.display import number
from cflesson.grading.adjustments import Adjustments, apply_adjustments
from cflesson.grading.results import ADJUSTED, INCOMPLETE, LATE, Result, total_points
from cflesson.grading.roster_matching import Matches, with_roster_flags
from cflesson.grading.student_ids import IdCheck
from cflesson.grading.submissions.collect import Student
from cflesson.grading.written_marks import WrittenSheet

NOT_MATCHED, NO_SUBMISSION = "not matched", "no submission"


@dataclass(frozen=True)
class ReviewItem:
    """Somebody for the instructor to look at. There is no `result` if nothing was handed in."""

    name: str
    status: str
    notes: str
    result: Result | None = None


@dataclass(frozen=True)
class Gradebook:
    """A class's `results` on the `exercises` that were set. With no roster, `matches` is None."""

    course: Course
    exercises: Mapping[str, Exercise]
    results: Sequence[Result]
    matches: Matches | None = None

    @property
    def max_points(self) -> float:
        return total_points(one.points for one in self.exercises.values())

    @property
    def points(self) -> dict[str, float]:
        return {name: exercise.points for name, exercise in self.exercises.items()}

    @property
    def title(self) -> str:
        return (
            self.course.title if isinstance(self.course, Assignment) else "Collaborative filtering"
        )

    @property
    def late_penalty(self) -> float:
        return self.course.late_penalty if isinstance(self.course, Assignment) else 0

    @property
    def written(self) -> list[WrittenExercise]:
        return [one for one in self.exercises.values() if isinstance(one, WrittenExercise)]

    @property
    def incomplete(self) -> list[Result]:
        return [result for result in self.results if result.is_incomplete]

    def finalised(
        self, written: WrittenSheet, adjustments: Adjustments, ids: IdCheck
    ) -> "Gradebook":
        """The judge's marks, then the written marks, the late penalty and the adjustments."""
        points, rows, final = self.points, self.matches.rows if self.matches else {}, []
        for result in self.results:
            result = ids.flag(with_roster_flags(result, rows.get(result.student, [])))
            result = written.apply(result, points)
            result = apply_adjustments(result, adjustments.get(result.student, {}), points)
            if LATE in result.flags:
                result = result.as_late(self.late_penalty)
            if result.is_incomplete:
                waiting = ", ".join(name for name, mark in result.marks.items() if mark.is_pending)
                sentence = f"Not yet marked: {waiting}. The rest earns {number(result.earned)}."
                result = result.flagged(INCOMPLETE, sentence, private=True)
            final.append(result)
        return replace(self, results=final)

    def enrolled_names(self, student: Student) -> list[str]:
        return [row.name for row in self.matches.rows.get(student, [])] if self.matches else []

    @cached_property
    def names(self) -> dict[Student, str]:
        """The roster's name for each person, or else their label. No two are alike."""
        names = {}
        for student in (result.student for result in self.results):
            enrolled = self.enrolled_names(student)
            names[student] = enrolled[0] if len(enrolled) == 1 else student.label
        rows = self.matches.rows if self.matches else {}
        for student, name in names.items():
            if self._uses[name] > 1 and len(rows.get(student, [])) == 1:
                names[student] = f"{name} ({rows[student][0].id})"
        return names

    @cached_property
    def review_items(self) -> list[ReviewItem]:
        """Those whose mark is not in the upload come first."""
        unmatched = self.matches.unmatched if self.matches else {}
        first, rest = [], []
        for result in self.results:
            if reason := unmatched.get(result.student):
                result = result.flagged(NOT_MATCHED, f"{reason} The mark is not in the upload.")
            notes = result.notes
            concern = ReviewItem(self.names[result.student], result.status, notes, result)
            if reason or (result.total is None and not result.is_incomplete):
                first.append(concern)
            elif (result.flags | result.private_flags).keys() - {INCOMPLETE, ADJUSTED}:
                rest.append(concern)
        for row in self.matches.missing if self.matches else []:
            name = f"{row.name} ({row.id})" if self._uses[row.name] > 1 else row.name
            notes = "Excused: EX stays." if row.excused else "The roster's row is left as it was."
            first.append(ReviewItem(name, NO_SUBMISSION, notes))
        return first + rest

    @cached_property
    def _uses(self) -> Counter[str]:
        """How many people have each name."""
        if not self.matches:
            return Counter()
        rows = [*self.matches.missing, *(row for own in self.matches.rows.values() for row in own)]
        return Counter([*(row.name for row in rows), *(s.label for s in self.matches.unmatched)])
