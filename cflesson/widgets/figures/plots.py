"""Charts of whatever a lesson has just computed."""

from collections.abc import Collection, Hashable, Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from cflesson.display import number, palette
from cflesson.widgets.figures.canvas import INK, SERIES, canvas, picture


@picture
def bars(
    values: pd.Series,
    title: str,
    *,
    x: str,
    mark: Collection[Hashable] = (),
    start: float | None = None,
) -> tuple[Figure, str]:
    """A bar for each value. With `start`, a dot, since a bar that skips 0 would mislead.

    Parameters
    ----------
    values : Series
        The length of each bar, by its label.
    title : str
        The point that the figure makes.
    x : str
        The label of the axis.
    mark : collection, optional
        The labels to colour. The other bars are then grey.
    start : float, optional
        Where the axis starts, if not at 0.

    Returns
    -------
    Picture
        An image, with a description in `alt`. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> matrix = cf.rating_matrix(cf.datasets.fitting_room())
    >>> cf.figures.bars(matrix.count(), "Counts", x="ratings")  # doctest: +ELLIPSIS
    Figure: Counts. A chart of ratings: ...
    """
    figure = canvas(title, 1.15 + 0.33 * len(values))
    axes, rows = figure.add_subplot(xlabel=x), np.arange(len(values))
    colours = [
        palette.GREY if mark and label not in mark else SERIES[int(value < 0)]
        for label, value in values.items()
    ]
    if start is None:
        axes.barh(rows, values, 0.62, color=colours)
        axes.axvline(0, color=palette.GREY, linewidth=0.8)
        axes.spines.left.set_visible(False)
    else:
        axes.hlines(rows, start, values, colors=palette.GREY, linewidth=0.8, linestyles="dotted")
        axes.scatter(values, rows, 70, colours, zorder=2)
    for row, value in enumerate(values):
        side = -1 if value < 0 else 1
        axes.annotate(
            number(value),
            (value, row),
            (8 * side, 0),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            va="center",
        )
    axes.margins(x=0.26 if values.min() < 0 else 0.14)
    axes.set(xlim=(start, None), ylim=(len(values) - 0.5, -0.5))
    axes.set_yticks(rows, [_short(label) for label in values.index])
    axes.tick_params(axis="y", length=0)
    listed = "; ".join(f"{label}, {number(value)}" for label, value in values.items())
    return figure, f"A chart of {x}: {listed}."


@picture
def lines(
    table: pd.DataFrame,
    title: str,
    *,
    x: str,
    y: str,
    log: bool = False,
    level: Mapping[str, float] | None = None,
) -> tuple[Figure, str]:
    """A line for each column against the index, and a dashed one at each named `level`.

    Parameters
    ----------
    table : DataFrame
        A column for each series.
    title : str
        The point that the figure makes.
    x, y : str
        The labels of the two axes.
    log : bool, default False
        Whether the horizontal axis is logarithmic.
    level : mapping of str to float, optional
        The name and height of each dashed line.

    Returns
    -------
    Picture
        An image, with a description in `alt`. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> import pandas as pd
    >>> table = pd.DataFrame({"k": [1, 2, 3], "RMSE": [1.1, 1.0, 0.9]})
    >>> cf.figures.lines(table, "Error", x="k", y="RMSE")  # doctest: +ELLIPSIS
    Figure: Error. A line chart of RMSE against k...
    """
    figure = canvas(title, 3.3)
    axes = figure.add_subplot(xlabel=x, ylabel=y)
    styles = zip(table.items(), cycle(SERIES), cycle("osD^v"), cycle(["-", "--", "-.", ":"]))
    for (name, column), colour, marker, dash in styles:
        # Markers tell the lines apart where there are few points, and dashes where there are many.
        look = f"{marker}-" if len(table) <= 15 else dash
        axes.plot(column.index, column, look, color=colour, linewidth=2, label=str(name))
    for name, height in (level or {}).items():
        axes.axhline(height, color=INK, linestyle="--", linewidth=1, label=name)
    if log:
        _logarithmic(axes)
    if log and len(table) <= 15:
        axes.set_xticks(table.index)
    if table.shape[1] > 1 or level:
        figure.legend(loc="outside right center")
    axes.grid(axis="y")
    return figure, f"A line chart of {y} against {x}{_each_of(table)}."


