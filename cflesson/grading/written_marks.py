"""written.csv: the sheet in which a person marks the written answers.

A row is tied to the very words that were marked by its `answer_id`, so no spreadsheet's treatment
of a name can move a mark, and a changed answer has none. No row that was typed in is ever dropped.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cflesson.display import number
from cflesson.display.rendering import escape_controls
from cflesson.grading.csv_cells import Row, Sheet, escape_formula, read_edited_sheet, to_csv
from cflesson.grading.results import ManualMark, Result
from cflesson.grading.submissions.collect import Student

_HEADINGS = ("student", "exercise", "out_of", "points", "comment", "note", "answer", "answer_id")
# The worth is here too, as a spreadsheet may take an `out_of` of 2.5 for a date.
_ANSWER_ID = re.compile(r"(?P<digest>w[0-9a-f]{12})/(?P<worth>\d+(\.\d+)?)")
_MAX_CELL_LENGTH = 2000
_SUPERSEDED = "Not counted: this answer is no longer in the marks."


@dataclass(frozen=True)
class WrittenAnswer:
    """One student's `text` for one exercise, which is worth `max_points`."""

    student: Student
    exercise: str
    text: str
    max_points: float

    @property
    def one_line(self) -> str:
        return " ".join(self.text.split())

    @property
    def digest(self) -> str:
        content = json.dumps([self.student.key, self.exercise, self.one_line])
        return f"w{hashlib.sha256(content.encode()).hexdigest()[:12]}"

    @property
    def id(self) -> str:
        return f"{self.digest}/{number(self.max_points, 9)}"


def written_answers(results: Sequence[Result], points: Mapping[str, float]) -> list[WrittenAnswer]:
    """The answers that need a person, question by question."""
    return [
        WrittenAnswer(result.student, name, mark.verdict.text, worth)
        for name, worth in points.items()
        for result in results
        if (mark := result.marks.get(name)) and mark.status == "answered" and mark.verdict
    ]


class WrittenSheet:
    """The sheet at `path` as it is now. CommandError, naming the row, if one is unclear."""

    def __init__(self, path: Path) -> None:
        sheet = read_edited_sheet(path, ("points", "comment", "answer_id"))
        self.sheet = sheet or Sheet(_HEADINGS)
        self.rows: dict[str, Row] = {}
        for row in self.sheet.rows:
            match = _ANSWER_ID.fullmatch(row["answer_id"].lower())
            if not match and _is_typed_in(row):
                raise row.error(
                    "it has no `answer_id` as `grade` wrote it. Put that back, or else give this "
                    "mark in adjustments.csv."
                )
            if match:
                self._add(match["digest"], row)

    def _add(self, digest: str, row: Row) -> None:
        given, earlier = _given(row), self.rows.get(digest)
        if not earlier or not _is_typed_in(earlier):
            self.rows[digest] = row
        elif _is_typed_in(row) and given != _given(earlier):
            raise row.error(f"an earlier row marks this answer of {row['student']} too. Keep one.")

    def given(self, answer: WrittenAnswer) -> ManualMark:
        """What was typed for `answer`, scaled if the question's worth has changed since."""
        if not (row := self.rows.get(answer.digest)):
            return ManualMark()
        given, worth = _given(row), _worth(row)
        if given.points is None or worth == answer.max_points:
            return given
        scaled = round(given.points * answer.max_points / worth, 3) if worth else None
        return replace(given, points=scaled)

    def apply(self, result: Result, points: Mapping[str, float]) -> Result:
        marks = {
            one.exercise: result.marks[one.exercise].overruled(self.given(one))
            for one in written_answers([result], points)
        }
        return replace(result, marks=result.marks | marks)

    def remarks(self, answers: Sequence[WrittenAnswer]) -> Iterator[str]:
        """Sentences on the marks that this run sets aside or scales."""
        if newly := [row for row in self._superseded(answers) if row["note"] != _SUPERSEDED]:
            listed = "; ".join(f"{row['student']} ({row['exercise']})" for row in newly)
            yield (
                f"These written answers have changed or gone since they were marked: {listed}. The "
                "old marks are at the foot of written.csv, and do not count."
            )
        rescaled = {
            one.exercise
            for one in answers
            if (row := self.rows.get(one.digest))
            and row["points"]
            and _worth(row) != one.max_points
        }
        if rescaled:
            listed = ", ".join(sorted(rescaled))
            yield f"The marks in written.csv are scaled to the new points of {listed}."

    def updated(
        self, answers: Sequence[WrittenAnswer], names: Mapping[Student, str]
    ) -> bytes | None:
        """The sheet with a row for each of `answers`; None if it has those already."""
        superseded = self._superseded(answers)
        wanted = {one.id: False for one in answers} | {row["answer_id"]: True for row in superseded}
        if wanted == {row["answer_id"]: row["note"] == _SUPERSEDED for row in self.rows.values()}:
            return None
        rows = [self._cells(one, names[one.student]) for one in answers]
        rows += [row.cells | {"note": _SUPERSEDED} for row in superseded]
        rows += [row.cells for row in self.sheet.rows if not row["answer_id"]]
        headings = list(dict.fromkeys([*self.sheet.headings, *_HEADINGS]))
        cells = ([escape_formula(row.get(heading, "")) for heading in headings] for row in rows)
        return to_csv([headings, *cells], self.sheet.delimiter)

    def _superseded(self, answers: Sequence[WrittenAnswer]) -> list[Row]:
        current = {one.digest for one in answers}
        return [row for key, row in self.rows.items() if key not in current and _is_typed_in(row)]

    def _cells(self, answer: WrittenAnswer, name: str) -> dict[str, str]:
        row = self.rows.get(answer.digest) or Row("", {})
        text = escape_controls(answer.one_line)
        cells = row.cells | {
            "student": escape_controls(name),
            "exercise": answer.exercise,
            "out_of": self._number(answer.max_points),
            "note": "" if row["note"] == _SUPERSEDED else row["note"],
            "answer": text[:_MAX_CELL_LENGTH] + "…" * (len(text) > _MAX_CELL_LENGTH),
            "answer_id": answer.id,
        }
        if row["points"] and _worth(row) != answer.max_points:
            points = self.given(answer).points
            cells["points"] = "" if points is None else self._number(points)
        return cells

    def _number(self, value: float) -> str:
        """A spreadsheet that saves with semicolons reads decimal commas."""
        return number(value).replace(".", "," if self.sheet.delimiter == ";" else ".")


def _is_typed_in(row: Row) -> bool:
    return bool(row["points"] or row["comment"])


def _worth(row: Row) -> float:
    return float(row["answer_id"].partition("/")[2])


def _given(row: Row) -> ManualMark:
    return ManualMark(row.points(_worth(row)), row.comment())
