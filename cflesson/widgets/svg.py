"""The charts in live widgets, which are drawn as SVG because matplotlib is too slow for a slider.

A `Drawing` collects shapes and text in pixels, for the template `drawing.svg`. A `Scale` turns
values into pixels along one axis, and a `Plot` along two. Each of those draws on a `Drawing`.

Lengths are in pixels, from the top left. A mark with no colour takes the page's text colour.
"""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cflesson.display import number, palette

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
    """A picture. Boxes lie at the back, then lines, then dots, then text. `alt` describes it."""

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
        sides = map(_rounded, (min(x, x + width), y, abs(width), height))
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
        self.lines.append(Line(_rounded_points(points), colour, width, opacity, dashed))

    def dots(
        self,
        points: Iterable[Point],
        colour: str,
        *,
        radius: float = 5,
        opacity: float = 1,
        hollow: bool = False,
    ) -> None:
        self.dotted.append(Dots(_rounded_points(points), colour, radius, opacity, hollow))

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
            self.texts.append(
                Text(_rounded(x), _rounded(foot), str(text), anchor, size, bold, faint)
            )

    def caption(self, x: float, y: float, text: object, anchor: Anchor = "start") -> None:
        """Small, faint text, such as a tick's label."""
        self.text(x, y, text, anchor, size=12, faint=True)

    def legend_entry(
        self, x: float, y: float, text: str, colour: str, hollow: bool = False
    ) -> None:
        self.dots([(x + 5, y)], colour, hollow=hollow)
        self.text(x + 16, y, text, size=12)

    def matrix_cell(
        self, x: float, y: float, width: float, text: str, colour: str, opacity: float
    ) -> None:
        """A coloured box with `text` in it, centred on (x, y)."""
        self.box(x - width / 2 + 1, y - 14, width - 2, 28, colour, opacity)
        self.text(x, y, text, "middle")

    def column_heading(self, x: float, y: float, text: str) -> None:
        """A narrow column's heading, in lines that end at the height `y`."""
        for place, line in enumerate(reversed(textwrap.wrap(text, 9, break_long_words=False))):
            self.caption(x, y - 14 * place, line, "middle")


def _rounded(length: float) -> float:
    # The nudge keeps a length such as 12.25 from rounding up on one machine and down on another.
    return int(length * 10 + 0.50001) / 10


def _rounded_points(points: Iterable[Point]) -> list[Point]:
    return [(_rounded(x), _rounded(y)) for x, y in points]


@dataclass(frozen=True)
class Scale:
    """Puts values from `low` to `high` at pixels from `start` to `end`; others, at the edge."""

    low: float
    high: float
    start: float
    end: float
    log: bool = False

    def __call__(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        if self.log:
            share = math.log(value / self.low) / math.log(self.high / self.low)
        else:
            share = (value - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def axis(self, picture: Drawing, y: float, title: str, ticks: Sequence[float]) -> None:
        """Draw the scale as a horizontal axis at the height `y`."""
        picture.line([(self.start, y), (self.end, y)], opacity=0.7)
        for tick in ticks:
            picture.line([(self(tick), y), (self(tick), y + 4)], opacity=0.7)
            picture.caption(self(tick), y + 14, number(tick), "middle")
        picture.caption(self.middle, y + 32, title, "middle")

    def bar(self, picture: Drawing, y: float, value: float, *, faint: bool = False) -> None:
        """Draw a bar from 0 to `value` on a track, with the value written after the track."""
        zero = self(0)
        picture.box(self.start, y - 7, self.end - self.start, 14, palette.GREY, 0.12)
        picture.line([(zero, y - 10), (zero, y + 10)])
        if not math.isnan(value):
            opacity = 0.3 if faint else 0.85
            picture.box(zero, y - 7, self(value) - zero, 14, sign_colour(value), opacity)
        picture.text(self.end + 8, y, number(value), faint=faint)


@dataclass(frozen=True)
class Plot:
    """Two scales at right angles."""

    x: Scale
    y: Scale

    def at(self, xs: Iterable[float], ys: Iterable[float]) -> list[Point]:
        """Where each pair lies. A pair with a blank lies nowhere."""
        pairs = zip(xs, ys, strict=True)
        return [(self.x(x), self.y(y)) for x, y in pairs if not math.isnan(x + y)]

    def horizontal(self, y: float) -> list[Point]:
        return [(self.x.start, self.y(y)), (self.x.end, self.y(y))]

    def vertical(self, x: float) -> list[Point]:
        return [(self.x(x), self.y.start), (self.x(x), self.y.end)]

    def axes(
        self, picture: Drawing, across: tuple[str, Sequence[float]], up: tuple[str, Sequence[float]]
    ) -> None:
        """Draw both axes. Each axis is its title and its ticks."""
        self.x.axis(picture, self.y.start, *across)
        picture.caption(self.x.start - 30, self.y.end - 18, up[0])
        self.gridlines(picture, up[1])

    def gridlines(self, picture: Drawing, ticks: Sequence[float]) -> None:
        for tick in ticks:
            picture.line(self.horizontal(tick), opacity=0.25)
            picture.caption(self.x.start - 8, self.y(tick), number(tick), "end")

    def curve(
        self, picture: Drawing, xs: Sequence[float], ys: Sequence[float], colour: str, now: int
    ) -> None:
        """Draw a line through the values, with a dot on the one at the position `now`."""
        points = self.at(xs, ys)
        picture.line(self.vertical(xs[now]), opacity=0.6, dashed=True)
        picture.line(points, colour, width=2)
        picture.dots([points[now]], colour, radius=6)

    def curve_so_far(
        self, picture: Drawing, xs: Sequence[float], ys: Sequence[float], colour: str, now: int
    ) -> None:
        """Draw a curve that stops at `now`, which leaves the learner something to guess."""
        self.curve(picture, xs[: now + 1], ys[: now + 1], colour, now)


def sign_colour(value: float) -> str:
    """Blue for alike, above or upwards; orange for the opposite."""
    return palette.ORANGE if value < 0 else palette.BLUE
