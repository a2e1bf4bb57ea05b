"""Coding exercise: the user-based formula."""

from collections.abc import Iterator

import numpy as np

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course.edge_cases import (
    ANY_RATING,
    SCALES,
    LazyCase,
    Sampler,
    has_repeats,
    sample_cases,
    scale_edges,
)
from cflesson.course.l04_prediction import _shared


def user_based(
    user_mean: float, similarities: list[float], ratings: list[float], neighbour_means: list[float]
) -> float:
    """The user's mean, plus the weighted average of how far the neighbours rose above theirs."""
    weights = np.array(similarities)
    deviations = np.array(ratings) - np.array(neighbour_means)
    top = (weights * deviations).sum()
    bottom = np.abs(weights).sum()
    return float(user_mean + top / bottom)


def draw(sampler: Sampler) -> LazyCase:
    people, scale = sampler.people(1, 4), sampler.pick(SCALES)
    similarities = list(sampler.similarities(people, 1, -1).values())
    ratings = list(sampler.row(people, scale).values())
    mean, *means = ((sampler.pick(scale) + sampler.pick(scale)) / 2 for _ in range(len(people) + 1))
    edges = {
        "a mean is 0": 0 in [mean, *means],
        "a rating equals that neighbour's mean": 0 in np.subtract(ratings, means),
        "two similarities are equal": has_repeats(similarities),
        "the similarities add up to 0": abs(sum(similarities)) < 1e-9,
        "the result is off the scale": not 1 <= user_based(mean, similarities, ratings, means) <= 5,
    }
    return LazyCase(mean, similarities, ratings, means, edges=scale_edges(ratings) | edges)


def cases(random: Random) -> Iterator[Case]:
    for count, negative in [(2, 0), (2, 1), (3, 0), (3, 1), (5, 2), (7, 3)]:
        yield Case(*_shared.neighbours(random, count, negative))
    yield Case(*_shared.neighbours(random, 2, 2), when="every similarity is negative")
    yield Case(4.5, [0.6], [5.0], [2.7], when="the result is off the scale")
    yield from sample_cases(random, draw)
    yield Case(3.2, [0.5, -0.5], [5.0, 2.0], [3.5, 3.0], when="the similarities add up to 0")
    yield Case(70 / 3, [0.5, 0.25], [90.0, 2.125], [200 / 3, 20.0], when="a rating is above 5")
    yield Case(3.2, [0.5, 0.5], [4.0, 4.0], [3.5, 2.5], when="two similarities are equal")
    yield Case(0.0, [0.5, 0.2], [0.0, 2.0], [1.5, 0.0], when=["a rating is 0", "a mean is 0"])
    yield Case(
        3.2, [0.5, 0.2], [4.0, 2.0], [4.0, 2.0], when="each rating equals that neighbour's mean"
    )


exercise = CodingExercise(
    solution=user_based,
    title="The user-based formula",
    section="The user-based formula",
    prompt=(
        "The three lists have an entry for each neighbour $v$: their similarity to the user, "
        "their rating of the item, and their mean rating. Return\n\n"
        r"$$\bar r_u + \frac{\sum_v s_{uv}\,(r_{vi} - \bar r_v)}{\sum_v |s_{uv}|}$$"
        "\n\nThere is at least one neighbour. Similarities may be negative, but are not 0. This "
        "is the bare formula, so do not round the result or clip it to the scale. "
        f"{ANY_RATING}"
    ),
    example="user_based(3.5, [0.9, 0.8, 0.5], [5, 4, 3], [4.0, 3.2, 3.8])",
    cases=cases,
    points=2,
    hints=[
        "Start with a list of deviations: how far above their own mean did each neighbour go?",
        "What is left is a weighted average of those, but for one change in the denominator.",
    ],
    why=(
        "The deviations are 1, 0.8 and −0.8. Weighted, they add up to 0.9 + 0.64 − 0.4 = 1.14, and "
        "the weights to 2.2, so the prediction is 3.5 + 1.14 / 2.2 = 4.018. A similarity's sign "
        "says which way to lean, and its size how hard; only sizes belong in the total below."
    ),
    mistakes=[
        _shared.NO_ABS,
        _shared.ABS_IN_NUMERATOR,
        Mistake(
            "abs of the sum",
            "You take the absolute value after adding the similarities, when they have already "
            "cancelled. Take it of each one.",
            {"np.abs(weights).sum()": "abs(weights.sum())"},
        ),
        _shared.NO_DENOMINATOR,
        _shared.COUNT_AS_DENOMINATOR,
        Mistake(
            "neighbours not centred",
            "You add the neighbours' raw ratings to the user's mean. Take each neighbour's own "
            "mean off their rating first.",
            {" - np.array(neighbour_means)": ""},
        ),
        Mistake(
            "mean not added back",
            "That is how far above their mean the user should go. Add the user's mean to it.",
            {"user_mean + ": ""},
        ),
        Mistake(
            "user's mean taken from neighbours",
            "You take the user's mean off the neighbours' ratings. Each neighbour is measured "
            "against their own mean.",
            {"np.array(neighbour_means)": "user_mean"},
        ),
        Mistake(
            "mean in the numerator",
            "You divide the user's mean by the weights as well. Add it after dividing.",
            {"user_mean + top / bottom": "(user_mean + top) / bottom"},
        ),
        Mistake(
            "negatives dropped",
            "You leave out the negative neighbours. In this formula they count, and flip their "
            "deviation.",
            {"np.array(similarities)": "np.array(similarities).clip(0)"},
        ),
        Mistake(
            "clipped",
            "You clip to the scale. This is the bare formula; clipping is a later step.",
            {"return float(": "return (lambda rating: min(max(rating, 1), 5))("},
        ),
    ],
)
