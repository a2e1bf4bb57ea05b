"""A marked class, with what the roster says of it: all that the sheets and the report show."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from cflesson.checking.exercise import Exercise
from cflesson.course.catalogue import Course
from cflesson.grading.results import Result, total_points
from cflesson.grading.roster_matching import Matches
from cflesson.grading.submissions.collect import Student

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
    """`matches` is None if there is no roster."""

    course: Course
    exercises: Mapping[str, Exercise]
    results: Sequence[Result]
    matches: Matches | None = None

    @property
    def max_points(self) -> float:
        return total_points(one.points for one in self.exercises.values())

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
            notes = " ".join(result.flags.values())
            concern = ReviewItem(self.names[result.student], result.status, notes, result)
            if reason or result.total is None:
                first.append(concern)
            elif result.flags:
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
