"""Error and coverage against k, on validation ratings."""

from dataclasses import dataclass
from functools import cache

from cflesson import recsys
from cflesson.display import number, palette
from cflesson.widgets.controls import selection_slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing, Plot, Scale

KS = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200]
FIRST_K = 5
ERROR = Plot(Scale(1, 200, 40, 330, log=True), Scale(0.85, 1.25, 230, 34))
SHARE = Plot(Scale(1, 200, 410, 700, log=True), Scale(0, 100, 230, 34))


@dataclass(frozen=True)
class Sweep:
    """Scores for each of KS. `full` counts the ratings whose film has k raters or more."""

    rmse: list[float]
    coverage: list[float]
    full: list[int]
    ratings: int
    baseline: float


def choose_k() -> Explorer:
    """Move k, and see what more neighbours do for the error and for the coverage.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.choose_k().title
    'How many neighbours are enough?'
    """
    controls = {"k": selection_slider("k, the most neighbours", KS, FIRST_K)}
    return Explorer("How many neighbours are enough?", _draw, controls)


@cache
def _sweep() -> Sweep:
    # Settings are chosen on a slice of the training ratings. The test ratings stay unseen.
    train, _ = recsys.random_split(recsys.datasets.movielens())
    fitting, validation = recsys.random_split(train)
    scores = recsys.sweep_k(recsys.UserKNN(), fitting, validation, KS)
    raters = validation["item"].map(fitting["item"].value_counts())
    baseline = recsys.Baseline().fit(fitting).predict_many(validation)
    return Sweep(
        scores["rmse"].tolist(),
        scores["coverage"].tolist(),
        [int((raters >= k).sum()) for k in KS],
        len(validation),
        recsys.rmse(validation["rating"], baseline),
    )


def _draw(k: int) -> Scene:
    sweep, place = _sweep(), KS.index(k)
    error, best, count = sweep.rmse[place], min(sweep.rmse), sweep.ratings
    covered, full = sweep.coverage[place], sweep.full[place]
    sums = {
        "RMSE": f"√({error**2 * count:,.0f} of squared error / {count:,} validation ratings) = "
        f"{number(error)}",
        "Coverage": f"{covered * count:,.0f} with a neighbour / {count:,} = {covered:.1%}",
        "If k raters were required": f"{full:,} / {count:,} = {full / count:.1%}",
    }
    gap = round(error, 3) - round(best, 3)
    standing = f"{number(gap)} above" if gap else "level with"
    remark = (
        f"The error is {standing} the best that any k gives, {number(best)}. The baseline, with "
        f"no neighbours at all, scores {number(sweep.baseline)}. Coverage barely moves, because "
        "k is a maximum."
    )
    if k == FIRST_K:
        remark = f"Up to k = {k}, every extra neighbour has helped. Raise k to draw the rest."
    return Scene(_picture(sweep, place), sums, remark)


def _picture(sweep: Sweep, place: int) -> Drawing:
    picture = Drawing("The error and the coverage of the user-based method, against k", 272)
    across = "k", [1, 2, 5, 10, 20, 50, 100, 200]
    ERROR.axes(picture, across, ("RMSE, in stars", [0.9, 1, 1.1, 1.2]))
    SHARE.axes(picture, across, ("% of the ratings", range(0, 101, 25)))
    picture.line(ERROR.horizontal(sweep.baseline), palette.AMBER, width=2, dashed=True)
    picture.legend_entry(160, 16, "neighbours", palette.BLUE)
    picture.legend_entry(262, 16, "baseline", palette.AMBER)
    picture.legend_entry(500, 16, "coverage", palette.GREEN)
    picture.legend_entry(590, 16, "film has k raters", palette.PURPLE)
    for plot, values, colour in [
        (ERROR, sweep.rmse, palette.BLUE),
        (SHARE, [100 * share for share in sweep.coverage], palette.GREEN),
        (SHARE, [100 * count / sweep.ratings for count in sweep.full], palette.PURPLE),
    ]:
        plot.curve_so_far(picture, KS, values, colour, place)
    return picture
