"""Read the Canvas gradebook or Moodle grading worksheet that an instructor downloaded."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cflesson.errors import CommandError
from cflesson.grading.csv_cells import read_sheet, read_text
from cflesson.grading.student_names import spellings

_NUMBER = re.compile(r"\d[\d.,]*")
_DECIMAL = re.compile(r"\d+[.,]\d+")
_CANVAS_ASSIGNMENT = re.compile(r".+ \(\d+\)")
_CANVAS_ALIASES = ("ID", "SIS User ID", "SIS Login ID")
_NEW_COLUMN = "cflesson"
_STATUS = {"Status", "Statut", "Estado", "Estatus", "Stato", "Статус", "ステータス", "状态", "狀態"}
_NO = {"No", "Non", "Nein", "Nee", "Nej", "Não", "Нет", "いいえ", "否"}
_LATE = re.compile(r"\b(late|laat|später|atrasado)\b")
# In each language, only a draft's status ends in brackets: "Draft (not submitted)".
_DRAFT = re.compile(r".+[(\uff08].+[)\uff09]")


@dataclass(frozen=True, eq=False)
class RosterRow:
    """A student's `row`, and what else they may be known as.

    `status` and `group` are as Moodle's worksheet words them. The mark is `locked` if the platform
    will take no new one.
    """

    row: int
    id: str
    name: str
    aliases: tuple[str, ...]
    status: str = ""
    group: str = ""
    excused: bool = False
    locked: bool = False

    @property
    def known_ids(self) -> list[str]:
        """Its student number, login, address and so on, and an address without its domain."""
        ids = [*self.aliases[::-1], *(alias.partition("@")[0] for alias in self.aliases)]
        return list(dict.fromkeys(filter(None, map(str.strip, ids))))

    @property
    def late(self) -> bool:
        return bool(_LATE.search(self.status))

    @property
    def draft(self) -> bool:
        return bool(_DRAFT.fullmatch(self.status.partition(" - ")[0].strip()))


@dataclass(frozen=True)
class Roster:
    """A platform's sheet. Marks go in `column` of `rows`, out of `max_points` as written there."""

    platform: str
    rows: list[list[str]]
    students: list[RosterRow]
    column: int
    max_points: str
    delimiter: str = ","

    @property
    def heading(self) -> str:
        return self.rows[0][self.column]

    def with_id(self, platform: str, number: str) -> RosterRow | None:
        return self._by_id.get(number) if platform == self.platform else None

    def rows_named(self, name: str) -> set[RosterRow]:
        """Everyone who has that name, login, student number or e-mail address."""
        return {row for key in spellings(name) for row in self._by_name.get(key, ())}

    @cached_property
    def _by_id(self) -> dict[str, RosterRow]:
        return {enrolled.id: enrolled for enrolled in self.students}

    @cached_property
    def _by_name(self) -> dict[str, set[RosterRow]]:
        index = defaultdict(set)
        for enrolled in self.students:
            for name in (enrolled.name, *enrolled.known_ids):
                for key in spellings(name):
                    index[key].add(enrolled)
        return index


def read_roster(path: Path, column: str | None = None) -> Roster:
    """`column` is the heading of the one to fill, where the sheet itself leaves that open."""
    if not path.is_file():
        raise CommandError(
            f"There is no file called {path}. Give --roster the downloaded CSV file."
        )
    if roster := parse_roster(*_table(path), column):
        return roster
    raise CommandError(
        f"{path} is neither a Canvas gradebook (with Student, ID and Section columns) nor a Moodle "
        "grading worksheet (whose rows start with an identifier such as “Participant 123”)."
    )


def parse_roster(rows: list[list[str]], delimiter: str, column: str | None) -> Roster | None:
    """None if `rows` are neither platform's."""
    if "ID" in rows[0][:3] and "Section" in rows[0]:
        return _canvas(rows, delimiter, column)
    if rows[1:] and all(re.fullmatch(r"\D+\d+", row[0].strip()) for row in rows[1:]):
        return _moodle(rows, column)
    return None


def read_canvas_groups(path: Path) -> dict[str, str]:
    """The name of each Canvas user's group, by their id, from a group set's roster."""
    rows = read_sheet(path, ("canvas_user_id", "group_name")).rows
    return {row["canvas_user_id"]: row["group_name"] for row in rows if row["group_name"]}


