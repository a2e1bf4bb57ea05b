"""One rater grows more generous. The cosine moves, and Pearson's correlation does not."""

from functools import partial

import pandas as pd

from cflesson import recsys
from cflesson.display import number, palette
from cflesson.widgets.controls import menu, slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.explorers._arithmetic import Comparison
from cflesson.widgets.svg import Drawing, Plot, Scale

RATER = "Brenda"
SHIFTS = [-1 + quarter / 4 for quarter in range(13)]  # These keep her 2s and 3s on the scale.
PROFILES = Plot(Scale(-0.4, 3.4, 34, 330), Scale(0.7, 5.2, 200, 34))
ADDED = Scale(SHIFTS[0], SHIFTS[-1], 430, 700)
# Each measure's name, its colour, and the height of the foot of its panel.
PANELS = {"cosine": ("Cosine", palette.PURPLE, 98), "pearson": ("Pearson", palette.GREEN, 200)}


def generosity() -> Explorer:
    """Add stars to all of Brenda's ratings, and see which measure mistakes that for taste.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.generosity().title
    'Cosine mistakes generosity for taste'
    """
    table = recsys.rating_matrix(recsys.datasets.fitting_room()).T  # A column a person.
    others = [name for name in table.columns if name != RATER]
    rater = table[RATER].to_numpy()
    tracks = {
        (other, measure): [
            Comparison(measure, rater + shift, table[other].to_numpy()).value for shift in SHIFTS
        ]
        for other in others
        for measure in PANELS
    }
    controls = {
        "shift": slider(f"Stars added to {RATER}", 0, SHIFTS[0], SHIFTS[-1], 0.25),
        "other": menu("Compare with", others, "Carla"),
    }
    return Explorer("Cosine mistakes generosity for taste", partial(_draw, table, tracks), controls)


def _draw(
    table: pd.DataFrame, tracks: dict[tuple[str, str], list[float]], shift: float, other: str
) -> Scene:
    picture = Drawing(f"{RATER}’s and {other}’s ratings, and two measures of their likeness", 244)
    _profiles(picture, table, shift, other)
    ADDED.axis(picture, 200, f"stars added to {RATER}", [-1, 0, 1, 2])
    pair = table[RATER].to_numpy() + shift, table[other].to_numpy()
    sums = {}
    for measure, (name, colour, foot) in PANELS.items():
        comparison, track = Comparison(measure, *pair), tracks[other, measure]
        plot = _panel(picture, track, foot)
        plot.curve(picture, SHIFTS, track, colour, SHIFTS.index(shift))
        picture.text(ADDED.start, foot - 82, f"{name} {number(comparison.value)}", bold=True)
        sums[name] = comparison.arithmetic
    cosines = tracks[other, "cosine"]
    remark = (
        f"{RATER} likes the same garments best wherever you put the slider. Yet her cosine with "
        f"{other} runs from {number(min(cosines))} to {number(max(cosines))}. Pearson takes "
        f"off her mean first, and stays at {number(tracks[other, 'pearson'][0])}."
    )
    return Scene(
        picture, sums, remark if shift else f"These are {RATER}’s real ratings. Add some stars."
    )


def _panel(picture: Drawing, track: list[float], foot: int) -> Plot:
    """Axes round `track`. Both panels span the same amount, so their slopes can be compared."""
    middle = (min(track) + max(track)) / 2
    plot = Plot(ADDED, Scale(middle - 0.12, middle + 0.12, foot, foot - 68))
    picture.box(ADDED.start, plot.y.end, ADDED.end - ADDED.start, 68, palette.GREY, 0.08)
    plot.gridlines(
        picture, [tick / 10 for tick in range(-10, 11) if abs(tick / 10 - middle) < 0.11]
    )
    return plot


def _profiles(picture: Drawing, table: pd.DataFrame, shift: float, other: str) -> None:
    PROFILES.axes(picture, ("", []), ("rating", range(1, 6)))
    for place, garment in enumerate(table.index):
        picture.column_heading(PROFILES.x(place), PROFILES.y.start + 28, garment)
    places = range(len(table))
    picture.line(PROFILES.at(places, table[RATER]), palette.AMBER, opacity=0.6, dashed=True)
    for x, name, ratings, colour in [
        (190, RATER, table[RATER] + shift, palette.AMBER),
        (270, other, table[other], palette.BLUE),
    ]:
        picture.line(PROFILES.at(places, ratings), colour, width=2)
        picture.dots(PROFILES.at(places, ratings), colour)
        picture.legend_entry(x, 16, name, colour)
