"""Tables of marks, written so that a spreadsheet opens them rightly."""

import csv
import io
from collections.abc import Iterable, Sequence

from cflesson.display import number
from cflesson.grading.gradebook import Gradebook


def grade_sheet(gradebook: Gradebook) -> bytes:
    exercises = gradebook.exercises
    header = ["student", "status", "total", "max", *exercises, "practice", "notes"]
    rows: list[list[object]] = [[*header, "name", "id"] if gradebook.matches else [*header]]
    for result in gradebook.results:
        marks = [result.marks[name].points if name in result.marks else None for name in exercises]
        points = [
            "" if one is None else number(one) for one in (result.total, gradebook.most, *marks)
        ]
        notes = as_text(" ".join(result.flags.values()))
        rows.append([as_text(result.student.label), result.status, *points, result.practice, notes])
        if gradebook.matches:
            names = "; ".join(gradebook.enrolled_names(result.student))
            rows[-1] += [as_text(names), result.student.id]
    return to_csv(rows)


def as_text(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def to_csv(rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """With a byte-order mark, without which Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")
