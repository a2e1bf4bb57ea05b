"""A picture as a list of plain marks, which a template turns into SVG in about a millisecond.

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


@dataclass(frozen=True)
class Plot:
    """Two scales at right angles."""

    x: Scale
    y: Scale

    def at(self, xs: Iterable[float], ys: Iterable[float]) -> list[Point]:
        """Where each pair lies. A pair with a blank lies nowhere."""
        pairs = zip(xs, ys, strict=True)
        return [(self.x(x), self.y(y)) for x, y in pairs if not math.isnan(x + y)]

    def level(self, y: float) -> list[Point]:
        return [(self.x.start, self.y(y)), (self.x.end, self.y(y))]

    def upright(self, x: float) -> list[Point]:
        return [(self.x(x), self.y.start), (self.x(x), self.y.end)]

    def axes(
        self, picture: Drawing, across: tuple[str, Sequence[float]], up: tuple[str, Sequence[float]]
    ) -> None:
        """Draw both axes. Each axis is its title and its ticks."""
        ruler(picture, self.x, self.y.start, *across)
        picture.caption(self.x.start - 30, self.y.end - 18, up[0])
        self.rule(picture, up[1])

    def rule(self, picture: Drawing, ticks: Sequence[float]) -> None:
        for tick in ticks:
            picture.line(self.level(tick), opacity=0.25)
            picture.caption(self.x.start - 8, self.y(tick), number(tick), "end")


def ruler(picture: Drawing, x: Scale, y: float, title: str, ticks: Sequence[float]) -> None:
    """An axis across the picture at the height `y`."""
    picture.line([(x.start, y), (x.end, y)], opacity=0.7)
    for tick in ticks:
        picture.line([(x(tick), y), (x(tick), y + 4)], opacity=0.7)
        picture.caption(x(tick), y + 14, number(tick), "middle")
    picture.caption(x.middle, y + 32, title, "middle")


def curve(
    picture: Drawing, plot: Plot, xs: Sequence[float], ys: Sequence[float], colour: str, now: int
) -> None:
    """A line through the values, with a dot on the one at the position `now`."""
    points = plot.at(xs, ys)
    picture.line(plot.upright(xs[now]), opacity=0.6, dashed=True)
    picture.line(points, colour, width=2)
    picture.dots([points[now]], colour, radius=6)


def trail(
    picture: Drawing, plot: Plot, xs: Sequence[float], ys: Sequence[float], colour: str, now: int
) -> None:
    """A curve that stops at `now`, which leaves the learner something to guess."""
    curve(picture, plot, xs[: now + 1], ys[: now + 1], colour, now)


def bar(picture: Drawing, x: Scale, y: float, value: float, *, faint: bool = False) -> None:
    """A bar from 0 to `value` on a track, with the value written after the track."""
    picture.box(x.start, y - 7, x.end - x.start, 14, palette.GREY, 0.12)
    picture.line([(x(0), y - 10), (x(0), y + 10)])
    if not math.isnan(value):
        picture.box(x(0), y - 7, x(value) - x(0), 14, tone(value), 0.3 if faint else 0.85)
    picture.text(x.end + 8, y, number(value), faint=faint)


def key(picture: Drawing, x: float, y: float, text: str, colour: str, hollow: bool = False) -> None:
    """One entry of a legend."""
    picture.dots([(x + 5, y)], colour, hollow=hollow)
    picture.text(x + 16, y, text, size=12)


def cell(
    picture: Drawing, x: float, y: float, width: float, text: str, colour: str, opacity: float
) -> None:
    """One cell of a matrix, centred on (x, y)."""
    picture.box(x - width / 2 + 1, y - 14, width - 2, 28, colour, opacity)
    picture.text(x, y, text, "middle")


def heading(picture: Drawing, x: float, y: float, text: str) -> None:
    """A narrow column's heading, in lines that end at the height `y`."""
    for place, line in enumerate(reversed(textwrap.wrap(text, 9, break_long_words=False))):
        picture.caption(x, y - 14 * place, line, "middle")


def tone(value: float) -> str:
    """Blue for alike, above or upwards; orange for the opposite."""
    return palette.ORANGE if value < 0 else palette.BLUE


def short(label: object, most: int) -> str:
    """`label`, cut to `most` characters."""
    text = str(label)
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
