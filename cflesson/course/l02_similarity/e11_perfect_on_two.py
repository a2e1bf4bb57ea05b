"""Experiment: what a perfect correlation rests on."""

import numpy as np

from cflesson import recsys as cf
from cflesson.checking.exercise import Mistake
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.written import WrittenExercise


def perfect_on_two() -> float:
    """Of the pairs of users with a perfect correlation, the fraction that share just two films."""
    movielens = cf.datasets.movielens()
    correlations = cf.similarity_matrix(movielens).to_numpy()
    rated = cf.rating_matrix(movielens).notna().to_numpy(float)
    shared = rated @ rated.T
    perfect = (np.abs(correlations) > 0.999) & ~np.eye(len(shared), dtype=bool)
    print(
        f"{perfect.sum() // 2} pairs, of which none shares over {shared[perfect].max():.0f} films"
    )
    return float((shared[perfect] == 2).mean())


exercise = ExperimentExercise(
    solution=perfect_on_two,
    title="Find out: who agrees perfectly?",
    section="Real tastes",
    prompt=(
        "Call a correlation *perfect* if it is above 0.999 or below −0.999. Take all the "
        "pairs of different users in `cf.datasets.movielens()` whose Pearson correlation is "
        "perfect. What fraction of those pairs have exactly two films in common? "
        "`cf.similarity_matrix` gives every correlation at once."
    ),
    places=3,
    hints=[
        (
            "Turn the rating matrix into ones and zeros. Its product with its own transpose "
            "counts the films that each pair shares."
        ),
        ("Each user has a perfect correlation with themselves. Leave those pairs out."),
    ],
    why=(
        "Two tables of the same shape, one of correlations and one of counts, let a "
        "True/False table select from both. Each pair appears twice, which does not change a "
        "fraction."
    ),
    mistakes=[
        Mistake(
            "oneself included",
            ("You count each user as a pair with themselves. Leave out the diagonal."),
            {" & ~np.eye(len(shared), dtype=bool)": ""},
        ),
        Mistake(
            "negatives left out",
            "You take only the correlations near 1. Those near −1 are perfect too.",
            {"np.abs(correlations)": "correlations"},
        ),
        Mistake(
            "condition reversed",
            (
                "That is the fraction of pairs with two shared films whose correlation is perfect. "
                "The question starts from the perfect pairs."
            ),
            {"(shared[perfect] == 2).mean()": "perfect[shared == 2].mean()"},
        ),
    ],
    conclusion=WrittenExercise(
        name="perfect_on_two_conclusion",
        title="Conclude: who agrees perfectly?",
        section="Real tastes",
        prompt=(
            "A dating site wants to introduce people whose correlation is exactly 1. What would "
            "you tell it, and why does your number come out as it does?"
        ),
        model_answer=(
            "About four in five perfect correlations rest on two films. Any two points lie on a "
            "line, so two people who share two films, and who each rate them differently, always "
            "get 1 or −1. A perfect score is therefore a sign of little evidence. The site should "
            "prefer a high correlation over many shared films."
        ),
        guide=[
            ("Two shared ratings can give only 1 or −1, so most perfect correlations are chance."),
            "The number of shared films has to be considered as well.",
        ],
    ),
)
