"""`Result` and `Mark`: one student's marks, and how they add up to a total."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from cflesson.checking.verdict import Status, Verdict
from cflesson.grading.submissions.collect import Student

# With one of these, a total would not be the student's true mark, so there is none.
NOT_MARKED = UNREADABLE, REFUSED, FAILED = "unreadable", "refused", "failed"
LATE, INCOMPLETE, ADJUSTED = "late", "incomplete", "adjusted"
# What an adjustment may name in place of an exercise.
LATE_PENALTY, TOTAL = "late_penalty", "total"


def total_points(points: Iterable[float]) -> float:
    """Their sum, without the error of binary fractions: 0.1 and 0.2 make 0.3."""
    return round(sum(points), 9)


@dataclass(frozen=True)
class ManualMark:
    """What a person gave. With no `points`, it is only a comment. The student sees both."""

    points: float | None = None
    comment: str = ""


@dataclass(frozen=True)
class Mark:
    """The mark for one exercise. `mistakes` has what the student was told of each, by its name.

    `verdict` is the judge's in full, which format 1 did not store. `manual` has replaced `points`
    if it has any.
    """

    status: Status
    points: float
    mistakes: dict[str, str]
    verdict: Verdict | None = None
    manual: ManualMark = ManualMark()

    @property
    def is_pending(self) -> bool:
        """Is it a written answer that nobody has marked yet?"""
        return self.status == "answered" and self.manual.points is None

    def overruled(self, given: ManualMark) -> "Mark":
        """With new points, the comment on the old ones goes too. A comment alone is added."""
        if given.points is not None:
            return replace(self, points=given.points, manual=given)
        comment = f"{self.manual.comment}\n{given.comment}".strip()
        return replace(self, manual=replace(self.manual, comment=comment))


@dataclass(frozen=True)
class Result:
    """One submission's marks, by exercise, less those whose answers may be in an unreadable file.

    `flags` has a sentence under each thing that the student and the instructor should know, and
    `private_flags` those for the instructor alone. `files` names the notebooks used for each
    lesson; it is None in a result of format 1. `canvas_file` is the name in a Canvas download that
    feedback can be returned under. `late_share` is the share of the points that lateness costs.
    """

    student: Student
    flags: dict[str, str]
    marks: dict[str, Mark] = field(default_factory=dict)
    practice: int = 0
    files: Mapping[str, str] | None = field(default_factory=dict)
    canvas_file: str = ""
    private_flags: dict[str, str] = field(default_factory=dict)
    late_share: float = 0
    manual_penalty: ManualMark = ManualMark()
    manual_total: ManualMark = ManualMark()

    @property
    def status(self) -> str:
        return "; ".join([*self.private_flags, *self.flags]) or "ok"

    @property
    def notes(self) -> str:
        return " ".join([*self.private_flags.values(), *self.flags.values()])

    @property
    def student_ids(self) -> set[str]:
        """The ids that its by-hand answers took their numbers from."""
        return {mark.verdict.student_id for mark in self.marks.values() if mark.verdict} - {""}

    @property
    def is_incomplete(self) -> bool:
        """Is a written answer's mark all that it lacks for a total?"""
        is_open = self.manual_total.points is None and not self.flags.keys() & NOT_MARKED
        return is_open and any(mark.is_pending for mark in self.marks.values())

    @property
    def earned(self) -> float:
        """The points so far, before any penalty."""
        return total_points(mark.points for mark in self.marks.values())

    @property
    def penalty(self) -> float:
        given = self.manual_penalty.points
        return min(self.earned, round(self.earned * self.late_share, 2) if given is None else given)

    @property
    def total(self) -> float | None:
        """The final mark, if there is one yet."""
        if self.manual_total.points is not None:
            return self.manual_total.points
        if self.flags.keys() & NOT_MARKED or self.is_incomplete:
            return None
        return total_points([self.earned, -self.penalty])

    def flagged(self, name: str, sentence: str, *, private: bool = False) -> "Result":
        flags = self.private_flags if private else self.flags
        earlier = flags.get(name, sentence)
        flags = flags | {name: earlier if sentence in earlier else f"{earlier} {sentence}"}
        return replace(self, private_flags=flags) if private else replace(self, flags=flags)

    def as_late(self, share: float = 0) -> "Result":
        """Flagged as late, at the cost of `share` of the points that it earned."""
        if (given := self.manual_penalty.points) is not None:
            cost = f"The instructor has {'set the' if given else 'removed the'} penalty."
        elif share:
            cost = f"That costs {100 * share:g}% of the points earned."
        else:
            cost = "No penalty is applied."
        flags = self.flags | {LATE: f"The platform marked it late. {cost}"}
        return replace(self, flags=flags, late_share=share)
