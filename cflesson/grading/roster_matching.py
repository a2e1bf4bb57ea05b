"""Match submissions to a roster's rows, where that can be done beyond doubt."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from cflesson.grading.results import Result
from cflesson.grading.roster import Roster, RosterRow
from cflesson.grading.student_names import words
from cflesson.grading.submissions.collect import Student
from cflesson.grading.submissions.file_tree import normalise_name

DRAFT, LOCKED, EXCUSED = "draft", "locked", "excused"


@dataclass(frozen=True)
class Matches:
    """The roster's `rows` for each student or group. No row is there twice.

    `unmatched` has the reason for everyone else, and `missing` the rows that nothing fits.
    """

    rows: dict[Student, list[RosterRow]]
    unmatched: dict[Student, str]
    missing: list[RosterRow]


def match(roster: Roster, students: Collection[Student], groups: Mapping[str, str]) -> Matches:
    """`groups` has the name of each Canvas user's group, by their id."""
    names = Counter(student.name for student in students)
    rows, unmatched = {}, {}
    for student in students:
        if student.platform != roster.platform:
            rows[student] = sorted(roster.rows_named(student.name), key=lambda one: one.row)
            if len(rows[student]) > 1:
                unmatched[student] = "Several rows of the roster have this name."
                del rows[student]
        elif student.platform == "Canvas":
            rows[student] = _canvas_rows(roster, student, groups)
        else:
            rows[student] = _moodle_rows(roster, student, names[student.name] > 1)
    claims = Counter(row for own in rows.values() for row in own)
    for student, own in rows.items():
        if not own:
            unmatched[student] = "No row of the roster fits."
        elif shared := [row for row in own if claims[row] > 1]:
            unmatched[student] = (
                f"Another submission also fits the row of {shared[0].name}. Take one of them out "
                "with --remove."
            )
    matched = {student: own for student, own in rows.items() if student not in unmatched}
    return Matches(matched, unmatched, [row for row in roster.students if not claims[row]])


def with_roster_flags(result: Result, rows: Collection[RosterRow]) -> Result:
    """`result`, flagged with what the roster says of its rows. Only there does Moodle say late."""
    for row in rows:
        for name, sentence in _flags(row):
            result = result.flagged(name, sentence, private=True)
    return result.as_late() if any(row.late for row in rows) else result


def _flags(row: RosterRow) -> Iterator[tuple[str, str]]:
    if row.draft:
        yield DRAFT, "Moodle has this as a draft that was not submitted. It has its mark anyway."
    if row.locked:
        yield LOCKED, f"Moodle will skip the mark of {row.name}, as the grade cannot be changed."
    if row.excused:
        yield EXCUSED, "Canvas has EX for this student. It stays in the upload, with no mark."


def _canvas_rows(roster: Roster, student: Student, groups: Mapping[str, str]) -> list[RosterRow]:
    """A group has its own name and one member's id. A classmate's name is a contradiction."""
    row = roster.with_id("Canvas", student.id)
    if (group := groups.get(student.id)) and _letters(group) == _letters(student.name):
        return [one for one in roster.students if groups.get(one.id) == group]
    others = set() if student.name.isdigit() else roster.rows_named(student.name)
    return [row] if row and (row in others or not others) else []


def _moodle_rows(roster: Roster, student: Student, has_namesake: bool) -> list[RosterRow]:
    """A group's folder has the group's id, which may also be the id of some participant."""
    row, name = roster.with_id("Moodle", student.id), _as_in_file_name(student.name)
    if row and name == _as_in_file_name(row.name) != _as_in_file_name(row.group):
        return [row]
    if members := [
        one for one in roster.students if one.group and _as_in_file_name(one.group) == name
    ]:
        return members if len({one.group for one in members}) == 1 else []
    if not row:
        return []
    # Older versions of Moodle give each member a folder, such as "Group 1-Ada Lee".
    person = words(name.removeprefix(f"{_as_in_file_name(row.group)}-"))
    hidden = words(_as_in_file_name(row.aliases[0]))[:-1]
    is_blind = has_namesake or person in (["participant"], hidden)
    own = set(words(_as_in_file_name(row.name)))
    return [row] if is_blind or (own and own <= set(person)) else []


def _letters(name: str) -> str:
    return "".join(words(name))


def _as_in_file_name(name: str) -> str:
    """`name` as it stands in a file's name, where Moodle leaves some characters out."""
    kept = re.sub(r"""&(amp|lt|gt);|[&<>"`|':\\/]""", "", normalise_name(name))
    return " ".join(kept.replace("_", " ").split())
