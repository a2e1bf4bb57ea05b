"""Experiment: how much a score depends on the split."""

from cflesson import recsys as cf
from cflesson.checking.exercise import Mistake
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.written import WrittenExercise


def split_luck() -> float:
    """The highest RMSE of `cf.Baseline()` minus the lowest, over ten random splits."""
    movielens = cf.datasets.movielens()
    errors = []
    for seed in range(10):
        train, test = cf.random_split(movielens, seed=seed)
        errors.append(cf.rmse(test["rating"], cf.Baseline().fit(train).predict_many(test)))
    print(*(f"{error:.3f}" for error in errors))
    return max(errors) - min(errors)


exercise = ExperimentExercise(
    solution=split_luck,
    title="Find out: how much is luck?",
    section="Hide some ratings",
    places=3,
    prompt=(
        "Split `cf.datasets.movielens()` ten times, with `cf.random_split(ratings, "
        "seed=seed)` for the seeds 0 to 9. Each time, fit `cf.Baseline()` on the training "
        "part and find its RMSE on the test part. What is the highest of the ten minus the "
        "lowest?"
    ),
    hints=[
        "Keep the ten errors in a list.",
        (
            "Fit a new model for each split. A model from one split has seen part of the next "
            "one's test set."
        ),
    ],
    why=(
        "The model and the data are the same each time. Only the choice of hidden ratings "
        "changes, so all of the difference is luck."
    ),
    mistakes=[
        Mistake(
            "one split repeated",
            "All your splits are the same. Pass a different `seed` each time.",
            {"seed=seed": "seed=0"},
        ),
        Mistake(
            "standard deviation for range",
            ("That is the standard deviation. The question asks for the highest minus the lowest."),
            {
                "max(errors) - min(errors)": "(sum((e - sum(errors) / 10) ** 2 for e in "
                "errors) / 10) ** 0.5"
            },
        ),
        Mistake(
            "mean for range",
            (
                "That is the mean of the ten errors. The question asks for the highest minus the "
                "lowest."
            ),
            {"max(errors) - min(errors)": "sum(errors) / 10"},
        ),
    ],
    conclusion=WrittenExercise(
        name="split_luck_conclusion",
        title="Conclude: how much is luck?",
        section="Hide some ratings",
        prompt=(
            "One paper reports an RMSE of 0.887 on MovieLens, and another 0.892, each on its own "
            "random split. What can you conclude? How should the two methods be compared?"
        ),
        model_answer=(
            "Nothing. One model's RMSE ranges from 0.887 to 0.893 by the luck of the split, so a "
            "difference of 0.005 could be luck alone. Run both methods on the same splits, and "
            "look at the difference on each split. Most of the luck then cancels."
        ),
        guide=[
            ("The difference is within what the split alone causes, so it shows nothing."),
            "Compare the methods on the same splits, and on several of them.",
        ],
    ),
)
