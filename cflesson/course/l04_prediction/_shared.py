"""Known mistakes and random neighbours that the prediction exercises share."""

from cflesson.checking.exercise import Mistake, Random
from cflesson.course import tables

NO_DENOMINATOR = Mistake(
    "no denominator",
    "You add up the weighted terms but never divide, so more neighbours mean a bigger number. "
    "Divide by the total weight.",
    {"top / bottom": "top"},
)
COUNT_AS_DENOMINATOR = Mistake(
    "k for the denominator",
    "You divide by how many terms there are. Divide by their total weight, so that the shares add "
    "up to 1.",
    {"top / bottom": "top / len(weights)"},
)
NO_ABS = Mistake(
    "no abs below",
    "In the denominator you add the similarities with their signs, so they partly cancel. "
    "Add their absolute values.",
    {"np.abs(weights).sum()": "weights.sum()"},
)
ABS_IN_NUMERATOR = Mistake(
    "abs above too",
    "You drop the signs in the numerator as well, so an opposite counts as a friend. The absolute "
    "value belongs in the denominator only, and a minus times a minus is a plus.",
    {"(weights * deviations)": "(np.abs(weights) * deviations)"},
)


def neighbours(
    random: Random, count: int, negative: int
) -> tuple[float, list[float], list[float], list[float]]:
    """A user's mean, and their neighbours' similarities, ratings and means."""
    mean, *means = (float(tenths / 10) for tenths in random.randint(22, 43, count + 1))
    similarities = tables.weights(random, count, negative=negative)
    while abs(sum(similarities)) < 0.05:  # So that forgetting abs gives a number, not a crash.
        similarities = tables.weights(random, count, negative=negative)
    return mean, similarities, tables.stars(random, count), means
