"""grades.csv: a row for each submission, and a column for each exercise."""

from cflesson.display import number
from cflesson.grading.gradebook import Gradebook
from cflesson.grading.spreadsheet import escape_formula, to_csv


def grade_sheet(gradebook: Gradebook) -> bytes:
    exercises = gradebook.exercises
    header = ["student", "status", "total", "max", *exercises, "practice", "notes"]
    rows: list[list[object]] = [[*header, "name", "id"] if gradebook.matches else [*header]]
    for result in gradebook.results:
        marks = [result.marks[name].points if name in result.marks else None for name in exercises]
        points = [
            "" if one is None else number(one)
            for one in (result.total, gradebook.max_points, *marks)
        ]
        notes = escape_formula(" ".join(result.flags.values()))
        rows.append(
            [escape_formula(result.student.label), result.status, *points, result.practice, notes]
        )
        if gradebook.matches:
            names = "; ".join(gradebook.enrolled_names(result.student))
            rows[-1] += [escape_formula(names), result.student.id]
    return to_csv(rows)
