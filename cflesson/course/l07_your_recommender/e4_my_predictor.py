"""Coding exercise: the capstone, to beat the baseline on ratings that you have not seen."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson import recsys
from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.recsys.arrays import Floats

GAIN = 0.15


def my_predictor(train: pd.DataFrame, pairs: pd.DataFrame) -> list[float]:
    """A predicted rating for each row of `pairs`, in order, learnt from `train`."""
    matrix = train.pivot(index="user", columns="item", values="rating")
    means = matrix.mean(axis="columns")
    deviations = matrix.sub(means, axis="index")
    weights = matrix.T.corr(min_periods=3).fillna(0)
    top = weights @ deviations.fillna(0)
    bottom = weights.abs() @ deviations.notna().astype(float)
    predicted = (top / (bottom + 0.1)).add(means, axis="index").clip(1, 5)
    return [predicted[item][user] for user, item in pairs.to_numpy()]


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(40, 30), (50, 26)]:
        angles = random.rand(users, 1) * 2 * np.pi - random.rand(items) * 2 * np.pi
        biases = random.normal(0, 0.35, (users, 1)) + random.normal(0, 0.25, items)
        stars = 3 + biases + 1.4 * np.cos(angles) + random.normal(0, 0.3, (users, items))
        people, films = [f"u{n}" for n in range(users)], [f"i{n}" for n in range(items)]
        ratings = tables.long(random, pd.DataFrame(stars.round().clip(1, 5), people, films))
        train, test = ratings.head(len(ratings) * 2 // 3), ratings.tail(100).reset_index(drop=True)
        to_beat = recsys.rmse(test["rating"], recsys.Baseline().fit(train).predict_many(test))
        yield Case(train, test[["user", "item"]], truth=(test["rating"].to_numpy(), to_beat))


def rule(result: list[float], case: Case) -> bool | str:
    actual, to_beat = case.truth
    predicted = np.array(result, dtype=float)
    if objection := malformed(predicted, actual):
        return objection
    error, goal = recsys.rmse(actual, predicted), to_beat * (1 - GAIN)
    if error <= goal:
        return True
    scores = f"Your RMSE is {error:.2f}, the baseline's {to_beat:.2f}, the goal {goal:.2f}."
    return f"{scores} {_advice(predicted, actual, to_beat)}"


def malformed(predicted: Floats, actual: Floats) -> str:
    """Why these predictions cannot be scored, or "" if they can."""
    if predicted.shape != actual.shape:
        return f"There are {len(actual)} pairs, and you return {len(predicted)} predictions."
    if not np.isfinite(predicted).all():
        return "Some of your predictions are NaN. Fall back on something where there is no answer."
    return ""


def _advice(predicted: Floats, actual: Floats, to_beat: float) -> str:
    """What the pattern of the errors says about a method that may be anything."""
    offset = np.median(predicted) - np.median(actual)
    if offset > 1.5:
        return "Your predictions are far too high. Are the neighbours' ratings centred?"
    if offset < -1.5:
        return "Your predictions are far too low. Is the user's mean added back?"
    if np.abs(predicted - 3).max() > 5:
        return "Some predictions are far off the scale. Do the weights in the denominator cancel?"
    if np.ptp(predicted) == 0:
        return "You predict the same for every pair."
    correlation = np.corrcoef(predicted, actual)[0, 1]
    if correlation < -0.3:
        return "You predict high where the rating is low. Is a sign the wrong way round?"
    if correlation < 0.25:
        return (
            "Your predictions have little to do with the ratings. Are they in the order of "
            "`pairs`? Are there negative weights on raw ratings?"
        )
    if actual.std() * np.sqrt(1 - correlation**2) < to_beat * (1 - GAIN):  # if it were rescaled
        how = "little" if predicted.std() < correlation * actual.std() else "much"
        return (
            f"Your predictions move the right way, but by too {how}. Divide by the sum of the "
            "absolute weights of just those neighbours who rated the item."
        )
    return "Your neighbours add too little to means and biases. Are they the most similar people?"


exercise = CodingExercise(
    solution=my_predictor,
    title="Capstone: beat the baseline",
    section="One gain at a time",
    prompt=(
        "`train` is a long table of about 800 ratings, from 1 to 5, by made-up people who have "
        "real tastes. `pairs` has the columns `user` and `item`, for 100 ratings that are hidden "
        "from you; all of its users and items occur in `train`. Return a number for each row of "
        "`pairs`, in order, as a list, an array or a Series.\n\n"
        f"Use any neighbourhood method that you like. To pass, your RMSE has to be at "
        f"least {GAIN:.0%} "
        "lower than that of `cf.Baseline`, on data that is new each time, and each call "
        "has to take "
        "under 10 seconds."
    ),
    example='my_predictor(ratings, pd.DataFrame({"user": ["Carla"], "item": ["Satin Chemise"]}))',
    cases=cases,
    rule=rule,
    may_use=(
        "rating_matrix",
        "pearson",
        "cosine",
        "centred_cosine",
        "similarity_matrix",
        "predict_user_based",
        "predict_item_based",
        "Baseline",
        "random_split",
        "rmse",
    ),
    points=4,
    seconds=20,
    hints=[
        "You wrote every step in lesson 04's exercises. You can paste those functions in here.",
        "Work out all the similarities once, before the loop over the pairs.",
        "Every pair needs a number, so decide what happens when there are no neighbours.",
    ],
    why=(
        "This is the user-based formula for every cell at once, with everyone as a neighbour. One "
        "matrix product makes all the numerators, and another all the denominators, counting only "
        "those who rated each item. The 0.1 is damping: with no neighbours, it leaves the mean."
    ),
    mistakes=[
        Mistake(
            "neighbours ignored",
            "You predict each user's mean whatever the item. The neighbours' opinions of the item "
            "have to move it.",
            {"top / (bottom + 0.1)": "top * 0"},
        ),
        Mistake(
            "item means",
            "You predict each item's mean whoever is asking. To beat the baseline, the prediction "
            "has to depend on the user's taste.",
            {"predicted[item][user]": "matrix[item].mean()"},
        ),
    ],
)
