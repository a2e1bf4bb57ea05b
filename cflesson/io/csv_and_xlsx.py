"""Turn the bytes of a CSV, TSV or .xlsx file into a `Grid` of text cells."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Self
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cflesson.files import USUAL_ENCODINGS, decode_text
from cflesson.io.errors import Option, ReadError, advice
from cflesson.io.options import ReadOptions, check_choice, tidy
from cflesson.io.zip_or_folder import check_size
from cflesson.recsys.arrays import Ints

if TYPE_CHECKING:
    from openpyxl import Workbook

Texts = NDArray[np.object_]
HEAD_ROWS = 100  # The table must start within this many rows that are not empty.
MAX_CSV_CELLS = 150_000_000
_OTHER_ENCODINGS = [*(f"cp125{n}" for n in "01345678"), "shift_jis", "gb18030", "big5", "euc_kr"]
_SEPARATORS = "\t;,|: "  # A line that has two of these is cut at the earlier.
_UNIT_SEPARATOR = "\x1f"
_QUOTES = "Put a cell that holds the separator in quotes, and close every quote."
MAX_XLSX_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 300_000_000


@dataclass(frozen=True)
class Grid:
    """A file's cells as text. `lines` and `columns` count from 1, as an editor shows them."""

    cells: Texts
    lines: Ints
    columns: Ints
    separator: str = ""

    @classmethod
    def of(cls, cells: Texts, lines: Ints, separator: str = "") -> Self:
        """The grid of `cells` without its empty rows and columns."""
        filled = cells != ""
        rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
        if (len(rows), len(columns)) != cells.shape:
            cells = cells[np.ix_(rows, columns)]
        return cls(cells, lines[rows], columns + 1, separator)

    @cached_property
    def head(self) -> list[list[str]]:
        """The first rows, tidied."""
        return [[cell and tidy(cell) for cell in row] for row in self.cells[:HEAD_ROWS]]

    def below(self, row: int) -> Self:
        """What comes after `row`."""
        return replace(self, cells=self.cells[row + 1 :], lines=self.lines[row + 1 :])


def check_cells(rows: int, columns: int, most: int) -> None:
    if rows * columns > most:
        raise ValueError(
            f"It has {rows:,} rows of {columns:,} columns, which is past the limit of {most:,} "
            "cells. Take a part of it, or save it as CSV with a row for each rating."
        )


def read_grid(content: bytes, options: ReadOptions) -> Grid:
    """The cells of a CSV file or of a workbook, which is a zip whatever it has been named."""
    return (_read_xlsx if content.startswith(b"PK\3\4") else read_csv)(content, options)


