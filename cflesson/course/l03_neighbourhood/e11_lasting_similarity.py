"""Experiment: whether a high similarity holds on other ratings."""

import numpy as np

from cflesson import recsys as cf
from cflesson.checking.exercise import Mistake
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.written import WrittenExercise


def lasting_similarity() -> float:
    """The mean correlation on one half of the ratings, of the pairs above 0.8 on the other."""
    first, second = cf.random_split(cf.datasets.movielens(), test_fraction=0.5)
    before = cf.similarity_matrix(first)
    after = cf.similarity_matrix(second).reindex_like(before).to_numpy()
    different = ~np.eye(len(before), dtype=bool)
    chosen = (before.to_numpy() > 0.8) & different
    print(f"The mean over all pairs is {np.nanmean(after[different]):.2f}")
    return float(np.nanmean(after[chosen]))


exercise = ExperimentExercise(
    solution=lasting_similarity,
    title="Find out: does a high similarity last?",
    section="Real neighbourhoods",
    prompt=(
        "If two people really share a taste, they should agree on other films too. Cut "
        "`cf.datasets.movielens()` in two with `cf.random_split(ratings, test_fraction=0.5)`. "
        "Choose the pairs of different users whose Pearson correlation on the first part is "
        "above 0.8. What is their mean correlation on the second part? Leave out those for "
        "which it is undefined."
    ),
    hints=[
        (
            "Call `cf.similarity_matrix` once for each part. Make sure that the two tables have "
            "the same labels."
        ),
        "`np.nanmean` leaves out NaN. Remember the diagonal.",
    ],
    why=(
        "The pairs are chosen on one half and measured on the other, so luck in the choosing "
        "cannot help the result. Lesson 06 uses the same idea to judge a whole model."
    ),
    mistakes=[
        Mistake(
            "oneself included",
            ("You count each user as a pair with themselves. Leave out the diagonal."),
            {"> 0.8) & different": "> 0.8)"},
        ),
        Mistake(
            "measured where chosen",
            ("That is their mean on the part that chose them. Measure it on the second part."),
            {"after[chosen]": "before.to_numpy()[chosen]"},
        ),
        Mistake(
            "undefined as zero",
            "You count an undefined correlation as 0. Leave it out.",
            {"np.nanmean(after[chosen])": "np.nan_to_num(after[chosen]).mean()"},
        ),
    ],
    conclusion=WrittenExercise(
        name="lasting_similarity_conclusion",
        title="Conclude: does a high similarity last?",
        section="Real neighbourhoods",
        prompt=(
            "Compare your number with the mean correlation of all pairs on the second part. What "
            "does this say about the nearest neighbours, and what in this lesson deals with it?"
        ),
        model_answer=(
            "Pairs that were above 0.8 fall to 0.17, and all pairs have a mean of 0.15. So nearly "
            "all of a very high correlation was luck: such pairs mostly share very few films. "
            "Shrinkage, or a minimum overlap, stops those pairs from filling the neighbourhood."
        ),
        guide=[
            (
                "The chosen pairs are hardly more alike than any pair, so their high scores were "
                "mostly luck."
            ),
            ("Shrinkage or a minimum overlap reduces the effect of few shared ratings."),
        ],
    ),
)
