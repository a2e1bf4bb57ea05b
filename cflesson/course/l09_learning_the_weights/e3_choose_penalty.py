"""Coding exercise: choose EASE's penalty on users that it was not fitted on."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.l09_learning_the_weights import _shared


def choose_penalty(
    fitting: pd.DataFrame, validation: pd.DataFrame, penalties: list[float]
) -> tuple[float, float]:
    """The penalty with the lowest squared error on `validation`, and that error."""
    actual = validation[fitting.columns].to_numpy()
    identity = np.eye(len(fitting.columns))
    errors = {}
    for penalty in penalties:
        inverse = np.linalg.inv(fitting.T @ fitting + penalty * identity)
        weights = identity - inverse / np.diag(inverse)
        errors[penalty] = ((actual - actual @ weights) ** 2).sum()
    best = min(errors, key=lambda penalty: errors[penalty])
    return best, errors[best]


def _case(random: Random, penalties: list[float], place: int, when: str = "") -> Case:
    """Tables on which the penalty at `place` is clearly the best, with the edge case `when`."""
    others = [penalty for penalty in penalties if penalty != penalties[place]]
    while True:
        watched = _shared.watched_table(random, 8, 4)
        if when == _UNWATCHED:
            watched.iloc[:5, 1] = 0
        if when == _SAME_VIEWERS:
            watched.iloc[:, 1] = watched.iloc[:, 2]
        if when == tables.TWINS:
            watched.iloc[[1, 6]] = watched.iloc[[0, 5]].to_numpy()
        fitting, validation = watched.iloc[:5], watched.iloc[5 : 6 if when == _ONE_USER else 8]
        if when == _REORDERED:
            validation = validation.iloc[:, [2, 0, 3, 1]]
        _, error = choose_penalty(fitting, validation, [penalties[place]])
        if not others or error + 0.001 < choose_penalty(fitting, validation, others)[1]:
            return Case(fitting, validation, penalties, when=[when] if when else [])


_REORDERED = "the two tables have their columns in different orders"
_UNWATCHED = "nobody in `fitting` has watched one of the items"
_SAME_VIEWERS = "two items have the same viewers"
_ONE_USER = "there is only one validation user"


def cases(random: Random) -> Iterator[Case]:
    for penalties in ([0.1, 2, 50], [0.2, 3, 100], [0.1, 4, 30, 200]):
        yield _case(random, penalties, 1)
    yield _case(random, [3, 50, 200], 0, "the first penalty is the best")
    yield _case(random, [0.1, 0.5, 2.5], 2, "the last penalty is the best")
    yield _case(random, [50, 0.1, 2, 200], 2, "the penalties are not in order")
    yield _case(random, [5], 0, "there is only one penalty")
    for when in (_REORDERED, _UNWATCHED, _SAME_VIEWERS, _ONE_USER, tables.TWINS):
        yield _case(random, [0.1, 2, 100], 1, when)


exercise = CodingExercise(
    solution=choose_penalty,
    title="Choose the penalty",
    section="Choosing the penalty",
    points=2,
    prompt=(
        "The lesson chose the penalty by nDCG. A quicker test is the squared error on other "
        f"users. `fitting` {_shared.WATCHED}. `validation` is such a table $V$ for other users, "
        "with the same items, perhaps in another order. For each of the `penalties`, learn EASE's "
        "weights $B$ from `fitting`, and add up the squares of all the cells of $V - VB$.\n\n"
        "Return a pair: the penalty with the lowest error, and that error. The penalties are above "
        f"0, in any order, and no two tie for the lowest error. {_shared.ANY_TABLE}"
    ),
    example="choose_penalty(watched.iloc[:3], watched.iloc[3:], [0.1, 1, 10])",
    cases=cases,
    hints=[
        "Write a loop over the penalties, and keep each one's error in a dict.",
        "The weights come from `fitting` alone, and the error from `validation` alone.",
        "`validation[fitting.columns]` puts the columns in the same order.",
    ],
    why=(
        "The diagonal of B is 0, so each cell of V is predicted only from that user's other cells, "
        "by weights that never saw the user. That is a fair test. On `fitting` itself, the "
        "smallest penalty would always win."
    ),
    # This changes only the sign of each error.
    equivalent=["weights = identity + inverse / np.diag(inverse)"],
    mistakes=[
        Mistake(
            "chosen on the training set",
            "You measure the error on `fitting`, where the smallest penalty always wins. Measure "
            "it on `validation`.",
            {"validation[fitting.columns]": "fitting"},
        ),
        Mistake(
            "fitted on the validation set",
            "You learn the weights from `validation`, so they have seen the answers. Learn them "
            "from `fitting`.",
            {"fitting.T @ fitting": "actual.T @ actual"},
        ),
        Mistake(
            "fitted before splitting",
            "You learn the weights from both tables, so they have seen the answers. Learn them "
            "from `fitting` alone.",
            {"fitting.T @ fitting": "fitting.T @ fitting + actual.T @ actual"},
        ),
        Mistake(
            "highest error chosen",
            "You choose the largest error. For an error, lower is better.",
            {"min(errors": "max(errors"},
        ),
        Mistake(
            "mean for sum",
            "You return the mean of the squared errors. Return their sum.",
            {"** 2).sum()": "** 2).mean()"},
        ),
        Mistake(
            "errors not squared",
            "You add up the sizes of the errors. Square each one first.",
            {"((actual - actual @ weights) ** 2)": "np.abs(actual - actual @ weights)"},
        ),
        Mistake(
            "weights transposed",
            "You use B the wrong way round. Column j holds the weights that predict item j.",
            {"actual @ weights": "actual @ weights.T"},
        ),
        Mistake(
            "paired by position",
            "You pair the columns of the two tables by position. Pair them by item.",
            {"validation[fitting.columns]": "validation"},
        ),
        Mistake(
            "position returned",
            "You return the penalty's position in the list. Return the penalty itself.",
            {"return best,": "return penalties.index(best),"},
        ),
    ],
)
