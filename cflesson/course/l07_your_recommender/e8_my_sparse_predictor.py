"""Coding exercise: the harder capstone, on ratings too sparse for the textbook formula."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson import recsys
from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.l07_your_recommender import e4_my_predictor

_USERS, _ITEMS, _HIDDEN = 200, 120, 600


def my_sparse_predictor(train: pd.DataFrame, pairs: pd.DataFrame) -> list[float]:
    """A predicted rating for each row of `pairs`, in order, learnt from sparse ratings."""
    matrix = train.pivot(index="user", columns="item", values="rating")
    global_mean = train["rating"].mean()
    item_bias = (matrix - global_mean).sum() / (matrix.count() + 5)
    left_over = matrix - global_mean - item_bias
    user_bias = left_over.sum(axis="columns") / (matrix.count(axis="columns") + 5)
    baseline = global_mean + np.add.outer(user_bias.to_numpy(), item_bias.to_numpy())
    deviations, has_rated = (matrix - baseline).fillna(0), matrix.notna().astype(float)
    squares, shared = deviations**2 @ has_rated.T, has_rated @ has_rated.T
    correlations = deviations @ deviations.T / np.sqrt(squares * squares.T)
    weights = (correlations * (shared - 1) / (shared - 1 + 10)).fillna(0)
    correction = weights @ deviations / (0.3 + weights.abs() @ has_rated)
    predicted = (correction + baseline).clip(1, 5)
    return [predicted.at[user, item] for user, item in pairs.to_numpy()]


def cases(random: Random) -> Iterator[Case]:
    angles = random.rand(_USERS, 1) * 2 * np.pi - random.rand(_ITEMS) * 2 * np.pi
    biases = random.normal(0, 0.4, (_USERS, 1)) + random.normal(0, 0.6, _ITEMS)
    stars = 3.1 + biases + 0.9 * np.cos(angles) + random.normal(0, 0.45, (_USERS, _ITEMS))
    chances = np.outer(random.lognormal(0, 0.5, _USERS), random.lognormal(0, 0.7, _ITEMS))
    is_rated = random.rand(_USERS, _ITEMS) < 0.115 * chances / chances.mean()
    people, films = [f"u{n}" for n in range(_USERS)], [f"i{n}" for n in range(_ITEMS)]
    matrix = pd.DataFrame(stars.round().clip(1, 5), people, films).where(is_rated)
    ratings = tables.long(random, matrix)
    train, test = ratings[:-_HIDDEN], ratings[-_HIDDEN:]
    test = test[test["user"].isin(train["user"]) & test["item"].isin(train["item"])]
    pairs, actual = test[["user", "item"]].reset_index(drop=True), test["rating"].to_numpy()
    baseline = recsys.rmse(actual, recsys.Baseline().fit(train).predict_many(pairs))
    repaired = recsys.rmse(actual, my_sparse_predictor(train, pairs))
    yield Case(train, pairs, truth=(actual, baseline, (baseline + repaired) / 2))


def rule(result: list[float], case: Case) -> bool | str:
    actual, baseline, goal = case.truth
    predicted = np.array(result, dtype=float)
    if objection := e4_my_predictor.malformed(predicted, actual):
        return objection
    if (error := recsys.rmse(actual, predicted)) <= goal:
        return True
    advice = (
        "That is no better than the baseline. Check that you measure every deviation from the "
        "baseline, in the similarities and in the formula."
        if error >= baseline - 1e-9
        else "You are ahead of the baseline, but not far enough. Try other values for the "
        "shrinkage and the damping, on a part of `train` that you hold back."
    )
    return f"Your RMSE is {error:.3f}, the baseline's {baseline:.3f}, the goal {goal:.3f}. {advice}"


exercise = CodingExercise(
    solution=my_sparse_predictor,
    title="Harder capstone: sparse ratings",
    section="One gain at a time",
    prompt=(
        "The task is that of the first capstone, but these ratings are more like real ones. "
        "`train` has about 2,000, which is a tenth of the matrix, and the items differ "
        "greatly in quality and in popularity. Lesson 04's formula does worse than the "
        "baseline here, so you will need this lesson's repairs. `pairs` has about 600 rows, "
        "and all of its users and items occur in `train`. Return a number for each row, in "
        "order.\n\nTo pass, your RMSE has to be at least halfway from that of `cf.Baseline` to "
        "that of the course's solution, which is about 6% below the baseline's. Each call has "
        "20 seconds."
    ),
    example=(
        'my_sparse_predictor(ratings, pd.DataFrame({"user": ["Carla"], "item": ["Satin Chemise"]}))'
    ),
    cases=cases,
    rule=rule,
    may_use=e4_my_predictor.exercise.may_use,
    points=4,
    seconds=20,
    hints=[
        "Start from the baseline, and let the neighbours correct it.",
        ("Subtract the baseline from the matrix first. Find the similarities from what is left."),
        ("People here share only a few items, so a shrinkage of 100 is too much. Try about 10."),
    ],
    why=(
        "With few shared items, a plain correlation mostly measures that good films are good. "
        "Once the baseline is subtracted, what is left is taste. Shrinkage makes a doubtful "
        "neighbour's weight small, and damping keeps the prediction near the baseline when "
        "all the weights are small."
    ),
    mistakes=[
        Mistake(
            "neighbours ignored",
            "You predict the baseline alone. The neighbours have to correct it.",
            {"(correction + baseline)": "(correction * 0 + baseline)"},
        ),
        Mistake(
            "baseline not added back",
            "You return only the neighbours' correction. Add the baseline to it.",
            {"(correction + baseline).clip(1, 5)": "correction"},
        ),
    ],
)
