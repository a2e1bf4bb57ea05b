"""Find the bug: the user-based formula."""

from cflesson.checking.find_the_bug import bug_exercise
from cflesson.course.l04_prediction import e2_user_based


def adjusted_mean(
    user_mean: float, similarities: list[float], ratings: list[float], neighbour_means: list[float]
) -> float:
    """The user's mean, plus the weighted average of the neighbours' deviations."""
    numerator = denominator = 0.0
    for similarity, rating, mean in zip(similarities, ratings, neighbour_means, strict=True):
        numerator += similarity * (rating - mean)
        denominator += abs(similarity)
    return user_mean + numerator / denominator


exercise = bug_exercise(
    e2_user_based.exercise,
    mended=adjusted_mean,
    bug={"abs(similarity)": "similarity", "/ denominator": "/ abs(denominator)"},
    bug_name="abs of the sum",
    title="Find the bug: a prediction off the scale",
    story="The author of this remembered that the formula has an absolute value.",
    example="adjusted_mean(4, [1, -0.866], [4, 3], [4.333, 2.5])",
    hints=[
        "The example is Carla's prediction, which should be about 3.59.",
        ("Try it with only positive similarities, and then make one of them negative."),
    ],
    why=(
        "The sum of the absolute values is 1 + 0.866. The absolute value of the sum is 0.134, "
        "because the two have already cancelled. Dividing by so small a number sends the "
        "prediction far off the scale."
    ),
)
