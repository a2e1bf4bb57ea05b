"""What letting test ratings into training does to the score, and to the model."""

from dataclasses import dataclass
from functools import cache

import pandas as pd

from cflesson import recsys
from cflesson.display import number, palette
from cflesson.widgets.controls import slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing, Plot, Scale

USERS, STEP = 200, 20  # The first users only, since each step is a fresh fit.
PERCENTS = range(0, 101, STEP)
PLOT = Plot(Scale(0, 100, 40, 700), Scale(0.8, 1.05, 290, 104))
SAMPLE = (
    f"To be quick, this uses only the first {USERS} users, so its errors are higher than those on "
    "all of MovieLens."
)
COLOURS = {"Reported": palette.ORANGE, "In real use": palette.BLUE}


@dataclass(frozen=True)
class Trial:
    """The RMSE at each of PERCENTS, on the test ratings and on others that never leak."""

    errors: dict[str, list[float]]
    train: int
    test: int
    fresh: int


def leak() -> Explorer:
    """Let test ratings slip into training, and compare the reported error with the real one.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.leak().title
    'A leak improves the score far more than the model'
    """
    controls = {"percent": slider("% of the test ratings leaked", STEP, 0, 100, STEP)}
    return Explorer("A leak improves the score far more than the model", _draw, controls)


@cache
def _trial() -> Trial:
    ratings = recsys.datasets.movielens()[["user", "item", "rating"]]
    train, held = recsys.random_split(ratings[ratings["user"] <= USERS], test_fraction=0.3)
    test, fresh = recsys.random_split(held, test_fraction=0.5)
    test = test.sample(frac=1, random_state=0)
    errors: dict[str, list[float]] = {name: [] for name in COLOURS}
    for percent in PERCENTS:
        leaked = test[: len(test) * percent // 100]
        predicted = recsys.UserKNN().fit(pd.concat([train, leaked])).predict_many(held)
        for scores, part in zip(errors.values(), [test, fresh], strict=True):
            scores.append(recsys.rmse(part["rating"], predicted.loc[part.index]))
    return Trial(errors, len(train), len(test), len(fresh))


def _draw(percent: int) -> Scene:
    trial, place = _trial(), PERCENTS.index(percent)
    picture = Drawing(
        "The reported error falls as test ratings leak; the real one barely does", 332
    )
    _split(picture, trial, percent)
    across = "% of the test ratings that the model saw", PERCENTS
    PLOT.axes(picture, across, ("RMSE, in stars", [0.8, 0.9, 1]))
    sums, gains = {}, []
    for (name, errors), part in zip(trial.errors.items(), ["test", "fresh"], strict=True):
        PLOT.curve_so_far(picture, PERCENTS, errors, COLOURS[name], place)
        label = f"{name}: {errors[place]:.3f}"
        picture.legend_entry(440 if part == "test" else 580, PLOT.y.end - 18, label, COLOURS[name])
        gains.append(number(round(errors[0], 3) - round(errors[place], 3)))
        sums[name] = (
            f"RMSE on the {part} ratings, {errors[0]:.3f} with no leak − "
            f"{errors[place]:.3f} now = a gain of {gains[-1]}"
        )
    remark = (
        f"The report promises a gain of {gains[0]}, and users get {gains[1]}."
        if percent
        else "With no leak, the two errors differ only by chance."
    )
    return Scene(picture, sums, f"{remark} {SAMPLE}")


def _split(picture: Drawing, trial: Trial, percent: int) -> None:
    x = Scale(0, trial.train + trial.test + trial.fresh, 0, picture.width)
    start = 0
    for name, count, colour in [
        ("training", trial.train, palette.GREY),
        ("test", trial.test, palette.ORANGE),
        ("fresh", trial.fresh, palette.BLUE),
    ]:
        picture.box(x(start), 4, x(count) - 2, 28, colour, 0.25)
        picture.text(x(start + count / 2), 18, f"{name} {count:,}", "middle")
        start += count
    seen = x(trial.train + trial.test * percent / 100) - 2
    picture.box(x(trial.train), 4, max(0, seen - x(trial.train)), 28, palette.ORANGE, 0.45)
    picture.line([(1, 36), (1, 42), (seen, 42), (seen, 36)], "currentColor")
    picture.caption(
        seen / 2, 54, f"what the model saw, of the first {USERS} users’ ratings", "middle"
    )
