"""Experiment: who gains from neighbours."""

from cflesson import recsys as cf
from cflesson.checking.exercise import Mistake
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.written import WrittenExercise


def heavy_user_gain() -> float:
    """The baseline's RMSE minus the repaired model's, for users with 200 training ratings."""
    train, test = cf.random_split(cf.datasets.movielens())
    model = cf.UserKNN(similarity="pearson_baseline", centre="baseline", shrinkage=100, damping=0.3)
    plain = cf.Baseline().fit(train).predict_many(test)
    repaired = model.fit(train).predict_many(test)
    known = test["user"].map(train["user"].value_counts())
    gains = {}
    for name, rows in {"light": known < 50, "heavy": known >= 200}.items():
        actual = test["rating"][rows]
        gains[name] = cf.rmse(actual, plain[rows]) - cf.rmse(actual, repaired[rows])
        print(f"{name}: {gains[name]:.3f}")
    return gains["heavy"]


exercise = ExperimentExercise(
    solution=heavy_user_gain,
    title="Find out: who gains from neighbours?",
    section="One gain at a time",
    places=3,
    prompt=(
        "Split `cf.datasets.movielens()` with `cf.random_split`, using its default settings. "
        "On the training part, fit `cf.Baseline()` and "
        '`cf.UserKNN(similarity="pearson_baseline", centre="baseline", shrinkage=100, '
        "damping=0.3)`. Keep the test ratings of users who have 200 training ratings or more. "
        "On those, what is the RMSE of the baseline minus that of the neighbours?"
    ),
    hints=[
        ("Fit both models on all the training ratings. Choose the users only when you score."),
        ("`map` puts each user's number of training ratings beside each of their test ratings."),
    ],
    why=(
        "Both models are scored on the very same ratings, so the difference is due to the "
        "neighbours and not to easier users."
    ),
    mistakes=[
        Mistake(
            "subtracted backwards",
            ("Subtract the neighbours' error from the baseline's, so that a gain is positive."),
            {'= gains["heavy"]': '= -gains["heavy"]'},
        ),
        Mistake(
            "error for gain",
            "That is the neighbours' RMSE. Subtract it from the baseline's.",
            {"cf.rmse(actual, plain[rows]) - ": ""},
        ),
    ],
    conclusion=WrittenExercise(
        name="heavy_user_gain_conclusion",
        title="Conclude: who gains from neighbours?",
        section="One gain at a time",
        prompt=(
            "Do the same for the users with fewer than 50 training ratings. Who gains more, and "
            "which parts of the repaired model cause that?"
        ),
        model_answer=(
            "Heavy users gain 0.014, and light ones only 0.008. A light user shares few films "
            "with anyone, so shrinkage makes all their similarities small. The damping in the "
            "denominator then outweighs them, and the prediction stays near the baseline. The "
            "model uses neighbours only as far as it has evidence."
        ),
        guide=[
            "Heavy users gain clearly more than light ones.",
            (
                "Few shared films give shrunk similarities, and damping then keeps the prediction "
                "near the baseline."
            ),
        ],
    ),
)
