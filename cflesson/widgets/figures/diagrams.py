"""Drawings of ideas: ratings as arrows, opinions flowing into a prediction, a chain of tries."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from cflesson.display import number, palette
from cflesson.recsys import Explanation
from cflesson.widgets.figures.canvas import INK, SERIES, canvas, picture

Point = tuple[float, float]


@picture
def arrows(panels: Mapping[str, pd.DataFrame], title: str) -> tuple[Figure, str]:
    """Each row of a two-column table as an arrow from the origin, a panel for each table.

    Parameters
    ----------
    panels : mapping of str to DataFrame
        Each panel's heading, and its table of two columns.
    title : str
        The point that the figure makes.

    Returns
    -------
    Picture
        An image, with a description in `alt`. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> matrix = cf.rating_matrix(cf.datasets.fitting_room())
    >>> panels = {"Raw": matrix.iloc[:, :2].dropna()}
    >>> cf.figures.arrows(panels, "Tastes")  # doctest: +ELLIPSIS
    Figure: Tastes. People's ratings of two items...
    """
    figure = canvas(title, 3.6)
    tables = zip(figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True)
    for axes, (name, table) in tables:
        points = table.to_numpy()
        reach = np.abs(points).max() * 1.35
        limits = (-reach if points.min() < 0 else 0, reach)
        axes.set(title=name, xlim=limits, ylim=limits, aspect="equal")
        axes.set(xlabel=table.columns[0], ylabel=table.columns[1])
        axes.grid()
        for person, (x, y), colour in zip(table.index, points, cycle(SERIES)):
            _arrow(axes, (0, 0), (x, y), colour, 2)
            axes.text(x, y + np.copysign(reach / 14, y), person, ha="center", va="center")
    return figure, f"People's ratings of two items, drawn as arrows: {'; '.join(panels)}."


@picture
def flow(why: Explanation, title: str) -> tuple[Figure, str]:
    """Each neighbour's opinion, along an arrow as thick as their weight, into the prediction.

    Parameters
    ----------
    why : Explanation
        What a user-based model's `explain` returns.
    title : str
        The point that the figure makes.

    Returns
    -------
    Picture
        An image, with a description in `alt`. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
    >>> why = model.explain("Carla", "Satin Chemise")
    >>> cf.figures.flow(why, "Two pulls")  # doctest: +ELLIPSIS
    Figure: Two pulls. Arrows run from each neighbour...
    """
    neighbours = why.neighbours.to_dict("records")
    figure, axes = _board(title, 1 + 1.05 * len(neighbours))
    heights = 1 - (np.arange(len(neighbours)) + 0.5) / len(neighbours)
    for height, row in zip(heights, neighbours, strict=True):
        opinion = (
            f"{row['neighbour']} gave {number(row['rating'])}\nagainst a mean of "
            f"{number(row['offset'], 2)}:\n{number(row['deviation'], signed=True)}"
        )
        _box(axes, (0.12, height), opinion, palette.GREY)
        colour, end = SERIES[int(row["similarity"] < 0)], 0.5 + (height - 0.5) / 3
        _arrow(axes, (0.25, height), (0.66, end), colour, 1 + 5 * abs(row["similarity"]))
        label = f"similarity {number(row['similarity'])}\npull {number(row['pull'], signed=True)}"
        side = 1 if height >= 0.5 else -1
        axes.text(0.46, (height + end) / 2 + side * 0.14, label, ha="center", va="center")
    pulls = " ".join(number(row["pull"], signed=True) for row in neighbours)
    total = f"{number(why.start)} {pulls} = {number(why.unclipped)}"
    total = total.replace(" −", " − ").replace(" +", " + ")
    _box(axes, (0.835, 0.5), f"{why.user}'s mean, plus the pulls\n\n{total}", palette.AMBER)
    return figure, f"Arrows run from each neighbour to the prediction: {total}."


@picture
def chain(links: Mapping[str, str], title: str) -> tuple[Figure, str]:
    """A row of things to try in turn, each with what it needs.

    Parameters
    ----------
    links : mapping of str to str
        Each thing to try, and what it needs.
    title : str
        The point that the figure makes.

    Returns
    -------
    Picture
        An image, with a description in `alt`. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> links = {"Neighbours": "shared ratings", "Mean": "nothing"}
    >>> cf.figures.chain(links, "Fallbacks")  # doctest: +ELLIPSIS
    Figure: Fallbacks. Boxes joined by arrows: Neighbours; else Mean...
    """
    figure, axes = _board(title, 2)
    step = 1 / len(links)
    for place, (name, needs) in enumerate(links.items()):
        middle = (place + 0.5) * step
        _box(axes, (middle, 0.68), name.replace(" + ", "\n+ "), palette.BLUE)
        axes.text(middle, 0.1, f"needs\n{needs}", ha="center", va="center", fontsize=9.5)
        if place:
            gap = place * step
            _arrow(axes, (gap - 0.035, 0.68), (gap + 0.035, 0.68), INK, 1.2)
            axes.text(gap, 0.76, "else", ha="center", fontsize=9)
    return figure, f"Boxes joined by arrows: {'; else '.join(links)}."


def _board(title: str, height: float) -> tuple[Figure, Axes]:
    figure = canvas(title, height)
    axes = figure.add_subplot(xlim=(0, 1), ylim=(0, 1))
    axes.set_axis_off()
    return figure, axes


def _box(axes: Axes, at: Point, text: str, colour: str) -> None:
    look = {"boxstyle": "round,pad=0.55", "facecolor": to_rgba(colour, 0.15), "edgecolor": colour}
    axes.text(*at, text, ha="center", va="center", bbox=look)


def _arrow(axes: Axes, start: Point, end: Point, colour: str, width: float) -> None:
    look = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=look | {"mutation_scale": 10 + 2 * width})