def _table(path: Path) -> tuple[list[list[str]], str]:
    text = read_text(path)
    try:
        # The first heading is the platform's. An assignment's, further on, may have commas in it.
        delimiter = next(character for character in text if character in ",;\t")
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        header, *rows = (line for line in lines if "".join(line).strip())
    except (csv.Error, StopIteration, ValueError):
        raise CommandError(
            f"{path} is not a CSV file. Give the file as it was downloaded."
        ) from None
    header = [heading.strip() for heading in header]
    return [header, *(row + [""] * (len(header) - len(row)) for row in rows)], delimiter


def _canvas(rows: list[list[str]], delimiter: str, heading: str | None) -> Roster:
    header, ids = rows[0], rows[0].index("ID")
    assignments = [name for name in header if _CANVAS_ASSIGNMENT.fullmatch(name)]
    if not assignments and heading not in header:
        assignments = [heading or _NEW_COLUMN]  # Canvas offers to make an assignment of it.
        rows = [header := header + assignments, *([*row, ""] for row in rows[1:])]
    column = header.index(_choose(assignments or header, heading))
    known_as = [place for place, name in enumerate(header) if name in _CANVAS_ALIASES]
    students = [
        RosterRow(
            place,
            row[ids].strip(),
            ", ".join(row[:ids]),
            tuple(row[n] for n in known_as),
            excused=row[column].strip().upper() == "EX",
        )
        for place, row in enumerate(rows)
        if row[ids].strip().isdigit()
    ]
    most = next((row[column] for row in rows if row[0].strip() == "Points Possible"), "").strip()
    if most and not _NUMBER.fullmatch(most):
        raise CommandError(f"“{header[column]}” takes no marks: its Points Possible is “{most}”.")
    return Roster("Canvas", rows, students, column, most, delimiter)


def _moodle(rows: list[list[str]], heading: str | None) -> Roster:
    """Its columns, in any language: identifier; unless marking is blind, the name and perhaps an
    address; status; perhaps group and marker; grade; maximum; perhaps workflow; can be changed.
    """
    header = rows[0]
    heading = heading or ("Grade" if "Grade" in header else None)
    column = header.index(_choose(header, heading)) if heading else _before_maximum(rows)
    status = next((n for n in range(1, column) if header[n].title() in _STATUS), column - 1)
    is_blind = header[1].title() in _STATUS or (column == 2 and header[1] != "Full name")
    # Where the status cannot be told from the group, the column before the grade is tried as both.
    group = min(status + 1, column - 1)
    students = [
        RosterRow(
            place,
            re.sub(r"\D", "", row[0]),
            row[0] if is_blind else row[1],
            (
                row[0],
                *(row[n] for n in range(2, column) if "@" in row[n] or _is_id(row[n], n < status)),
            ),
            status=row[status] if is_blind or status > 1 else "",
            group=row[group] if group > 1 else "",
            locked=any(cell.strip() in _NO for cell in row[column + 2 : column + 4]),
        )
        for place, row in enumerate(rows[1:], 1)
    ]
    most = "".join(rows[1][column + 1 : column + 2]).strip()
    if not _NUMBER.fullmatch(most):
        raise CommandError("That Moodle assignment has no maximum grade. Set it to use points.")
    return Roster("Moodle", rows, students, column, most)


def _is_id(cell: str, is_identity_column: bool) -> bool:
    """A site may list an ID number or a username between the name and the status."""
    return is_identity_column and len(cell.split()) == 1


def _before_maximum(rows: list[list[str]]) -> int:
    """In any language, the grade is just before the last column that repeats one decimal."""
    columns = [set(column) for column in zip(*rows[1:], strict=False)]
    constant = [
        n for n, cells in enumerate(columns) if len(cells) == 1 and _DECIMAL.fullmatch(*cells)
    ]
    return constant[-1] - 1 if constant else rows[0].index(_choose(rows[0], None))


def _choose(headings: list[str], wanted: str | None) -> str:
    fitting = [name for name in headings if wanted in (None, name, name.rpartition(" (")[0])]
    if len(fitting) != 1:
        choices = ", ".join(f"“{name}”" for name in headings)
        raise CommandError(f"Say with --column which of the roster's columns to fill: {choices}.")
    return fitting[0]
