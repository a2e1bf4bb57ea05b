"""Coding exercise: choose k on a validation set."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course.edge_cases import (
    LazyCase,
    Sampler,
    sample_cases,
)


def choose_k(errors: pd.DataFrame) -> tuple[int, float]:
    """The k to use, and the error to report for it."""
    k = int(errors.sort_values("validation").index[0])
    return k, errors["test"][k]


def draw(sampler: Sampler) -> LazyCase:
    ks = sampler.shuffled([1, 2, 3, 5, 10, 20, 40, 100])[: sampler.between(1, 4)]
    if sampler.chance(0.7):
        ks.sort()
    low, step = sampler.pick([(0.85, 0.01), (0.85, 0.01), (0.9, 0.0001), (1.2, 0.1), (12, 1)])
    errors = {
        name: [round(low + step * rank, 4) for rank in sampler.shuffled(range(6))[: len(ks)]]
        for name in ("train", "validation", "test")
    }
    best = errors["validation"].index(min(errors["validation"]))
    edges = {
        "the rows are not in order of k": ks != sorted(ks),
        "there is only one row": len(ks) == 1,
        "the first row is the best": len(ks) > 1 and best == 0,
        "the last row is the best": len(ks) > 1 and best == len(ks) - 1,
        "the errors are above 1": low > 1,
        "the errors are very close": step < 0.001,
    }
    return LazyCase(partial(_table, errors, ks), edges=edges)


def _table(errors: dict[str, list[float]], ks: list[int]) -> pd.DataFrame:
    return pd.DataFrame(errors, pd.Index(ks, name="k"), dtype=float)


def cases(random: Random) -> Iterator[Case]:
    for count in [4, 4, 5, 7]:
        ks = sorted(random.permutation([8, 10, 15, 20, 30, 40, 60, 80, 100])[:count])
        places = random.permutation(count)
        columns = {
            name: (low + np.roll(np.sort(random.permutation(15)[:count]), turn)[places]) / 100
            for name, low, turn in [("train", 60, 0), ("validation", 85, 2), ("test", 86, 3)]
        }
        yield Case(pd.DataFrame(columns, pd.Index(ks, name="k")))
    yield from sample_cases(random, draw)


exercise = CodingExercise(
    solution=choose_k,
    title="Choose k",
    section="Choosing k",
    prompt=(
        "`errors` has a row for each k that was tried, labelled by k, and the RMSE on three sets "
        "of ratings, in the columns `train`, `validation` and `test`. Return a pair: the k that "
        "an honest experimenter would choose, and the error that they would report for it. No two "
        "errors in a column are equal, and the rows may be in any order."
    ),
    example=(
        'errors = {"train": [0.6, 0.7, 0.8], "validation": [0.95, 0.9, 0.91], "test": '
        "[0.96, 0.93, 0.92]}\n"
        "choose_k(pd.DataFrame(errors, index=[5, 20, 80]))"
    ),
    cases=cases,
    hints=[
        "A set that helped you to choose can no longer give you a fair score.",
        "`idxmin` gives the label of a column's smallest value.",
    ],
    why=(
        "The validation column chooses k = 20, and the test column then says 0.93. It is tempting "
        "to notice the 0.92 below it, but the lowest of several noisy scores is partly luck, and "
        "luck does not come with you to new data."
    ),
    mistakes=[
        Mistake(
            "chosen on the test set",
            "You choose k by the test error, so that error looks better than it is. "
            "Choose on validation.",
            {'"validation"': '"test"'},
        ),
        Mistake(
            "chosen on the training set",
            "You choose k by the training error, which rewards memorising. Choose on validation.",
            {'"validation"': '"train"'},
        ),
        Mistake(
            "validation error reported",
            "You report the validation error. It chose k, so it is a little too good. "
            "Report the test error.",
            {'errors["test"][k]': 'errors["validation"][k]'},
        ),
        Mistake(
            "best test error reported",
            "You report the lowest test error of any k. Report that of yours.",
            {'["test"][k]': '["test"].min()'},
        ),
        Mistake(
            "highest error chosen",
            "You choose the largest error. For an error, lower is better.",
            {"index[0]": "index[-1]"},
        ),
        Mistake(
            "positions as labels",
            "You return the row's position. Return its label, which is k.",
            {"return k": "return errors.index.get_loc(k)"},
        ),
        Mistake(
            "chosen on all the errors",
            "You choose k by all three errors together, so the test set affects the "
            "choice, and the error "
            "that you report is too good. Choose on the validation error alone.",
            {'errors.sort_values("validation")': 'errors.mean(axis="columns").sort_values()'},
        ),
    ],
)
