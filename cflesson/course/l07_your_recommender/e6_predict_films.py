"""Project, step 1: the learner's own functions predict MovieLens ratings."""

from collections.abc import Iterator

import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course.l07_your_recommender import _shared


def predict_films(train: pd.DataFrame, pairs: pd.DataFrame) -> list[float]:
    """A predicted rating for each row of `pairs`, in order, learnt from `train`."""
    matrix = train.pivot(index="user", columns="item", values="rating")
    means, global_mean = matrix.mean(axis="columns"), train["rating"].mean()
    item_bias = (matrix - global_mean).sum() / (matrix.count() + 5)
    left_over = matrix - global_mean - item_bias
    user_bias = left_over.sum(axis="columns") / (matrix.count(axis="columns") + 5)
    has_rated = matrix.notna().astype(float)
    shared = has_rated @ has_rated.T
    shrunk = matrix.T.corr() * (shared - 1) / (shared - 1 + 10)
    predictions = []
    for user, item in pairs[["user", "item"]].to_numpy():
        baseline = global_mean + item_bias[item] + user_bias[user]
        weights = shrunk[user][matrix[item].notna() & (shrunk[user] > 0.11)]
        if weights.empty:
            predictions.append(baseline)
        else:
            advice = means[user] + (weights * (matrix[item] - means)).sum() / weights.sum()
            predictions.append((baseline + advice) / 2)
    return predictions


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(6, 10), (8, 12), (10, 14), (12, 20)]:
        ratings = _shared.movielens_sample(random, users, items)
        train, test = ratings[6:], ratings[:6]
        is_known = test["user"].isin(train["user"]) & test["item"].isin(train["item"])
        yield Case(train.reset_index(drop=True), test.loc[is_known, ["user", "item"]])


exercise = CodingExercise(
    solution=predict_films,
    title="Build it, step 1: predict real ratings",
    section="One gain at a time",
    prompt=(
        "This project turns your answers from lessons 01 to 06 into a recommender for "
        "MovieLens. `train` is a long table of real ratings. `pairs` has the columns `user` "
        "and `item`: each occurs in `train`, but the user has not rated the item. Return a "
        "list with a prediction for each row, in order.\n\n1. Make the rating matrix "
        "(`long_to_wide`).\n2. For each rater of the item (`candidates`), find their "
        "correlation with the user (`pearson`), and shrink it with $\\lambda = 10$ "
        "(`overlaps`, `shrink`).\n3. The neighbours are those whose shrunk similarity is above "
        "0.11 (`above_threshold`).\n4. Find the baseline, with a damping of 5 "
        "(`baseline`).\n5. With no neighbours, predict the baseline. Otherwise predict the "
        "average of the baseline and the user-based formula (`user_based`), with the shrunk "
        "similarities as weights. Do not clip.\n\nThe example scores your recommender beside "
        "those of the package."
        f" {_shared.OWN_FUNCTIONS}"
    ),
    example="cf.figures.predictor_scores(predict_films)",
    cases=cases,
    points=3,
    seconds=20,
    hints=[
        (
            "Write a helper that predicts one pair, and test it on Carla before you loop over "
            "`pairs`."
        ),
        (
            "`shrink` needs two shared ratings or more. Drop the undefined correlations before "
            "you call it."
        ),
        (
            "`user_based` takes lists, in the same order: similarities, ratings and the "
            "neighbours' means."
        ),
    ],
    why=(
        "Every step is an earlier exercise, and the new work is in joining them: who is left out "
        "at each step, and in which order the lists are. This solution finds all the similarities "
        "once, which is faster than calling `pearson` for each pair and gives the same numbers. "
        "It scores about as well as the baseline. `Recommender` does better because of this "
        "lesson's repairs, and the harder capstone asks you to add those."
    ),
    mistakes=[
        Mistake(
            "not shrunk",
            ("You use the correlations as they are. Shrink each before you choose the neighbours."),
            {" * (shared - 1) / (shared - 1 + 10)": ""},
        ),
        Mistake(
            "shrunk weights not used",
            (
                "You choose the neighbours by their shrunk similarities, but weight "
                "them by the plain "
                "ones. Use the shrunk ones for both."
            ),
            {"weights = shrunk[user][": "weights = matrix.T.corr()[user]["},
        ),
        Mistake(
            "non-raters counted below",
            ("Your denominator includes people who have not rated the item. Keep only the raters."),
            {"matrix[item].notna() & ": "(matrix.index != user) & "},
        ),
        Mistake(
            "not averaged",
            ("You return the user-based formula alone. Average it with the baseline."),
            {"(baseline + advice) / 2": "advice"},
        ),
        Mistake(
            "neighbours ignored",
            (
                "You return the baseline alone. Where there are neighbours, average it with their "
                "prediction."
            ),
            {"(baseline + advice) / 2": "baseline"},
        ),
        Mistake(
            "mean as the fallback",
            "With no neighbours you predict the user's mean. Predict the baseline.",
            {"append(baseline)": "append(means[user])"},
        ),
        Mistake(
            "neighbours not centred",
            ("You use the neighbours' raw ratings. Take each one's own mean off first."),
            {"(matrix[item] - means)": "matrix[item]"},
        ),
    ],
)
