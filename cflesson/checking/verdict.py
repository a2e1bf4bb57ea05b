"""The judge's word on one answer, and how it is shown."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Any, Literal

from cflesson.checking.values import Labelled, Other, Table, differing, is_nan, is_number
from cflesson.display import number, render

Status = Literal["correct", "incorrect", "error", "timeout", "not_attempted"]
HEADINGS: dict[Status, str] = {
    "correct": "✓ Correct",
    "incorrect": "✗ Not yet",
    "error": "✗ Error",
    "timeout": "✗ Out of time",
    "not_attempted": "○ Not attempted",
}
_MOST_ROWS, _MOST_COLUMNS, _WIDEST = 14, 10, 200


@dataclass(frozen=True)
class Exhibit:
    """A value laid out for reading: a grid of text, in which `marked` cells are wrong."""

    caption: str
    grid: list[list[str]]
    has_header: bool = False
    marked: frozenset[tuple[int, int]] = frozenset()

    @property
    def lines(self) -> list[str]:
        widths = [max(map(len, column)) for column in zip(*self.grid, strict=True)]
        return ["  ".join(map(str.rjust, row, widths)).rstrip() for row in self.grid]


@dataclass(frozen=True)
class StepMark:
    """The mark for one step of a by-hand answer. `mistakes` names every cause that fits."""

    label: str
    status: Status
    message: str = ""
    mistakes: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of judging one answer.

    `mistakes` names the causes found. `inputs` and `results` show a failing case, and `call` is the
    code that repeats it, unless the case is too large to show whole.
    """

    id: str
    max_points: float
    status: Status
    message: str = ""
    mistakes: tuple[str, ...] = ()
    line: str = ""
    inputs: tuple[Exhibit, ...] = ()
    results: tuple[Exhibit, ...] = ()
    steps: tuple[StepMark, ...] = ()
    notes: tuple[str, ...] = ()
    call: str = ""

    @property
    def points(self) -> float:
        return self.max_points if self.status == "correct" else 0

    def _repr_html_(self) -> str:
        return render("verdict.html", verdict=self, headings=HEADINGS)

    def __repr__(self) -> str:
        return render("verdict.txt", verdict=self, headings=HEADINGS).strip()


def exhibit(caption: str, value: Any, wrong: Collection[Hashable] = ()) -> Exhibit:
    """Lay out a plain value, marking the cells whose keys are in `wrong`."""
    if isinstance(value, Labelled) and value.labels:
        entries = list(zip(value.labels, value.values, strict=True))[:_MOST_ROWS]
        grid = [[str(label)[:40], _text(cell)] for label, cell in entries]
        marked = {(row, 1) for row, (label, _) in enumerate(entries) if label in wrong}
    elif isinstance(value, Table) and value.labels:
        labels, columns = value.labels[:_MOST_ROWS], value.columns[:_MOST_COLUMNS]
        grid = [["", *(str(column)[:40] for column in columns)]] + [
            [str(label)[:40], *map(_text, row[:_MOST_COLUMNS])]
            for label, row in zip(labels, value.rows, strict=False)
        ]
        marked = {
            (row, place)
            for row, label in enumerate(labels, 1)
            for place, column in enumerate(columns, 1)
            if (label, column) in wrong
        }
    else:
        return Exhibit(caption, [[_text(value)]])
    if len(value.labels) > _MOST_ROWS:
        grid.append(["…"] * len(grid[0]))
    return Exhibit(caption, grid, isinstance(value, Table), frozenset(marked))


def side_by_side(expected: Any, actual: Any, *, caption: str = "Expected") -> tuple[Exhibit, ...]:
    """The right result and the learner's; a tuple of tables is shown part by part."""
    parts = [
        exhibit(f"{name}, {place}", part)
        for name, value in ((caption, expected), ("Yours", actual))
        if isinstance(value, tuple | list) and value and isinstance(value[0], Table)
        for place, part in zip(("first", "second", "third"), value, strict=False)
    ]
    if len(parts) > 2:
        return tuple(parts)
    return exhibit(caption, expected), exhibit("Yours", actual, differing(expected, actual))


def _text(value: Any) -> str:
    if is_number(value):
        return "NaN" if is_nan(value) else number(value, 5)
    match value:
        case list() | tuple():
            text = ", ".join(map(_text, value[:_WIDEST]))
            text = f"[{text}]" if isinstance(value, list) else f"({text})"
        case frozenset():
            text = f"{{{', '.join(sorted(map(_text, value)))}}}"
        case Labelled() | Table():
            name = "Series" if isinstance(value, Labelled) else "DataFrame"
            text = f"a {name} of {len(value.labels)} rows" if value.labels else f"an empty {name}"
        case Other(description):
            text = f"<{description}>"
        case _:
            text = repr(value)
    return text if len(text) <= _WIDEST else text[:_WIDEST] + "…"
