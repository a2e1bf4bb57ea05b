"""adjustments.csv: the instructor's own marks and comments, which overrule all others."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from cflesson.display import number
from cflesson.grading.csv_cells import Row, read_edited_sheet, to_csv
from cflesson.grading.results import (
    ADJUSTED,
    LATE_PENALTY,
    NOT_MARKED,
    TOTAL,
    ManualMark,
    Mark,
    Result,
    total_points,
)
from cflesson.grading.roster_matching import Matches
from cflesson.grading.student_names import id_spellings
from cflesson.grading.submissions.collect import Student

OVER_MAXIMUM = "over maximum"
_HEADINGS = ("student", "exercise", "points", "comment")
BLANK_SHEET = to_csv([_HEADINGS])
Adjustments = dict[Student, dict[str, ManualMark]]


def read_adjustments(
    path: Path, students: Collection[Student], matches: Matches, points: Mapping[str, float]
) -> Adjustments:
    """Each student's adjustments, by exercise. CommandError, naming the row, if one is unclear.

    `points` has the worth of each exercise that is set.
    """
    sheet = read_edited_sheet(path, _HEADINGS[:3])
    if sheet and "comment" not in sheet.headings and len(sheet.headings) > 3:
        for row in sheet.rows[:1]:
            raise row.error("no column has the heading “comment”, so students would see none.")
    index = _StudentIndex(students, matches)
    found: Adjustments = {}
    for row in sheet.rows if sheet else ():
        if not any(row[heading] for heading in _HEADINGS):
            continue
        student, name = index.find(row), _exercise(row, points)
        is_penalty = name == LATE_PENALTY  # -1 and 1 can only both mean one point off.
        given = ManualMark(row.points(points.get(name), may_be_negative=is_penalty), row.comment())
        if given != ManualMark() and found.setdefault(student, {}).setdefault(name, given) != given:
            raise row.error(f"an earlier row also adjusts `{name}` for {student.label}. Keep one.")
    return found


def apply_adjustments(
    result: Result, given: Mapping[str, ManualMark], points: Mapping[str, float]
) -> Result:
    """`result`, overruled. Work that could not be read gets a total once nothing lacks a mark."""
    marks = dict(result.marks)
    for name, one in given.items():
        if name in marks or (name in points and one.points is not None):
            marks[name] = marks.get(name, Mark("not_attempted", 0, {})).overruled(one)
    rest = {name: one for name, one in given.items() if name not in marks}
    # A comment on an exercise that has no mark has no row on the page, so it joins the total's.
    total = rest.get(TOTAL, ManualMark())
    comments = [total.comment, *(f"{n}: {one.comment}" for n, one in rest.items() if n in points)]
    result = replace(
        result,
        marks=marks,
        manual_penalty=rest.get(LATE_PENALTY, ManualMark()),
        manual_total=replace(total, comment="\n".join(filter(None, comments))),
    )
    if not (changed := {name: one.points for name, one in given.items() if one.points is not None}):
        return result
    if total.points is not None or marks.keys() >= points.keys():
        result = replace(
            result, flags={k: v for k, v in result.flags.items() if k not in NOT_MARKED}
        )
    if (total.points or 0) > total_points(points.values()):
        result = result.flagged(OVER_MAXIMUM, "The total is over the maximum.", private=True)
    listed = ", ".join(f"{name} to {number(value)}" for name, value in changed.items())
    return result.flagged(ADJUSTED, f"adjustments.csv sets {listed}.", private=True)


def _exercise(row: Row, points: Mapping[str, float]) -> str:
    typed, known = row["exercise"].strip("`"), [*points, LATE_PENALTY, TOTAL]
    wanted = "_".join(typed.casefold().split())
    fitting = [name for name in known if name.casefold() == wanted]
    if typed in known or len(fitting) == 1:
        return typed if typed in known else fitting[0]
    close = get_close_matches(wanted, known, n=1) or [n for n in known if wanted and wanted in n]
    advice = f"Did you mean `{close[0]}`?" if close else f"The choices are {', '.join(known)}."
    raise row.error(f"no exercise that is set is called “{typed}”. {advice}")


class _StudentIndex:
    """Finds a student by their label, or by a name, login or id that is theirs alone."""

    def __init__(self, students: Collection[Student], matches: Matches) -> None:
        self.labels = {student.label: student for student in students}
        self.names: dict[str, Student] = {}
        self.by_key: defaultdict[str, set[Student]] = defaultdict(set)
        self.absent = {k: row for row in matches.missing for k in _keys([row.name, *row.known_ids])}
        for student in students:
            names = [student.label, student.name, student.id]
            if len(rows := matches.rows.get(student, [])) == 1:  # A member is not their group.
                names += [rows[0].name, f"{rows[0].name} ({rows[0].id})", *rows[0].known_ids]
            self.names |= {name.casefold(): student for name in names}
            for key in _keys(names):
                self.by_key[key].add(student)

    def find(self, row: Row) -> Student:
        typed = row["student"]
        may_have_lost_zeros = typed.isdigit() and typed[0] != "0"
        if typed in self.labels and not may_have_lost_zeros:
            return self.labels[typed]
        if typed[:1] == "#" and typed[1:] in self.labels:
            return self.labels[typed[1:]]
        keys = _keys([typed])
        fitting = {student for key in keys for student in self.by_key.get(key, ())}
        absent = [self.absent[key].name for key in keys if key in self.absent]
        if len(fitting) == 1 and (typed in self.labels or not absent):
            return fitting.pop()
        if fitting:
            choices = [f"“{label}”" for label in sorted(one.label for one in fitting)]
            choices += [f"{name}, who has no submission" for name in absent[:1]]
            raise row.error(
                f"“{typed}” could be {' or '.join(choices)}. Use the name in the first column of "
                "grades.csv. If that is a number, put # in front of it."
            )
        if absent:
            raise row.error(
                f"{absent[0]} has no submission in these marks. Delete the row, and type their "
                "mark into the platform."
            )
        close = get_close_matches(typed.casefold(), self.names, n=1)
        advice = (
            f"Did you mean “{self.names[close[0]].label}”?"
            if close and typed
            else "Use a name from the first column of grades.csv."
        )
        raise row.error(f"nobody in the marks is called “{typed}”. {advice}")


def _keys(names: Iterable[str]) -> set[str]:
    return {key for name in names for key in id_spellings(name)}
