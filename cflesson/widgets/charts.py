"""The pieces that explorers' pictures share: scales, axes, bars, keys and cells."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cflesson.display import number, palette
from cflesson.widgets.drawing import Drawing, Point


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
