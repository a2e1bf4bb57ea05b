"""The judge's word on one answer, and how it is shown."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Any, Literal

from cflesson.checking.values import (
    OtherValue,
    PlainFrame,
    PlainSeries,
    differing,
    is_nan,
    is_number,
)
from cflesson.display import number, render

Status = Literal["correct", "incorrect", "error", "timeout", "not_attempted", "answered"]
HEADINGS: dict[Status, str] = {
    "correct": "✓ Correct",
    "incorrect": "✗ Not yet",
    "error": "✗ Error",
    "timeout": "✗ Out of time",
    "not_attempted": "○ Not attempted",
    "answered": "● Answered",
}
_MAX_ROWS, _MAX_COLUMNS, _MAX_WIDTH = 14, 10, 200


@dataclass(frozen=True)
class ValueGrid:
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

    The status is "answered" if the answer is there but cannot be judged here: a written one, whose
    words are in `text`, or one that a hand-out holds no results for. `student_id` is the id that a
    by-hand answer's numbers came from. `credit` is the share of the points that a wrong one earns.
    """

    id: str
    max_points: float
    status: Status
    message: str = ""
    mistakes: tuple[str, ...] = ()
    line: str = ""
    inputs: tuple[ValueGrid, ...] = ()
    results: tuple[ValueGrid, ...] = ()
    steps: tuple[StepMark, ...] = ()
    notes: tuple[str, ...] = ()
    call: str = ""
    text: str = ""
    student_id: str = ""
    credit: float = 0

    @property
    def points(self) -> float:
        return (
            self.max_points if self.status == "correct" else round(self.max_points * self.credit, 9)
        )

    def _repr_html_(self) -> str:
        return render("verdict.html", verdict=self, headings=HEADINGS)

    def __repr__(self) -> str:
        return render("verdict.txt", verdict=self, headings=HEADINGS).strip()


def exhibit(caption: str, value: Any, wrong: Collection[Hashable] = ()) -> ValueGrid:
    """Lay out a plain value, marking the cells whose keys are in `wrong`."""
    if isinstance(value, PlainSeries) and value.labels:
        entries = list(zip(value.labels, value.values, strict=True))[:_MAX_ROWS]
        grid = [[str(label)[:40], _text(cell)] for label, cell in entries]
        marked = {(row, 1) for row, (label, _) in enumerate(entries) if label in wrong}
    elif isinstance(value, PlainFrame) and value.labels:
        labels, columns = value.labels[:_MAX_ROWS], value.columns[:_MAX_COLUMNS]
        grid = [["", *(str(column)[:40] for column in columns)]] + [
            [str(label)[:40], *map(_text, row[:_MAX_COLUMNS])]
            for label, row in zip(labels, value.rows, strict=False)
        ]
        marked = {
            (row, place)
            for row, label in enumerate(labels, 1)
            for place, column in enumerate(columns, 1)
            if (label, column) in wrong
        }
    else:
        return ValueGrid(caption, [[_text(value)]])
    if len(value.labels) > _MAX_ROWS:
        grid.append(["…"] * len(grid[0]))
    return ValueGrid(caption, grid, isinstance(value, PlainFrame), frozenset(marked))


def side_by_side(expected: Any, actual: Any, *, caption: str = "Expected") -> tuple[ValueGrid, ...]:
    """The right result and the learner's; a tuple of tables is shown part by part."""
    parts = [
        exhibit(f"{name}, {place}", part)
        for name, value in ((caption, expected), ("Yours", actual))
        if isinstance(value, tuple | list) and value and isinstance(value[0], PlainFrame)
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
            text = ", ".join(map(_text, value[:_MAX_WIDTH]))
            text = f"[{text}]" if isinstance(value, list) else f"({text})"
        case frozenset():
            text = f"{{{', '.join(sorted(map(_text, value)))}}}"
        case PlainSeries() | PlainFrame():
            name = "Series" if isinstance(value, PlainSeries) else "DataFrame"
            text = f"a {name} of {len(value.labels)} rows" if value.labels else f"an empty {name}"
        case OtherValue(description):
            text = f"<{description}>"
        case _:
            text = repr(value)
    return text if len(text) <= _MAX_WIDTH else text[:_MAX_WIDTH] + "…"
