"""Read the sheet of an .xlsx workbook that holds the ratings."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from xml.etree.ElementTree import ParseError

import numpy as np
from openpyxl import Workbook, load_workbook

from cflesson.io.errors import Option, ReadError, advice
from cflesson.io.grid import HEAD, Grid, check_cells
from cflesson.io.options import Options, check_choice
from cflesson.io.source import check_size

MAX_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 300_000_000


def read_workbook(content: bytes, options: Options) -> Grid:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(sum(part.file_size for part in archive.infolist()), MAX_UNPACKED_BYTES)
        # openpyxl warns of styles and drop-down lists that it cannot keep; only values matter here.
        with warnings.catch_warnings(action="ignore"):
            return _read(content, options)
    except (zipfile.BadZipFile, KeyError, OSError, ParseError) as error:
        raise ValueError(f"It cannot be opened as an .xlsx workbook ({error}).") from error


def _read(content: bytes, options: Options) -> Grid:
    book = load_workbook(io.BytesIO(content), read_only=True)
    name = options.get("sheet") or _only_table(book)
    check_choice("sheet", name, book.sheetnames)
    rows = dict(_rows(book, name))
    formulas = [(n, c) for n, row in rows.items() for c, text in enumerate(row) if text[:1] == "="]
    if formulas:
        rows = dict(_rows(load_workbook(io.BytesIO(content), read_only=True, data_only=True), name))
        if not any("".join(rows.get(n, [])[c : c + 1]) for n, c in formulas):
            raise ValueError(
                f"The formula on line {formulas[0][0]} has no saved result. Open the workbook in a "
                "spreadsheet program and save it again."
            )
    cells = np.full((len(rows), max(map(len, rows.values()), default=0)), "", dtype=object)
    for place, row in enumerate(rows.values()):
        cells[place, : len(row)] = row
    return Grid.of(cells, np.array(list(rows), dtype=int))


def _only_table(book: Workbook) -> str:
    """Sheets of notes are passed over: a table has rows of three cells or more."""
    tables = [
        sheet.title
        for sheet in book.worksheets
        if any(sum(map(bool, row)) >= 3 for _, row in islice(_rows(book, sheet.title), HEAD))
    ]
    if len(tables) > 1:
        raise ReadError(
            f"Several sheets hold a table: {', '.join(tables)}. ",
            *advice("Choose one, as in {}.", Option("sheet", tables[0])),
        )
    return (tables or book.sheetnames)[0]


def _rows(book: Workbook, name: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, by number."""
    sheet, count, width = book[name], 0, 0
    sheet.reset_dimensions()  # Some programs record too small a size, and rows would be lost.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        row = list(map(_text, values))
        while row and not row[-1]:
            row.pop()
        if row:
            count, width = count + 1, max(width, len(row))
            check_cells(count, width, MAX_CELLS)
            yield number, row


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).strip()
