"""Two people's ratings against each other, as each measure of similarity sees them."""

import math
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd

from cflesson import recsys
from cflesson.display import number, palette
from cflesson.widgets import svg
from cflesson.widgets.controls import menu
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.explorers._arithmetic import MEASURES, Comparison
from cflesson.widgets.svg import Drawing, Plot, Scale

PLOT = Plot(Scale(0, 5.5, 40, 300), Scale(0, 5.5, 270, 30))
BARS = Scale(-1, 1, 466, 642)
OPENING = {"Fitting room": ("Carla", "Alice"), "MovieLens": ("user 73", "user 520")}
REMARKS = {
    "jaccard": "Jaccard counts the dots, and never looks at where they are.",
    "cosine": "Cosine measures from 0, so every shared rating counts as agreement. What only one "
    "of them rated adds to a length.",
    "cosine_shared": "Measured from 0, every dot counts as agreement, so this is high for almost "
    "any two people.",
    "centred_cosine": "The cross is at each one’s overall mean. What only one of them rated adds "
    "to a length, which pulls the result towards 0.",
    "pearson_overall": "The cross is at each one’s overall mean, and only the dots count.",
    "pearson": "The cross is at the middle of the dots, and only the dots count. Pearson asks "
    "how nearly they lie on a sloping line.",
}
NO_DOTS = "These two have rated nothing in common, so there are no dots, and nothing to compare."


def scatter() -> Explorer:
    """Choose any two people and a measure, and see what it measures from.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.scatter().title
    'The same two people, six different similarities'
    """
    source, (first, second) = next(iter(OPENING.items()))
    controls = {
        "source": menu("Table", list(OPENING), source),
        "first": menu("Across", list(_people(source)), first),
        "second": menu("Up", list(_people(source)), second),
        "measure": menu("Measure", list(MEASURES), "pearson"),
    }

    def offer_people(change: dict[str, str]) -> None:
        with explorer.held():
            for control, name in zip(("first", "second"), OPENING[change["new"]], strict=True):
                controls[control].widget.options = list(_people(change["new"]))
                controls[control].widget.value = name

    controls["source"].widget.observe(offer_people, "value")
    explorer = Explorer("The same two people, six different similarities", _draw, controls)
    return explorer


@cache
def _people(source: str) -> dict[str, pd.Series]:
    """Each person's ratings, by a number for each item."""
    if source == "MovieLens":
        ratings = recsys.datasets.movielens()
        ratings["user"] = "user " + ratings["user"].astype("str")
    else:
        ratings = recsys.datasets.fitting_room()
    values = ratings["rating"].set_axis(ratings["item"].factorize()[0])
    return {str(name): own for name, own in values.groupby(ratings["user"].to_numpy(), sort=False)}


def _draw(source: str, first: str, second: str, measure: str) -> Scene:
    a, b = (row.to_numpy() for row in _people(source)[first].align(_people(source)[second]))
    chosen = Comparison(measure, a, b)
    picture = Drawing(f"{first}’s ratings against {second}’s, and six similarities", 312)
    PLOT.axes(picture, (f"rating by {first}", range(6)), (f"rating by {second}", range(6)))
    _dots(picture, chosen)
    _bars(picture, chosen)
    alone = (np.count_nonzero(~np.isnan(ratings)) - len(chosen.shared) for ratings in (a, b))
    sums = {
        "Rated": f"{len(chosen.shared)} by both, {next(alone)} by {first} alone, "
        f"{next(alone)} by {second} alone",
        "Subtracted": _subtracted(chosen, first, second),
        measure: chosen.arithmetic,
    }
    return Scene(picture, sums, REMARKS[measure] if len(chosen.shared) else NO_DOTS)


def _subtracted(chosen: Comparison, first: str, second: str) -> str:
    if chosen.measure == "jaccard":
        return "nothing, as Jaccard does not use the ratings’ values"
    if recsys.MEASURES[chosen.measure].subtracts == "nothing":
        return f"nothing, so x = rating by {first}, y = rating by {second}"
    x, y = chosen.origin(chosen.a), chosen.origin(chosen.b)
    if math.isnan(x):
        return "nothing, as there are no shared ratings to take the means of"
    return f"x = rating by {first} − {number(x, 2)}, y = rating by {second} − {number(y, 2)}"


def _dots(picture: Drawing, chosen: Comparison) -> None:
    x, y = chosen.origin(chosen.a), chosen.origin(chosen.b)
    has_origin = chosen.measure != "jaccard" and not math.isnan(x)
    if has_origin:
        for across, up in [(0, 0), (0, 5.5), (5.5, 0), (5.5, 5.5)]:
            top, bottom = sorted([PLOT.y(y), PLOT.y(up)])
            colour = palette.BLUE if across == up else palette.ORANGE
            picture.box(PLOT.x(x), top, PLOT.x(across) - PLOT.x(x), bottom - top, colour, 0.09)
        picture.line(PLOT.horizontal(y), "currentColor", dashed=True)
        picture.line(PLOT.vertical(x), "currentColor", dashed=True)
    pairs = Counter(zip(chosen.a[chosen.shared], chosen.b[chosen.shared], strict=True))
    most = max(pairs.values(), default=1)
    for (a, b), count in sorted(pairs.items()):
        product = round((a - x) * (b - y), 9) * has_origin
        radius = max(2.5, round((6 if most == 1 else 10) * (count / most) ** 0.5, 1))
        colour = svg.sign_colour(product) if product else palette.GREY
        picture.dots(PLOT.at([a], [b]), colour, radius=radius)
    if has_origin:
        picture.legend_entry(350, 244, "adds to Σxy: they agree", palette.BLUE)
        picture.legend_entry(520, 244, "takes away: they differ", palette.ORANGE)
    picture.caption(350, 266, "A dot is an item that both rated. Larger dots are several.")


def _bars(picture: Drawing, chosen: Comparison) -> None:
    for tick in (-1, 0, 1):
        picture.caption(BARS(tick), 14, number(tick), "middle")
    for place, measure in enumerate(MEASURES):
        y, is_chosen = 42 + 32 * place, measure == chosen.measure
        if is_chosen:
            picture.box(342, y - 15, 378, 30, palette.AMBER, 0.15)
        picture.text(350, y, measure, bold=is_chosen)
        value = MEASURES[measure](chosen.a, chosen.b)
        BARS.bar(picture, y, value, faint=not is_chosen)
