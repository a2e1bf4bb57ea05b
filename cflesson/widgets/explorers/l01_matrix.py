"""An editable rating matrix, with its means and its centred view."""

import math

import pandas as pd

from cflesson import recsys
from cflesson.display import arithmetic, number, palette
from cflesson.widgets import svg
from cflesson.widgets.controls import InputTable, rating_menu, switch
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing
from cflesson.widgets.wording import join_names

LEFT, CELL, TOP, ROW = 54, 64, 44, 30


def matrix() -> Explorer:
    """Edit the fitting room's ratings, and watch the means and the centred ratings follow.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.matrix().title
    'A rating means little without the rater’s mean'
    """
    controls = {
        "ratings": InputTable(
            recsys.rating_matrix(recsys.datasets.fitting_room()), rating_menu, 62
        ),
        "centred": switch("Subtract each person’s mean", True),
        "zeros": switch("Count blanks as 0"),
    }
    return Explorer("A rating means little without the rater’s mean", _draw, controls, beside=True)


def _draw(ratings: pd.DataFrame, centred: bool, zeros: bool) -> Scene:
    counted = ratings.fillna(0) if zeros else ratings
    means = counted.mean(axis="columns")
    shown = counted.sub(means, axis="index") if centred else counted
    sums = {f"{name}’s mean": _mean(counted.T[name], means[name]) for name in means.index}
    return Scene(_picture(shown, means, centred), sums, _remark(ratings, means, zeros))


def _picture(shown: pd.DataFrame, means: pd.Series, centred: bool) -> Drawing:
    view = "ratings less each person’s mean" if centred else "ratings"
    picture = Drawing(f"The matrix of {view}, with the means beside it", 152, 384)
    for place, garment in enumerate([*shown.columns, "Mean"]):
        picture.column_heading(LEFT + CELL * (place + 0.5), TOP - 23, garment)
    for down, (name, row) in enumerate(zip(shown.index, shown.to_numpy(), strict=True)):
        y = TOP + ROW * down
        picture.text(0, y, name)
        for place, value in enumerate(row):
            picture.matrix_cell(LEFT + CELL * (place + 0.5), y, CELL, *_look(value, centred))
        mean = "–" if math.isnan(means[name]) else number(means[name], 2)
        picture.text(LEFT + CELL * (len(row) + 0.5), y, mean, "middle", bold=True)
    return picture


def _look(value: float, centred: bool) -> tuple[str, str, float]:
    """A cell's text, colour and depth of colour."""
    if math.isnan(value):
        return "", palette.GREY, 0.1
    if value == 0:
        return "0", palette.GREY, 0.25
    depth = min(0.15 + 0.3 * abs(value), 0.6) if centred else 0.12 * value
    return (
        number(value, 2, signed=True) if centred else number(value),
        svg.sign_colour(value),
        depth,
    )


def _mean(row: pd.Series, mean: float) -> str:
    rated = row.dropna()
    if rated.empty:
        return "no ratings, so no mean"
    return f"{arithmetic.mean(rated)} = {number(mean, 2)}"


def _remark(ratings: pd.DataFrame, means: pd.Series, zeros: bool) -> str:
    true = ratings.mean(axis="columns").dropna()
    if true.empty:
        return "The matrix is empty. Give someone a rating."
    if zeros and (fall := (true - means).dropna()).max() > 0:
        name = str(fall.idxmax())
        return (
            f"Each blank now counts as a dislike that nobody expressed. {name}’s mean falls from "
            f"{number(true[name], 2)} to {number(means[name], 2)}."
        )
    if zeros and len(silent := means.index.difference(true.index, sort=False)):
        return f"With no ratings at all, {silent[0]} now seems to dislike everything."
    if true.min() == true.max():
        return "Nobody is a tougher rater than anybody else, so centring changes no comparison."
    tough, easy = (true.index[true == end].tolist() for end in (true.min(), true.max()))
    return (
        f"{join_names(tough)} "
        f"{'is the toughest rater' if len(tough) == 1 else 'tie as the toughest'}, "
        f"and {join_names(easy)} {'is' if len(easy) == 1 else 'tie as'} the easiest. A 3 is "
        f"{_against(true.min())} the lowest mean, and {_against(true.max())} the highest."
    )


def _against(mean: float) -> str:
    """Where a rating of 3 stands against `mean`."""
    if mean == 3:
        return "equal to"
    return f"{number(abs(3 - mean), 2)} {'above' if mean < 3 else 'below'}"
