"""results.json: all that a later run needs to know of a class, to add to it or draw it again."""

import json
import re
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from cflesson.checking.verdict import StepMark, ValueGrid, Verdict
from cflesson.course.catalogue import Course
from cflesson.errors import CommandError
from cflesson.grading.results import Mark, Result
from cflesson.grading.roster import Roster, parse_roster
from cflesson.grading.submissions.collect import Student

FORMAT = 2
_PAGE = re.compile(r"feedback/[^/\\:]+\.html")


@dataclass(frozen=True)
class StoredAssignment:
    """The assignment that was marked. `paths` lead to its file: from the folder, and in full."""

    name: str
    title: str
    paths: list[str]
    edge_case_credit: float


@dataclass(frozen=True)
class ResultsFile:
    """A class as the judge marked it. `points` has the worth of each exercise that was set.

    `pages` has each student's feedback, and `totals` their mark after the instructor's own sheets.
    `roster` is the last one that was given, before it was filled, and `groups` has the name of
    each Canvas user's group.
    """

    seed: int = field(default_factory=lambda: secrets.randbits(128))
    points: Mapping[str, float] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    pages: Mapping[Student, str] = field(default_factory=dict)
    totals: Mapping[Student, float | None] = field(default_factory=dict)
    roster: Roster | None = None
    groups: Mapping[str, str] = field(default_factory=dict)
    assignment: StoredAssignment | None = None

    def to_bytes(self, edition: int) -> bytes:
        roster = self.roster and {
            "rows": self.roster.rows,
            "delimiter": self.roster.delimiter,
            "column": self.roster.heading,
        }
        students = [
            _encode(one) | {"total": self.totals[one.student], "page": self.pages[one.student]}
            for one in self.results
        ]
        head = {"format": FORMAT, "seed": str(self.seed), "edition": edition}
        body = {"assignment": self.assignment and asdict(self.assignment), "points": self.points}
        rest = {"students": students, "roster": roster, "groups": self.groups}
        return json.dumps(head | body | rest, default=sorted).encode()


def read_results_file(path: Path, course: Course) -> ResultsFile:
    """An empty one, with a new seed, if there is no such file."""
    if not path.exists():
        return ResultsFile()
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise CommandError(f"{path} was written by a newer cflesson. Upgrade to use it.")
        if stored["format"] == 1:
            stored |= {"points": _points_in(stored["students"], course), "roster": None}
        students = {Student(**one["student"]): one for one in stored["students"]}
        pages = {student: one["page"] for student, one in students.items()}
        if not all(map(_PAGE.fullmatch, pages.values())):
            raise ValueError
        assignment = stored.get("assignment")
        return ResultsFile(
            seed=int(stored["seed"]),
            points=dict(stored["points"]),
            results=list(map(_decode, stored["students"])),
            pages=pages,
            totals={student: one["total"] for student, one in students.items()},
            roster=stored["roster"] and parse_roster(**stored["roster"]),
            groups=dict(stored.get("groups", {})),
            assignment=assignment and StoredAssignment(**assignment),
        )
    except (ValueError, TypeError, LookupError, AttributeError):
        raise CommandError(
            f"{path} is damaged, or is not from `cflesson grade`. Move it, or change --out."
        ) from None


def _encode(result: Result) -> dict[str, object]:
    marks = {
        name: {"status": mark.status, "points": mark.points, "mistakes": mark.mistakes}
        | {"verdict": mark.verdict and asdict(mark.verdict)}
        for name, mark in result.marks.items()
    }
    plain = {key: getattr(result, key) for key in ("flags", "practice", "files", "canvas_file")}
    return {"student": asdict(result.student), "marks": marks} | plain


def _decode(stored: Mapping[str, Any]) -> Result:
    marks = {
        name: Mark(one["status"], one["points"], one["mistakes"], _verdict(one.get("verdict")))
        for name, one in stored["marks"].items()
    }
    student, flags = Student(**stored["student"]), dict(stored["flags"])
    files, canvas_file = stored.get("files"), stored.get("canvas_file", "")
    return Result(student, flags, marks, stored["practice"], files, canvas_file)


def _verdict(stored: Mapping[str, Any] | None) -> Verdict | None:
    if stored is None:
        return None
    values = _fields(Verdict, stored)
    values["steps"] = tuple(StepMark(**_fields(StepMark, step)) for step in stored["steps"])
    for key in ("inputs", "results"):
        values[key] = tuple(
            ValueGrid(**one | {"marked": frozenset(map(tuple, one["marked"]))})
            for one in stored[key]
        )
    return Verdict(**values)


def _fields(kind: type[Verdict | StepMark], stored: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of `kind` in `stored`, where JSON has made lists of its tuples."""
    found = {one.name: stored[one.name] for one in fields(kind) if one.name in stored}
    return {key: tuple(one) if isinstance(one, list) else one for key, one in found.items()}


def _points_in(students: list[Mapping[str, Any]], course: Course) -> dict[str, float]:
    """Format 1 does not list what was set. An exercise that nobody got right has today's worth."""
    today = {name: exercise.points for name, exercise in course.exercises.items()}
    marks = [item for student in students for item in student["marks"].items()]
    earned = {name: mark["points"] for name, mark in marks if mark["status"] == "correct"}
    return {name: earned.get(name, today.get(name, 0)) for name, _ in marks}
