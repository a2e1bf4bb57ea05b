"""Coding exercise: a prediction with a chain of fallbacks."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    NESTED,
    LazyCase,
    Sampler,
    as_series,
    sample_cases,
)


def with_fallback(
    prediction: float,
    user: str,
    item: str,
    global_mean: float,
    user_bias: pd.Series,
    item_bias: pd.Series,
) -> float:
    """`prediction` if there is one; otherwise the global mean plus whichever biases are known."""
    if not np.isnan(prediction):
        return prediction
    return float(global_mean + user_bias.get(user, 0) + item_bias.get(item, 0))


_OFF_SCALE = "the result is off the scale of 1 to 5"


def draw(sampler: Sampler) -> LazyCase:
    nested = sampler.chance(0.2)
    people, films = sampler.people(3, 3, nested=nested), sampler.films(3, 3, nested=nested)
    user, item = sampler.pick(people), sampler.pick(films)
    of_users, of_items = sampler.similarities(people[:2], 0), sampler.similarities(films[:2], 0)
    prediction = (
        np.nan if sampler.chance(0.6) else sampler.pick([0.0, -0.75, 0.5, 6.25, 2.125, 4.0])
    )
    mean = sampler.pick([3.125, 3.5, 3.77, 2.9, 4.9, 7.25, 0.0, -0.5])
    result = mean + of_users.get(user, 0) + of_items.get(item, 0)
    edges = {
        "the user is unknown": user not in of_users,
        "the item is unknown": item not in of_items,
        "the prediction is 0": prediction == 0,
        "a bias is 0": 0 in (of_users.get(user), of_items.get(item)),
        _OFF_SCALE: prediction != 0
        and not 1 <= (result if np.isnan(prediction) else prediction) <= 5,
        NESTED: nested,
    }
    biases = as_series(of_users), as_series(of_items)
    return LazyCase(prediction, user, item, mean, *biases, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    for prediction, user, item, when in [
        (4.2, 0, 0, ""),
        (1.7, 1, 2, ""),
        (np.nan, 0, 1, ""),
        (np.nan, 1, 2, ""),
        (np.nan, 2, 0, "the user is unknown"),
        (np.nan, 1, 3, "the item is unknown"),
        (np.nan, 2, 3, "the user and the item are both unknown"),
        (3.3, 2, 3, "there is a prediction for an unknown user"),
        (0.0, 0, 0, "the prediction is 0"),
        (-0.5, 0, 0, _OFF_SCALE),
        (5.5, 0, 0, _OFF_SCALE),
    ]:
        people, films = tables.some(random, tables.PEOPLE, 3), tables.some(random, tables.FILMS, 4)
        biases = tables.weights(random, 5, negative=2)
        known = pd.Series(biases[:2], people[:2]), pd.Series(biases[2:], films[:3])
        mean = random.randint(28, 39) / 10
        yield Case(prediction, people[user], films[item], mean, *known, when=when)
    yield from sample_cases(random, draw)
    nested = pd.Series({"Jo": 0.25, "Jonas": 0.4}), pd.Series({"Rock": -0.5, "Rocky V": 0.2})
    yield Case(np.nan, "Jon", "Rocky", 3.5, *nested, when=NESTED)
    small = pd.Series({"Bo": 0.25}), pd.Series({"Elf": -0.5})
    yield Case(np.nan, "Bo", "Elf", -1.5, *small, when=_OFF_SCALE)


_BASELINE = "global_mean + user_bias.get(user, 0) + item_bias.get(item, 0)"

exercise = CodingExercise(
    solution=with_fallback,
    title="A chain of fallbacks",
    section="A chain of fallbacks",
    prompt=(
        "`prediction` is the neighbours' answer, or NaN if they have none. Return it unless it is "
        "NaN, even if it is 0. Otherwise return the global mean, plus the user's bias if "
        "`user_bias` has one for them, plus the item's bias if `item_bias` has one. Do not clip "
        "the result: it may be negative, or above 5."
    ),
    example=(
        'users, items = pd.Series({"Carla": 0.09}), pd.Series({"Satin Chemise": 0.09})\n'
        'with_fallback(np.nan, "Erin", "Satin Chemise", 3.77, users, items)'
    ),
    cases=cases,
    hints=[
        "NaN is not equal to anything, itself included, so `==` cannot find it.",
        "An unknown bias is a bias of 0. A Series, like a dict, has `get`.",
    ],
    why=(
        "Treating an unknown bias as 0 folds three links of the chain into one line. Erin is "
        "unknown, so she gets 3.77 + 0 + 0.09 = 3.86: what a typical person would give that item."
    ),
    mistakes=[
        Mistake(
            "0 as the fallback",
            "You fall back on 0, the worst rating there could be. Knowing nothing is no reason to "
            "predict hatred: use the baseline.",
            {_BASELINE: "0"},
        ),
        Mistake(
            "NaN as the fallback",
            "When there is no prediction you still return NaN.",
            {"not np.isnan(prediction)": "True"},
            tip="Comparing with NaN does not detect it, and NaN is not None. Use `np.isnan`.",
        ),
        Mistake(
            "unknown bias as NaN",
            "An unknown bias turns your whole sum into NaN. Count it as 0.",
            {", 0)": ", np.nan)"},
        ),
        Mistake(
            "chain in the wrong order",
            "You use the baseline even when the neighbours have an answer. They come first.",
            {"not np.isnan(prediction)": "False"},
        ),
        Mistake(
            "0 taken for no prediction",
            "You treat a prediction of 0 or less as missing. Only NaN is.",
            {"not np.isnan(prediction)": "prediction > 0"},
        ),
        Mistake(
            "known bias wasted",
            "When one of the two is unknown you drop the other's bias as well. Use "
            "whichever is known.",
            {
                "    return float": "    if user not in user_bias or item not in "
                "item_bias:\n        return global_mean\n    return float"
            },
        ),
        Mistake(
            "global mean left out",
            "That is the biases alone. They are offsets from the global mean, so add it.",
            {"global_mean + ": ""},
        ),
        Mistake(
            "only one bias",
            "When both biases are known you add only the user's. Add both.",
            {"item_bias.get(item, 0)": "item_bias.get(item, 0) * (user not in user_bias)"},
            tip="Two separate `if`s, and not `if` and `elif`.",
        ),
        Mistake(
            "prediction of 0 as false",
            "You treat a prediction of exactly 0 as missing. Only NaN is.",
            {"not np.isnan(prediction)": "prediction and not np.isnan(prediction)"},
            tip="In an `if`, an `and` or an `or`, 0 counts as false.",
        ),
        Mistake(
            "clipped",
            "You clip the result to the scale. Return it as it is.",
            {"return float(": "return (lambda rating: min(max(rating, 1), 5))("},
        ),
    ],
)
