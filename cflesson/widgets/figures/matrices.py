"""Pictures of rating matrices."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from cflesson.display import number, palette
from cflesson.widgets.figures.canvas import INK, canvas, picture

Cell = tuple[str, str]


@picture
def grid(matrix: pd.DataFrame, title: str, *, ask: Collection[Cell] = ()) -> tuple[Figure, str]:
    """The matrix, deeper where larger and orange where negative, with a "?" in each `ask` cell.

    Parameters
    ----------
    matrix : DataFrame
        A row for each user and a column for each item, with NaN for "not rated".
    title : str
        The point that the figure makes.
    ask : collection of (user, item), optional
        The cells to mark with a "?".

    Returns
    -------
    Picture
        An image, with a description in `alt`. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> matrix = cf.rating_matrix(cf.datasets.fitting_room())
    >>> cf.figures.grid(matrix, "Ratings")  # doctest: +ELLIPSIS
    Figure: Ratings. A table with columns ...
    """
    figure = canvas(title, 1.05 + 0.42 * len(matrix))
    _cells(figure.add_subplot(), matrix, ask)
    words = matrix.map(lambda value: "blank" if np.isnan(value) else number(value, 2))
    for user, item in ask:
        words.loc[user, item] = "question mark"
    rows = (f"{name}: {', '.join(row)}" for name, row in words.iterrows())
    return figure, f"A table with columns {', '.join(map(str, matrix))}. {'. '.join(rows)}."


@picture
def routes(matrix: pd.DataFrame, user: str, item: str) -> tuple[Figure, str]:
    """The two ways to a blank: down its column, and along its row.

    Parameters
    ----------
    matrix : DataFrame
        A row for each user and a column for each item, with NaN for "not rated".
    user, item : str
        The row and the column of the blank.

    Returns
    -------
    Picture
        An image, with a description in `alt`. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> matrix = cf.rating_matrix(cf.datasets.fitting_room())
    >>> cf.figures.routes(matrix, "Carla", "Satin Chemise")  # doctest: +ELLIPSIS
    Figure: Two routes to the same blank...
    """
    figure = canvas("Two routes to the same blank", 3.2)
    down, across = list(matrix.index).index(user), list(matrix.columns).index(item)
    by_users, by_items = figure.subplots(1, 2)
    _route(by_users, matrix, (down, across), np.indices(matrix.shape)[1] == across)
    _route(by_items, matrix, (down, across), np.indices(matrix.shape)[0] == down)
    by_users.set_xlabel(f"User-based: what did people like\n{user} give this item?")
    by_items.set_xlabel(f"Item-based: what did {user}\ngive items like this one?")
    return figure, (
        f"The matrix, twice. On the left, arrows run from the other ratings of {item} to "
        f"{user}'s blank. On the right, they run from {user}'s other ratings."
    )


@picture
def holes(matrix: pd.DataFrame, title: str) -> tuple[Figure, str]:
    """A mark for every rating in a large matrix, with the busiest users and items first.

    Parameters
    ----------
    matrix : DataFrame
        A row for each user and a column for each item, with NaN for "not rated".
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
    >>> cf.figures.holes(matrix, "Blanks")  # doctest: +ELLIPSIS
    Figure: Blanks. A mark for each of 13 ratings in 16 cells...
    """
    rated = matrix.notna().to_numpy()
    rated = rated[np.argsort(-rated.sum(axis=1), kind="stable")]
    rated = rated[:, np.argsort(-rated.sum(axis=0), kind="stable")]
    figure = canvas(title, 3.3)
    axes = figure.add_subplot(xlabel="films, most rated first", ylabel="users, busiest first")
    # As an image, with many more columns than pixels, most of the ratings would not be drawn.
    users, items = np.nonzero(rated)
    axes.plot(items, users, ",", color=palette.BLUE, alpha=0.3)
    axes.set(xlim=(0, rated.shape[1]), ylim=(len(rated), 0))
    axes.spines[:].set_visible(True)
    return figure, f"A mark for each of {rated.sum():,} ratings in {rated.size:,} cells."


def _cells(axes: Axes, matrix: pd.DataFrame, ask: Collection[Cell]) -> None:
    values = matrix.to_numpy(dtype=float)
    largest = np.nanmax(np.abs(values)) or 1
    for (down, across), value in np.ndenumerate(values):
        asked = (str(matrix.index[down]), str(matrix.columns[across])) in ask
        if asked:
            text, fill = "?", to_rgba(palette.AMBER, 0.55)
        elif np.isnan(value):
            text, fill = "", to_rgba(palette.GREY, 0.08)
        else:
            colour = palette.ORANGE if value < 0 else palette.BLUE
            text, fill = number(value, 2), to_rgba(colour, 0.05 + 0.5 * (value / largest) ** 2)
        axes.add_patch(Rectangle((across - 0.48, down - 0.46), 0.96, 0.92, facecolor=fill))
        weight = "bold" if asked else "normal"
        axes.text(across, down, text, ha="center", va="center", fontsize=11, fontweight=weight)
    axes.set(xlim=(-0.5, values.shape[1] - 0.5), ylim=(len(values) - 0.5, -0.5))
    axes.set_xticks(range(values.shape[1]), map(str, matrix.columns))
    axes.set_yticks(range(len(values)), map(str, matrix.index))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)


def _route(axes: Axes, matrix: pd.DataFrame, blank: tuple[int, int], used: np.ndarray) -> None:
    down, across = blank
    _cells(axes, matrix, [(str(matrix.index[down]), str(matrix.columns[across]))])
    axes.set_xticks(range(matrix.shape[1]), [str(c).replace(" ", "\n") for c in matrix], size=9)
    for row, column in np.argwhere(~used):
        veil = Rectangle((column - 0.5, row - 0.5), 1, 1, facecolor="white", alpha=0.7, zorder=4)
        axes.add_patch(veil)
    for row, column in np.argwhere(used & matrix.notna().to_numpy()):
        bend = 0.55 if row < down or column > across else -0.55
        look = {"arrowstyle": "-|>", "color": INK, "shrinkA": 9, "shrinkB": 10}
        look["connectionstyle"] = f"arc3,rad={bend}"
        axes.annotate("", (across, down), (column, row), arrowprops=look, zorder=5)
