"""CSV files that go to a spreadsheet, and come back as it or a person saved them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cflesson.display import number
from cflesson.errors import CommandError
from cflesson.files import decode_text

_MAX_BYTES = 50 * 2**20
_FORMULA_STARTS = ("=", "+", "-", "@")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_FORMULA_ERRORS = ("#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#WERT!", "#NOM?", "#¿NOMBRE?")


@dataclass(frozen=True)
class Row:
    """A row's cells, by their headings in lower case. `place` names its file and its number."""

    place: str
    cells: dict[str, str]

    def __getitem__(self, heading: str) -> str:
        text = self.cells.get(heading, "").strip()
        return text[1:] if text[:1] == "'" and escape_formula(text[1:]) == text else text

    def error(self, sentence: str) -> CommandError:
        return CommandError(f"{self.place}: {sentence} Nothing was changed.")

    def points(self, maximum: float | None, *, may_be_negative: bool = False) -> float | None:
        """The number under `points`, with a decimal point or comma; None if it is blank."""
        if not (text := self["points"]):
            return None
        digits = unicodedata.normalize("NFKC", text).lstrip("-−" if may_be_negative else "")
        if not re.fullmatch(r"(\d{1,9}([.,]\d*)?|[.,]\d+)([Ee][-+]?0?\d)?", digits):
            raise self.error(
                f"the points are “{text}”. Type the whole mark as a number, 0 or more, such as 1.5."
            )
        points = float(digits.replace(",", "."))
        if maximum is not None and points > maximum:
            raise self.error(f"{text} is more than the {number(maximum)} that it is worth.")
        return points

    def comment(self) -> str:
        if (text := self["comment"]) in _FORMULA_ERRORS:
            raise self.error(
                f"the comment is “{text}”, as the spreadsheet took it for a formula. Type it "
                "again, with an apostrophe in front."
            )
        return text


@dataclass(frozen=True)
class Sheet:
    """A table's `headings`, in lower case, and the rows below them that are not blank."""

    headings: Sequence[str]
    rows: Sequence[Row] = ()
    delimiter: str = ","


def read_text(path: Path) -> str:
    """The text of a CSV file. CommandError if it is too large, or is not text."""
    if not path.is_file():
        raise CommandError(f"There is no file called {path}.")
    if path.stat().st_size > _MAX_BYTES:
        raise CommandError(f"{path} is over {_MAX_BYTES >> 20} MB, which no class's sheet is.")
    if (text := decode_text(path.read_bytes())) is None:
        raise CommandError(f"{path} is not a CSV file. Save it as “CSV UTF-8”.")
    return text


def read_sheet(path: Path, required: Sequence[str]) -> Sheet:
    """The table that starts at the first row with all the `required` headings."""
    text = read_text(path)
    if not text.strip():
        return Sheet(required)
    for start, line in enumerate(lines := io.StringIO(text, newline="").readlines()):
        for delimiter in ",;\t|":
            if set(required) <= {_heading(cell) for cell in line.split(delimiter)}:
                return _sheet(path, lines, start, delimiter)
    raise CommandError(
        f"{path} needs a row of headings, each in a column of its own: {', '.join(required)}."
    )


def read_edited_sheet(path: Path, required: Sequence[str]) -> Sheet | None:
    """A sheet that the instructor types in, if it exists. Their typing must not be elsewhere."""
    saved = path.stat().st_mtime if path.exists() else 0
    for workbook in map(path.with_suffix, _WORKBOOKS):
        if workbook.exists() and workbook.stat().st_mtime > saved:
            raise CommandError(
                f"{workbook} is newer than {path.name}, which is the one that is read. Save it "
                f"as “CSV UTF-8” under the name {path.name}, or move it out of the folder."
            )
    return read_sheet(path, required) if path.exists() else None


def escape_formula(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def to_csv(rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """A CSV file with a byte-order mark, without which Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _heading(cell: str) -> str:
    return "_".join(cell.strip().strip('"\ufeff').casefold().split())


def _sheet(path: Path, lines: Sequence[str], start: int, delimiter: str) -> Sheet:
    records = _records(path, lines, start, delimiter)
    headings = list(map(_heading, next(records)[1]))
    names = [heading or f"column_{n}" for n, heading in enumerate(headings, 1)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise CommandError(f"{path} has two columns called “{repeated[0]}”. Rename one of them.")
    rows = [
        _row(place, names, cells, delimiter)
        for place, cells in records
        if "".join(cells).strip() and list(map(_heading, cells)) != headings
    ]
    return Sheet(names, rows, delimiter)


def _records(
    path: Path, lines: Sequence[str], start: int, delimiter: str
) -> Iterator[tuple[str, list[str]]]:
    """Each row from line `start` on, with its place. Strict, or a stray quote would eat rows."""
    done = start
    try:
        for cells in csv.reader(
            lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True
        ):
            done += 1
            yield f"{path}, row {done}", cells
    except csv.Error:
        raise CommandError(
            f'{path}, row {done + 1}: a cell that starts with " must end with one, and any other '
            '" inside it is typed twice.'
        ) from None


def _row(place: str, headings: Sequence[str], cells: list[str], delimiter: str) -> Row:
    """Someone who types in a text editor puts no quotes around a comment or a decimal comma."""
    row = Row(place, dict(zip(headings, cells, strict=False)))
    place_after = headings.index("points") + 1 if "points" in headings else len(cells)
    is_comment = list(headings[place_after : place_after + 1]) in ([], ["comment"])
    after = cells[place_after:] if is_comment else []
    if delimiter == "," and after and row["points"].isdigit() and after[0].isdigit():
        whole = row["points"]
        raise row.error(
            f"“{whole},{after[0]}” may be one number or two cells. Type {whole}.{after[0]} for "
            "the number, or add a word to the second cell."
        )
    if rest := [cell for cell in cells[len(headings) :] if cell.strip()]:
        if headings[-1] != "comment":
            raise row.error(f'it has too many cells. Put "quotes" around text with “{delimiter}”.')
        row.cells["comment"] = f"{delimiter} ".join(filter(None, [row.cells["comment"], *rest]))
    return row
