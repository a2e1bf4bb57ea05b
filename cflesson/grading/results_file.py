"""results.json: all that a later run needs to know of a class, so that it can add to it."""

import json
import re
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from cflesson.course.catalogue import Course
from cflesson.errors import CommandError
from cflesson.grading.results import Mark, Result
from cflesson.grading.roster import Roster, parse_roster
from cflesson.grading.submissions.collect import Student

FORMAT = 2
_PAGE = re.compile(r"feedback/[^/\\:]+\.html")


@dataclass(frozen=True)
class ResultsFile:
    """`points` has what each exercise that was set is worth, and `pages` each student's feedback.

    `roster` is the last one that was given, before it was filled.
    """

    seed: int = field(default_factory=lambda: secrets.randbits(128))
    points: Mapping[str, float] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    pages: Mapping[Student, str] = field(default_factory=dict)
    roster: Roster | None = None

    def to_bytes(self, edition: int) -> bytes:
        roster = self.roster and {
            "rows": self.roster.rows,
            "delimiter": self.roster.delimiter,
            "column": self.roster.heading,
        }
        students = [
            asdict(result) | {"total": result.total, "page": self.pages[result.student]}
            for result in self.results
        ]
        head = {"format": FORMAT, "seed": str(self.seed), "edition": edition}
        body = {"points": self.points, "students": students, "roster": roster}
        return json.dumps(head | body, indent=1).encode()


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
        results = list(map(_result, stored["students"]))
        pages = {r.student: one["page"] for r, one in zip(results, stored["students"], strict=True)}
        if not all(map(_PAGE.fullmatch, pages.values())):
            raise ValueError
        roster = stored["roster"] and parse_roster(**stored["roster"])
        return ResultsFile(int(stored["seed"]), dict(stored["points"]), results, pages, roster)
    except (ValueError, TypeError, LookupError, AttributeError):
        raise CommandError(
            f"{path} is damaged, or is not from `cflesson grade`. Move it, or change --out."
        ) from None


def _result(stored: Mapping[str, Any]) -> Result:
    marks = {name: Mark(**mark) for name, mark in stored["marks"].items()}
    return Result(Student(**stored["student"]), dict(stored["flags"]), marks, stored["practice"])


def _points_in(students: list[Mapping[str, Any]], course: Course) -> dict[str, float]:
    """Format 1 does not list what was set. An exercise that nobody got right has today's worth."""
    today = {name: exercise.points for name, exercise in course.exercises.items()}
    marks = [item for student in students for item in student["marks"].items()]
    earned = {name: mark["points"] for name, mark in marks if mark["status"] == "correct"}
    return {name: earned.get(name, today.get(name, 0)) for name, _ in marks}
