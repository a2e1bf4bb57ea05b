"""Experiment: how much of the work on the item table comes from the most active users."""

from cflesson import recsys as cf
from cflesson.checking.exercise import Mistake
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.written import WrittenExercise


def work_after_limit() -> float:
    """The share of the multiplications that remains with at most 200 ratings from each user."""
    counts = cf.datasets.movielens().groupby("user").size()
    work = {}
    for limit in (50, 200, 1000):
        kept = counts.clip(upper=limit)
        work[limit] = (kept**2).sum() / (counts**2).sum()
        print(f"limit {limit}: work {work[limit]:.3f}, ratings {kept.sum() / counts.sum():.3f}")
    return float(work[200])


exercise = ExperimentExercise(
    solution=work_after_limit,
    title="Find out: who causes the work?",
    section="Storing only what is there",
    places=3,
    prompt=(
        "In the sparse product that makes the item table, a user with $n$ ratings costs $n^2$ "
        "multiplications. Suppose that we use at most 200 ratings from each user of "
        "`cf.datasets.movielens()`: someone with more keeps 200 of them. What fraction of the "
        "multiplications remains?"
    ),
    hints=[
        "You need no matrix product. Each user's number of ratings is enough.",
        "`clip(upper=200)` lowers every larger count to 200.",
    ],
    why=(
        "The cost depends only on how many ratings each user has, so it can be known before any "
        "of the work is done, and it does not matter which 200 are kept."
    ),
    mistakes=[
        Mistake(
            "users dropped",
            "You remove the users who have more than 200 ratings. Keep 200 ratings of each.",
            {"counts.clip(upper=limit)": "counts[counts <= limit]"},
        ),
        Mistake(
            "not squared",
            "That is the fraction of the ratings that remains. Square each user's count.",
            {"**2": ""},
        ),
        Mistake(
            "squared after adding",
            "You square the total. Square each user's count, and then add.",
            {"(kept**2).sum() / (counts**2).sum()": "kept.sum() ** 2 / counts.sum() ** 2"},
        ),
        Mistake(
            "saved for remaining",
            "That is the fraction that is saved. The question asks what remains.",
            {"float(work[200])": "1 - work[200]"},
        ),
        Mistake(
            "wrong axis",
            "You count the ratings of each film. Count those of each user.",
            {'"user"': '"item"'},
        ),
    ],
    conclusion=WrittenExercise(
        name="work_after_limit_conclusion",
        title="Conclude: who causes the work?",
        section="Storing only what is there",
        prompt=(
            "Find the fraction of the *ratings* that remains too, and try other limits. Why do the "
            "two fractions differ, and what would you measure before using a limit in a shop?"
        ),
        model_answer=(
            "A limit of 200 keeps 0.641 of the ratings and only 0.180 of the work. The cost grows "
            "with the square of a user's count, so a few very active users cause most of it. "
            "The ratings that are left out may matter, above all for rare films, so I would "
            "compare the lists with and without the limit on held-out ratings."
        ),
        guide=[
            "The work falls much faster than the number of ratings.",
            "The cost is the square of each count, so a few very active users cause most of it.",
            "The quality of the recommendations must be measured too, on held-out ratings.",
        ],
    ),
)
