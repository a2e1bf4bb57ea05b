"""Cut CSV, TSV and their relations into a grid."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

import charset_normalizer
import numpy as np
import pandas as pd

from cflesson.io.errors import Option, ReadError, advice
from cflesson.io.grid import HEAD, Grid, check_cells
from cflesson.io.options import Options
from cflesson.recsys.arrays import Ints

MAX_CELLS = 150_000_000
_ENCODINGS = ["UTF-8", "UTF-16", "Windows-1252"]
_SEPARATORS = "\t;,|: "  # A line that has two of these is cut at the earlier.
_UNIT_SEPARATOR = "\x1f"
_QUOTES = "Put a cell that holds the separator in quotes, and close every quote."


def read_delimited(content: bytes, options: Options) -> Grid:
    encodings = [options["encoding"]] if "encoding" in options else _ENCODINGS
    readings = charset_normalizer.from_bytes(content, cp_isolation=encodings)
    # The shortest is UTF-8 where that is valid. `best()` can turn its "−" into three letters.
    decoded = min(readings, key=lambda reading: len(str(reading)), default=None)
    if decoded is None or "\0" in (text := str(decoded)):
        raise ReadError(
            f"It is not text in {' or '.join(encodings)}. ",
            *advice(
                'Save it as "CSV UTF-8", or name its encoding, as in {}.',
                Option("encoding", "cp1251"),
            ),
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    separator = options.get("sep") or _sniff(text)
    if len(separator) > 1:
        # MovieLens's "::" files. They quote nothing, and the fast parser takes one character.
        text, separator = text.replace(separator, _UNIT_SEPARATOR), _UNIT_SEPARATOR
    count = text.count("\n") + (not text.endswith("\n"))
    width = max(line.count(separator) for line in _first_lines(text) or [""]) + 1
    check_cells(count, width, MAX_CELLS)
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
    return [line[0] for line in islice(re.finditer(r".*\S.*", text), HEAD)]


def _sniff(text: str) -> str:
    """Each line has a vote, so that a title or a short row does not decide."""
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
