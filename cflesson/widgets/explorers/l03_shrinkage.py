"""Similarity against overlap on MovieLens, and what shrinkage does to the nearest ten."""

from functools import cache

import numpy as np
import pandas as pd

from cflesson import recsys
from cflesson.display import number, palette
from cflesson.recsys._engine.top_k import top_k
from cflesson.recsys.arrays import Floats, Ints
from cflesson.widgets.controls import menu, slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing, Plot, Scale
from cflesson.widgets.wording import tie_note

USERS, NEAREST = [2, 4, 8, 10], 10
PLOT = Plot(Scale(1.5, 200, 40, 450, log=True), Scale(-1.05, 1.05, 262, 32))
COLUMNS = {"user": 520, "shared": 580, "Pearson": 648, "shrunk": 714}


def shrinkage() -> Explorer:
    """Raise λ, and watch the lucky scores drop out of a real user's neighbourhood.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.shrinkage().title
    'The highest similarities rest on the least evidence'
    """
    controls = {
        "shrinkage": slider("Shrinkage λ", 0, 0, 100),
        "user": menu("MovieLens user", USERS, USERS[0]),
    }
    return Explorer("The highest similarities rest on the least evidence", _draw, controls)


@cache
def _others() -> dict[int, pd.DataFrame]:
    model = recsys.UserKNN().fit(recsys.datasets.movielens())
    return {user: model.similarities(user).dropna() for user in USERS}


def _draw(shrinkage: int, user: int) -> Scene:
    others = _others()[user]
    raw, shared = others["similarity"].to_numpy(), others["shared"].to_numpy()
    shrunk = recsys.shrink(raw, shared, shrinkage)
    nearest = top_k(shrunk[None], NEAREST)[0]
    picture = Drawing(f"Everyone’s similarity to user {user}, against their shared ratings", 304)
    _cloud(picture, shared, shrunk, nearest, user)
    _list(picture, np.column_stack([others.index, shared, raw, shrunk])[nearest])

    def worked(scores: Floats) -> str:
        """The shrinking of whoever has the highest of `scores`."""
        place = top_k(scores[None], 1).item()
        spare, level = shared[place] - 1, np.isclose(scores, scores[place], rtol=1e-9)
        return (
            f"user {others.index[place]}{tie_note(level.sum())}, {number(raw[place])} × {spare} / "
            f"({spare} + {shrinkage}) = {number(shrunk[place])}"
        )

    sums = {
        "Nearest with no shrinkage": worked(raw),
        "Nearest now": worked(shrunk),
    }
    remark = (
        f"The nearest {NEAREST} share a median of {number(np.median(shared[nearest]))} ratings "
        f"with user {user}. Without shrinkage, {np.sum(raw.round(9) == 1)} of these {len(raw)} "
        "people score a perfect 1."
    )
    return Scene(picture, sums, remark)


def _cloud(picture: Drawing, shared: Ints, shrunk: Floats, nearest: Ints, user: int) -> None:
    across = "ratings shared (each dot is a person)", [2, 5, 10, 20, 50, 100, 200]
    PLOT.axes(picture, across, (f"similarity to user {user}, shrunk", [-1, -0.5, 0, 0.5, 1]))
    # Nudged sideways, or everyone with a perfect 1 on two ratings would hide under one dot.
    nudged = shared + np.arange(len(shared)) * 0.618 % 0.7 - 0.35
    points = PLOT.at(nudged.tolist(), shrunk.tolist())
    picture.dots(points, palette.GREY, radius=2, opacity=0.65)
    picture.dots([points[place] for place in nearest], palette.BLUE, radius=4)


def _list(picture: Drawing, rows: Floats) -> None:
    picture.dots([(490, 14)], palette.BLUE, radius=4.5)
    picture.text(502, 14, f"The nearest {NEAREST}", bold=True)
    for (heading, x), values in zip(COLUMNS.items(), rows.T.tolist(), strict=True):
        picture.caption(x, 42, heading, "end")
        for row, value in enumerate(values):
            picture.text(x, 66 + 22 * row, number(value, 2), "end")
