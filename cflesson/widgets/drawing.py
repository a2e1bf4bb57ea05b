"""A picture as a list of plain marks, which a template turns into SVG in about a millisecond.

Lengths are in pixels, from the top left. A mark with no colour takes the page's text colour.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cflesson.display import palette

WIDTH = 720  # What a notebook has to spare on a laptop, with the file browser open.
Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str
    opacity: float


class Line(NamedTuple):
    points: list[Point]
    colour: str
    width: float
    opacity: float
    dashed: bool


class Dots(NamedTuple):
    points: list[Point]
    colour: str
    radius: float
    opacity: float
    hollow: bool


class Text(NamedTuple):
    x: float
    y: float
    text: str
    anchor: Anchor
    size: int
    bold: bool
    faint: bool


@dataclass
class Drawing:
    """Boxes lie at the back, then lines, then dots, then text. `alt` says what it all shows."""

    alt: str
    height: int
    width: int = WIDTH
    boxes: list[Box] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    dotted: list[Dots] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)

    def box(
        self, x: float, y: float, width: float, height: float, colour: str, opacity: float = 0.85
    ) -> None:
        """A rectangle. A negative width runs to the left."""
        sides = map(_tidy, (min(x, x + width), y, abs(width), height))
        left, top, across, down = sides
        self.boxes.append(Box(left, top, across, down, colour, round(opacity + 1e-6, 2)))

    def line(
        self,
        points: Iterable[Point],
        colour: str = palette.GREY,
        *,
        width: float = 1,
        opacity: float = 1,
        dashed: bool = False,
    ) -> None:
        self.lines.append(Line(_tidied(points), colour, width, opacity, dashed))

    def dots(
        self,
        points: Iterable[Point],
        colour: str,
        *,
        radius: float = 5,
        opacity: float = 1,
        hollow: bool = False,
    ) -> None:
        self.dotted.append(Dots(_tidied(points), colour, radius, opacity, hollow))

    def text(
        self,
        x: float,
        y: float,
        text: object,
        anchor: Anchor = "start",
        *,
        size: int = 13,
        bold: bool = False,
        faint: bool = False,
    ) -> None:
        """One line of text, centred on the height `y`."""
        if text != "":
            foot = y + 0.35 * size
            self.texts.append(Text(_tidy(x), _tidy(foot), str(text), anchor, size, bold, faint))

    def caption(self, x: float, y: float, text: object, anchor: Anchor = "start") -> None:
        """Small, quiet text: a tick, a column's heading, a key."""
        self.text(x, y, text, anchor, size=12, faint=True)


def _tidy(length: float) -> float:
    # The nudge keeps a length such as 12.25 from rounding up on one machine and down on another.
    return int(length * 10 + 0.50001) / 10


def _tidied(points: Iterable[Point]) -> list[Point]:
    return [(_tidy(x), _tidy(y)) for x, y in points]
