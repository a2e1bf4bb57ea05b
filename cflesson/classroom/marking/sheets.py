"""Tables of marks, written so that a spreadsheet opens them rightly."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from cflesson.checking.exercise import Exercise
from cflesson.classroom.marking.results import Result


def grade_sheet(
    results: Sequence[Result],
    exercises: Mapping[str, Exercise],
    names: Mapping[str, str] | None,
) -> bytes:
    """`names` has what a roster calls the students, by their labels, if there is a roster."""
    most = sum(exercise.points for exercise in exercises.values())
    rows = [
        [
            as_text(result.student.label),
            result.status,
            result.total,
            most,
            *(result.marks[name].points if name in result.marks else None for name in exercises),
            result.practice,
            as_text(" ".join(result.flags.values())),
        ]
        for result in results
    ]
    header = ["student", "status", "total", "max", *exercises, "practice", "notes"]
    if names is not None:
        header += ["name", "id"]
        for row, result in zip(rows, results, strict=True):
            row += [as_text(names.get(result.student.label, "")), result.student.id]
    return to_csv([header, *rows])


def as_text(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def to_csv(rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """With a byte-order mark, without which Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")
