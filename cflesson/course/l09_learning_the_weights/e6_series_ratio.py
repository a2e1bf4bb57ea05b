"""Experiment: how many times a real series of three films votes, under learnt weights."""

import numpy as np
import pandas as pd

from cflesson import recsys as cf
from cflesson.checking.exercise import Mistake
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.written import WrittenExercise


def series_ratio() -> float:
    """The weight of three films for The Matrix, over that of the first with no sequels."""
    watched = cf.rating_matrix(cf.datasets.movielens()).notna().astype(float)
    watched = watched.loc[:, watched.sum() >= 100]
    series = [film for film in watched.columns if film.startswith("Lord of the Rings")]
    first = "Lord of the Rings: The Fellowship of the Ring, The (2001)"
    no_sequels = watched.drop(columns=[film for film in series if film != first])
    target, ratios = "Matrix, The (1999)", {}
    for penalty in (1, 10, 100, 1000, 100_000):
        weights = {}
        for name, table in {"whole": watched, "no sequels": no_sequels}.items():
            others = table.drop(columns=target)
            overlaps = others.T @ others + penalty * np.eye(len(others.columns))
            solved = np.linalg.solve(overlaps, others.T @ table[target])
            weights[name] = pd.Series(solved, others.columns)
        together, alone = weights["whole"][series].sum(), weights["no sequels"][first]
        ratios[penalty] = together / alone
        print(f"penalty {penalty}: {ratios[penalty]:.2f}")
    return float(ratios[100])


exercise = ExperimentExercise(
    solution=series_ratio,
    title="Find out: does a real series vote three times?",
    section="Choosing the penalty",
    prompt=(
        "From all of `cf.datasets.movielens()`, keep the films with at least 100 ratings. Make a "
        "table with 1 for any rating and 0 for a blank. With a penalty of 100, learn the weights "
        'that predict `"Matrix, The (1999)"`, and add up those of the three films whose titles '
        'start with `"Lord of the Rings"`. Then remove the two sequels (2002 and 2003) from the '
        "table, learn the weights again, and take the weight of the first film (2001). What is "
        "the total of the three divided by the weight of the first film alone?"
    ),
    hints=[
        "Your `weights_for_item` does the regression. Call it twice, on two tables.",
        "`watched.loc[:, watched.sum() >= 100]` keeps the columns that you need.",
    ],
    why=(
        "A ratio of 3 would mean three full votes, and a ratio of 1 would mean that the sequels "
        "add nothing. The weights must be learnt again without the sequels, because each weight "
        "depends on which other films are in the table."
    ),
    mistakes=[
        Mistake(
            "not learnt again",
            "You take the first film's weight from the table that still has the sequels. Remove "
            "them, and learn the weights again.",
            {'weights["no sequels"]': 'weights["whole"]'},
        ),
        Mistake(
            "ratio upside down",
            "You divide the first film's weight by the total. Divide the total by that weight.",
            {"together / alone": "alone / together"},
        ),
        Mistake(
            "mean for sum",
            "You take the mean of the three weights. Add them up.",
            {"[series].sum()": "[series].mean()"},
        ),
    ],
    conclusion=WrittenExercise(
        name="series_ratio_conclusion",
        title="Conclude: does a real series vote three times?",
        section="Choosing the penalty",
        prompt=(
            "Try penalties from 1 to 100,000. Describe what happens to the ratio, and explain "
            "both ends."
        ),
        model_answer=(
            "The ratio rises with the penalty, from 1.28 at a penalty of 1 to 2.82 at 100,000. "
            "With a small penalty the three films share one weight, because the sequels say little "
            "that the first film has not said. With a very large penalty, each weight is nearly "
            "the number of shared viewers divided by the penalty. It no longer depends on the "
            "other films, so the series votes almost three times, as it does with similarities."
        ),
        guide=[
            "The ratio rises with the penalty, from near 1 to near 3.",
            "With a small penalty, similar films share one weight.",
            "With a very large penalty each weight ignores the other films, as a similarity does.",
        ],
    ),
)
