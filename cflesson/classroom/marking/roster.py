"""Read the Canvas gradebook or Moodle grading worksheet that an instructor downloaded."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from cflesson.errors import CannotError

_MOST_BYTES = 50 * 2**20
_NUMBER = re.compile(r"\d[\d.,]*")
_DECIMAL = re.compile(r"\d+[.,]\d+")
_CANVAS_ASSIGNMENT = re.compile(r".+ \(\d+\)")
_CANVAS_ALIASES = ("ID", "SIS User ID", "SIS Login ID")
_NEW_COLUMN = "cflesson"


@dataclass(frozen=True, eq=False)
class Enrolled:
    """A student's `row`, what else they may be known as, and whether it says they were late."""

    row: int
    id: str
    name: str
    aliases: tuple[str, ...]
    late: bool = False


@dataclass(frozen=True)
class Roster:
    """Marks go in `column` of `rows`, out of `most`, which is as the sheet writes it, or blank."""

    platform: str
    rows: list[list[str]]
    students: list[Enrolled]
    column: int
    most: str
    delimiter: str = ","


def read_roster(path: Path, column: str | None = None) -> Roster:
    """`column` is the heading of the one to fill, where the sheet itself leaves that open."""
    rows, delimiter = _table(path)
    if "ID" in rows[0][:3] and "Section" in rows[0]:
        return _canvas(rows, delimiter, column)
    if rows[1:] and all(re.fullmatch(r"\D+\d+", row[0]) for row in rows[1:]):
        return _moodle(rows, column)
    raise CannotError(
        f"{path} is neither a Canvas gradebook (with Student, ID and Section columns) nor a Moodle "
        "grading worksheet (whose rows start with an identifier such as “Participant 123”)."
    )


def _table(path: Path) -> tuple[list[list[str]], str]:
    if path.stat().st_size > _MOST_BYTES:
        raise CannotError(f"{path} is over {_MOST_BYTES >> 20} MB, which no roster is.")
    encodings = ["utf_8", "utf_16", "cp1252"]
    text = str(charset_normalizer.from_path(path, cp_isolation=encodings, threshold=1).best())
    try:
        # The first heading is the platform's. An assignment's, further on, may have commas in it.
        delimiter = next(character for character in text if character in ",;\t")
        header, *rows = filter(any, csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
    except (csv.Error, StopIteration, ValueError):
        raise CannotError(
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
        Enrolled(place, row[ids].strip(), ", ".join(row[:ids]), tuple(row[n] for n in known_as))
        for place, row in enumerate(rows)
        if row[ids].strip().isdigit()
    ]
    most = next((row[column] for row in rows if row[0].strip() == "Points Possible"), "").strip()
    if most and not _NUMBER.fullmatch(most):
        raise CannotError(f"“{header[column]}” takes no marks: its Points Possible is “{most}”.")
    return Roster("Canvas", rows, students, column, most, delimiter)


def _moodle(rows: list[list[str]], heading: str | None) -> Roster:
    header = rows[0]
    heading = heading or ("Grade" if "Grade" in header else None)
    column = header.index(_choose(header, heading)) if heading else _before_maximum(rows)
    status = header.index("Status") if "Status" in header else 0
    students = [
        Enrolled(
            place,
            re.sub(r"\D", "", row[0]),
            row[0] if status == 1 else row[1],  # Marking blind leaves out the names.
            (row[0], *(cell for cell in row[2:column] if "@" in cell)),
            late=bool(re.search(r"\blate\b", row[status])),
        )
        for place, row in enumerate(rows[1:], 1)
    ]
    most = "".join(rows[1][column + 1 : column + 2]).strip()
    if not _NUMBER.fullmatch(most):
        raise CannotError("That Moodle assignment has no maximum grade. Set it to use points.")
    return Roster("Moodle", rows, students, column, most)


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
        raise CannotError(f"Say with --column which of the roster's columns to fill: {choices}.")
    return fitting[0]
