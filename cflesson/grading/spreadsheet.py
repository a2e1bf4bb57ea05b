"""CSV files that go to and come from a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence


def escape_formula(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def to_csv(rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """With a byte-order mark, without which Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")
