"""Pearson's correlation, a step at a time."""

from cflesson.checking.by_hand import Problem
from cflesson.checking.exercise import Random
from cflesson.checking.questions import NumberQuestion
from cflesson.course.l02_similarity import e7_pearson_by_hand


def generate(random: Random) -> Problem:
    """Leave out the correlations of 1, 0 and −1, which can be guessed."""
    while True:
        problem = e7_pearson_by_hand.generate(random)
        if 0.05 < abs(problem.answers["correlation"]) < 0.99:
            return problem


question = NumberQuestion(
    id="work_out_pearson",
    title="Work out a correlation",
    generate=generate,
    why=(
        "Cut down to the shared films, centre each person on their mean over those, and take the "
        "cosine of what is left."
    ),
)