@picture
def histogram(table: pd.DataFrame, title: str, *, x: str, y: str) -> tuple[Figure, str]:
    """A histogram of each column, one above the other on the same scale.

    Parameters
    ----------
    table : DataFrame
        A column for each series.
    title : str
        The point that the figure makes.
    x, y : str
        The labels of the two axes.

    Returns
    -------
    Picture
        An image, with a description in `alt`. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> matrix = cf.rating_matrix(cf.datasets.fitting_room())
    >>> cf.figures.histogram(matrix, "Stars", x="stars", y="n")  # doctest: +ELLIPSIS
    Figure: Stars. A histogram of n by stars...
    """
    figure = canvas(title, 1.3 + 1.4 * table.shape[1])
    panels = figure.subplots(table.shape[1], sharex=True, squeeze=False)[:, 0]
    bins = np.histogram_bin_edges(table.stack().dropna(), 31).tolist()
    for axes, (name, column), colour in zip(panels, table.items(), cycle(SERIES)):
        axes.hist(column.dropna(), bins, color=colour, rwidth=0.9)
        axes.set_ylabel(y)
        if len(panels) > 1:
            axes.set_title(str(name), loc="left")
    panels[-1].set_xlabel(x)
    return figure, f"A histogram of {y} by {x}{_each_of(table)}."


@picture
def dots(
    table: pd.DataFrame, title: str, *, x: str, y: str | list[str], log: bool = False
) -> tuple[Figure, str]:
    """A dot for each row, placed by the columns `x` and `y`. Several `y` stand side by side.

    Parameters
    ----------
    table : DataFrame
        A row for each dot.
    title : str
        The point that the figure makes.
    x : str
        The column that is plotted across.
    y : str or list of str
        The column that is plotted upwards, or one for each panel.
    log : bool, default False
        Whether the horizontal axis is logarithmic.

    Returns
    -------
    Picture
        An image, with a description in `alt`. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> import pandas as pd
    >>> table = pd.DataFrame({"k": [1, 2, 3], "RMSE": [1.1, 1.0, 0.9]})
    >>> cf.figures.dots(table, "Error", x="k", y="RMSE")  # doctest: +ELLIPSIS
    Figure: Error. A scatter plot of RMSE against k: 3 dots...
    """
    figure, heights = canvas(title, 3.5), [y] if isinstance(y, str) else y
    size = float(np.clip(15000 / len(table), 5, 22))
    panels = figure.subplots(1, len(heights), sharey=True, squeeze=False)[0]
    for axes, up in zip(panels, heights, strict=True):
        axes.scatter(table[x], table[up], size, palette.BLUE, alpha=0.5, linewidths=0)
        axes.set(xlabel=x, ylabel=up)
        axes.grid(axis="y")
        if log:
            _logarithmic(axes)
    return figure, f"A scatter plot of {' and '.join(heights)} against {x}: {len(table):,} dots."


@picture
def arrivals(train: pd.DataFrame, test: pd.DataFrame, title: str) -> tuple[Figure, str]:
    """A dot for each rating at its date, in a row for its user, on either side of a time split.

    Parameters
    ----------
    train, test : DataFrame
        The two parts that `time_split` returns.
    title : str
        The point that the figure makes.

    Returns
    -------
    Picture
        An image, with a description in `alt`. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> train, test = cf.time_split(cf.datasets.movielens())
    >>> cf.figures.arrivals(train, test, "Dates")  # doctest: +ELLIPSIS
    Figure: Dates. A scatter plot of 671 users' ratings by date...
    """
    figure = canvas(title, 3.5)
    axes = figure.add_subplot(xlabel="date of rating", ylabel="users, in order of arrival")
    rows = pd.concat([train, test]).groupby("user")["timestamp"].min().rank(method="first")
    for part, colour in zip((train, test), SERIES, strict=False):
        years = 1970 + part["timestamp"] / (365.25 * 24 * 3600)
        axes.plot(years, part["user"].map(rows), ".", color=colour, markersize=2)
    cut = years.min()
    axes.axvline(cut, color=INK, linestyle="--", linewidth=1)
    axes.text(cut, 0, "training  ", ha="right")
    axes.text(cut, 0, "  test")
    return figure, f"A scatter plot of {len(rows)} users' ratings by date, cut in {int(cut)}."


def _logarithmic(axes: Axes) -> None:
    axes.set(xscale="log", xlabel=f"{axes.get_xlabel()} (log scale)")
    low, high = axes.get_xlim()
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1000 * low else (1,)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    axes.xaxis.set_minor_locator(NullLocator())


def _each_of(table: pd.DataFrame) -> str:
    return f", for each of: {'; '.join(map(str, table))}" if table.shape[1] > 1 else ""


def _short(label: Hashable) -> str:
    text = str(label)
    return text if len(text) <= 44 else f"{text[:35]}… {text[-6:]}"