def read_csv(content: bytes, options: ReadOptions) -> Grid:
    encodings = [options["encoding"]] if "encoding" in options else USUAL_ENCODINGS
    if (text := decode_text(content, encodings)) is None:
        raise ReadError(
            f"It is not text in {' or '.join(encodings)}. ",
            *advice(
                'Save it as "CSV UTF-8", or name its encoding, as in {}.',
                Option("encoding", "cp1251", _OTHER_ENCODINGS),
            ),
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    separator = options.get("sep") or _sniff(text)
    if len(separator) > 1:
        # MovieLens's "::" files. They quote nothing, and the fast parser takes one character.
        text, separator = text.replace(separator, _UNIT_SEPARATOR), _UNIT_SEPARATOR
    count = text.count("\n") + (not text.endswith("\n"))
    width = max(line.count(separator) for line in _first_lines(text) or [""]) + 1
    check_cells(count, width, MAX_CSV_CELLS)
    try:
        table = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=separator,
            quoting=csv.QUOTE_NONE if separator == _UNIT_SEPARATOR else csv.QUOTE_MINIMAL,
            names=range(width),
            index_col=False,
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    except pd.errors.ParserError as error:
        _starting_lines(text, separator)
        said = str(error).rpartition("error: ")[2].strip()
        raise ValueError(f"{said}. {_QUOTES}") from error
    lines = np.arange(1, count + 1) if len(table) == count else _starting_lines(text, separator)
    return Grid.of(table.to_numpy(), lines, separator)


def _first_lines(text: str) -> list[str]:
    return [line[0] for line in islice(re.finditer(r".*\S.*", text), HEAD_ROWS)]


def _sniff(text: str) -> str:
    """The separator. Each line has a vote, so that a title or a short row does not decide."""
    sniffer, votes = csv.Sniffer(), Counter[str]()
    sniffer.preferred = list(_SEPARATORS)
    for line in (lines := _first_lines(text)):
        with suppress(csv.Error):
            votes[sniffer.sniff(line[:300], _SEPARATORS).delimiter] += 1
    best = max(_SEPARATORS, key=lambda mark: (votes[mark], sum(mark in line for line in lines)))
    return best.replace(":", "::")


def _starting_lines(text: str, separator: str) -> Ints:
    """The line on which each row starts, where some cell runs over several.

    Reading strictly tells such a cell from a quote left open, which swallows the rows after it.
    """
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    starts = [1]
    try:
        starts.extend(rows.line_num + 1 for _ in rows)
    except csv.Error as error:
        raise ValueError(f"Line {starts[-1]} has a stray quotation mark. {_QUOTES}") from error
    return np.array(starts[:-1])


def _read_xlsx(content: bytes, options: ReadOptions) -> Grid:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(sum(part.file_size for part in archive.infolist()), MAX_UNPACKED_BYTES)
        # openpyxl warns of styles and drop-down lists that it cannot keep; only values matter here.
        with warnings.catch_warnings(action="ignore"):
            return _read_sheet(content, options)
    except (zipfile.BadZipFile, KeyError, OSError, ParseError) as error:
        raise ValueError(f"It cannot be opened as an .xlsx workbook ({error}).") from error


def _read_sheet(content: bytes, options: ReadOptions) -> Grid:
    from openpyxl import load_workbook  # Slow to import, and most files are CSV.

    book = load_workbook(io.BytesIO(content), read_only=True)
    name = options.get("sheet") or _only_table(book)
    check_choice("sheet", name, book.sheetnames)
    rows = dict(_sheet_rows(book, name))
    formulas = [(n, c) for n, row in rows.items() for c, text in enumerate(row) if text[:1] == "="]
    if formulas:
        rows = dict(
            _sheet_rows(load_workbook(io.BytesIO(content), read_only=True, data_only=True), name)
        )
        if not any("".join(rows.get(n, [])[c : c + 1]) for n, c in formulas):
            raise ValueError(
                f"The formula on line {formulas[0][0]} has no saved result. Open the workbook in a "
                "spreadsheet program and save it again."
            )
    cells = np.full((len(rows), max(map(len, rows.values()), default=0)), "", dtype=object)
    for place, row in enumerate(rows.values()):
        cells[place, : len(row)] = row
    return Grid.of(cells, np.array(list(rows), dtype=int))


def _only_table(book: "Workbook") -> str:
    """Sheets of notes are passed over: a table has rows of three cells or more."""
    tables = [
        sheet.title
        for sheet in book.worksheets
        if any(
            sum(map(bool, row)) >= 3 for _, row in islice(_sheet_rows(book, sheet.title), HEAD_ROWS)
        )
    ]
    if len(tables) > 1:
        raise ReadError(
            f"Several sheets hold a table: {', '.join(tables)}. ",
            *advice("Choose one, as in {}.", Option("sheet", tables[0], tables)),
        )
    return (tables or book.sheetnames)[0]


def _sheet_rows(book: "Workbook", name: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, by number."""
    sheet, count, width = book[name], 0, 0
    sheet.reset_dimensions()  # Some programs record too small a size, and rows would be lost.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        row = list(map(_cell_text, values))
        while row and not row[-1]:
            row.pop()
        if row:
            count, width = count + 1, max(width, len(row))
            check_cells(count, width, MAX_XLSX_CELLS)
            yield number, row


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).strip()
