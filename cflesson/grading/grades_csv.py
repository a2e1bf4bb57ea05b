"""grades.csv: a row for each submission, and a column for each exercise."""

from cflesson.display import number
from cflesson.grading.csv_cells import escape_formula, to_csv
from cflesson.grading.marked_class import Gradebook
from cflesson.grading.results import INCOMPLETE, LATE_PENALTY


def grade_sheet(gradebook: Gradebook) -> bytes:
    """It has a column for the late penalty if anyone can have one."""
    results, exercises = gradebook.results, gradebook.exercises
    has_penalty = bool(gradebook.late_penalty) or any(result.penalty for result in results)
    header = ["student", "status", "total", "max", *exercises, *[LATE_PENALTY] * has_penalty]
    rows: list[list[object]] = [
        [*header, "practice", "notes", *["name", "id"] * bool(gradebook.matches)]
    ]
    for result in results:
        marks = [result.marks.get(name) for name in exercises]
        points = [mark.points if mark and not mark.is_pending else None for mark in marks]
        points += [None if result.total is None else result.penalty] * has_penalty
        rows.append(
            [
                escape_formula(result.student.label),
                result.status,
                INCOMPLETE if result.is_incomplete else _cell(result.total),
                *map(_cell, [gradebook.max_points, *points]),
                result.practice,
                escape_formula(result.notes),
            ]
        )
        if gradebook.matches:
            names = "; ".join(gradebook.enrolled_names(result.student))
            rows[-1] += [escape_formula(names), result.student.id]
    return to_csv(rows)


def _cell(points: float | None) -> str:
    return "" if points is None else number(points)
