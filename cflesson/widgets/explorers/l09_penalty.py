"""EASE's error on the fitted table and its nDCG on validation ratings, against the penalty."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from cflesson import recsys
from cflesson.display import number, palette
from cflesson.recsys.arrays import Floats
from cflesson.recsys.evaluation import relevant_items
from cflesson.widgets.controls import selection_slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing, Plot, Scale

PENALTIES = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000]
MIN_RATINGS = 30
ERROR = Plot(Scale(1, 10_000, 40, 320, log=True), Scale(0, 100, 230, 34))
NDCG = Plot(Scale(1, 10_000, 410, 690, log=True), Scale(0.08, 0.2, 230, 34))


@dataclass(frozen=True)
class Sweep:
    """Scores for each of PENALTIES. `ones` is the squared error with every weight at 0."""

    errors: list[float]
    ndcg: list[float]
    ones: int
    users: int
    cosine_ndcg: float


def penalty() -> Explorer:
    """Raise EASE's penalty, and compare the fit to the table with the quality of the lists.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.penalty().title
    'Which penalty makes the best lists?'
    """
    controls = {"penalty": selection_slider("Penalty λ", PENALTIES, PENALTIES[0])}
    return Explorer("Which penalty makes the best lists?", _draw, controls)


@cache
def _sweep() -> Sweep:
    train, _ = recsys.random_split(recsys.datasets.movielens())
    fitting, validation = recsys.random_split(train)
    rated = recsys.rating_matrix(fitting).notna()
    rated = rated.loc[:, rated.sum() >= MIN_RATINGS]
    watched, films = rated.to_numpy(float), rated.columns.to_numpy()
    liked = relevant_items(fitting, validation)

    def ndcg(scores: Floats) -> float:
        best = np.argsort(np.where(watched, np.inf, -scores), kind="stable")[:, :10]
        lists = dict(zip(rated.index, films[best].tolist(), strict=True))
        return float(np.mean([recsys.ndcg_at(lists[user], liked[user]) for user in liked]))

    overlaps, identity = watched.T @ watched, np.eye(len(films))
    inverses = (np.linalg.inv(overlaps + each * identity) for each in PENALTIES)
    scores = [watched @ (identity - inverse / np.diag(inverse)) for inverse in inverses]
    lengths = np.sqrt(np.diag(overlaps))
    return Sweep(
        [float(np.square(watched - each).sum()) for each in scores],
        [ndcg(each) for each in scores],
        int(watched.sum()),
        len(liked),
        ndcg(watched @ (overlaps / np.outer(lengths, lengths))),
    )


def _draw(penalty: int) -> Scene:
    sweep, place = _sweep(), PENALTIES.index(penalty)
    error, ndcg = sweep.errors[place], sweep.ndcg[place]
    sums = {
        "Squared error on the fitted table": f"{error:,.0f} / {sweep.ones:,} with no weights = "
        f"{error / sweep.ones:.1%}",
        "nDCG on validation": f"{ndcg * sweep.users:.1f} in total / {sweep.users} users = "
        f"{number(ndcg)}",
    }
    gap = round(ndcg, 3) - round(sweep.cosine_ndcg, 3)
    standing = "better than" if gap > 0 else "worse than" if gap < 0 else "as good as"
    remark = (
        f"These lists are {standing} those by cosines, which score {number(sweep.cosine_ndcg)}."
    )
    if penalty < PENALTIES[-1]:
        remark += " Raise the penalty to draw more of the curves."
    return Scene(_picture(sweep, place), sums, remark)


def _picture(sweep: Sweep, place: int) -> Drawing:
    picture = Drawing("The error on the fitted table and the nDCG, against the penalty", 272)
    across = "penalty λ (log scale)", PENALTIES[::2]
    ERROR.axes(picture, across, ("error on the fitted table, %", range(0, 101, 25)))
    NDCG.axes(picture, across, ("nDCG on validation", [0.08, 0.12, 0.16, 0.2]))
    picture.line(NDCG.horizontal(sweep.cosine_ndcg), palette.AMBER, width=2, dashed=True)
    picture.legend_entry(550, 16, "EASE", palette.BLUE)
    picture.legend_entry(620, 16, "cosines", palette.AMBER)
    shares = [100 * error / sweep.ones for error in sweep.errors]
    ERROR.curve_so_far(picture, PENALTIES, shares, palette.BLUE, place)
    NDCG.curve_so_far(picture, PENALTIES, sweep.ndcg, palette.BLUE, place)
    return picture
