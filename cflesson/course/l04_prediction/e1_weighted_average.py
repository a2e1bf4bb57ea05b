"""Coding exercise: a weighted average."""

from collections.abc import Iterator

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    SCALES,
    LazyCase,
    Sampler,
    has_repeats,
    sample_cases,
    scale_edges,
)
from cflesson.course.l04_prediction import _shared


def weighted_average(values: list[float], weights: list[float]) -> float:
    """The average of `values`, each counted in proportion to its weight."""
    top = sum(weight * value for weight, value in zip(weights, values, strict=True))
    bottom = sum(weights)
    return top / bottom


def draw(sampler: Sampler) -> LazyCase:
    count, scale = sampler.between(1, 4), sampler.pick(SCALES)
    values = [sampler.pick(scale) for _ in range(count)]
    weights = [sampler.pick([0.05, 0.125, 0.2, 0.3, 0.5, 0.75, 0.9, 1.0, 2.5]) for _ in values]
    edges = {
        "there is only one value": count == 1,
        "two weights are equal": has_repeats(weights),
        "a weight is above 1": max(weights) > 1,
    }
    return LazyCase(values, weights, edges=scale_edges(values, "a value") | edges)


def cases(random: Random) -> Iterator[Case]:
    for count in [2, 2, 3, 4, 7]:
        yield Case(tables.stars(random, count), tables.weights(random, count))
    yield from sample_cases(random, draw)
    yield Case([4.0, 4.0, 1.0], [0.5, 0.5, 0.2], when="a value and its weight come twice")
    yield Case([100.0, 20.0, 2.125], [0.5, 0.25, 3.0], when="a value is above 5")
    yield Case([0.0, 0.0], [0.5, 0.2], when="every value is 0")
    yield Case([5, 2, 4], [3, 1, 2], when="the numbers are all of type `int`")


exercise = CodingExercise(
    solution=weighted_average,
    title="A weighted average",
    section="A plain average misleads",
    prompt=(
        "`values` and `weights` are lists of the same length, with one entry or more. The weights "
        "are positive, and need not add up to 1. The values may be any numbers. "
        "Return the weighted average of the values."
    ),
    example="weighted_average([5, 4, 3], [0.9, 0.8, 0.5])",
    cases=cases,
    one_liners={
        "average": (
            "`np.average` is the right tool here. The next exercise needs more, because its "
            "weights can be negative."
        ),
    },
    hints=[
        "If every value were 4, the answer would have to be 4, whatever the weights. What must you "
        "divide by for that to be so?",
        "`zip` walks along two lists together. Or turn both into arrays, and multiply.",
    ],
    why=(
        "Dividing by the total weight turns each weight into a share, and the shares add up to 1. "
        "Here (0.9 × 5 + 0.8 × 4 + 0.5 × 3) / 2.2 = 4.18, a little above the plain average, "
        "because the heaviest voice gave the 5."
    ),
    mistakes=[
        _shared.NO_DENOMINATOR,
        _shared.COUNT_AS_DENOMINATOR,
        Mistake(
            "weights ignored",
            "That is the plain average, in which everyone counts the same. Use the weights.",
            {"top / bottom": "sum(values) / len(values)"},
        ),
        Mistake(
            "divided by the values",
            "You divide by the total of the values. Divide by the total of the weights. "
            "Are the two lists swapped?",
            {"sum(weights)": "sum(values)"},
        ),
        Mistake(
            "weight found by value",
            "Equal values all get the weight of the first of them. Pair values with "
            "weights by position.",
            {"weight * value for": "weights[values.index(value)] * value for"},
            tip="`index` finds the first match; `zip` walks along both lists.",
        ),
    ],
)
