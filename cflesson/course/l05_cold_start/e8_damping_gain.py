"""Experiment: how much damping improves the mean of a film."""

from cflesson import recsys as cf
from cflesson.checking.exercise import Mistake
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.written import WrittenExercise


def damping_gain() -> float:
    """The RMSE of each film's plain mean, minus that of its mean with a damping of 3."""
    train, test = cf.random_split(cf.datasets.movielens())
    global_mean = train["rating"].mean()
    films = train.groupby("item")["rating"].agg(["sum", "count"])
    errors = {}
    for damping in (0, 1, 3, 10, 25, 100):
        means = (films["sum"] + damping * global_mean) / (films["count"] + damping)
        errors[damping] = cf.rmse(test["rating"], test["item"].map(means).fillna(global_mean))
        print(f"damping {damping}: {errors[damping]:.3f}")
    return errors[0] - errors[3]


exercise = ExperimentExercise(
    solution=damping_gain,
    title="Find out: how much damping?",
    section="Damped means",
    places=3,
    prompt=(
        "Split `cf.datasets.movielens()` with `cf.random_split`, using its default settings. "
        "Predict each test rating by its film's damped mean in the training part, or by the "
        "global mean of the training part if the film is not there. By how much does the RMSE "
        "fall when the damping goes from 0 to 3?"
    ),
    hints=[
        (
            '`groupby("item")` gives each film\'s sum and count, which is all that a damped mean '
            "needs."
        ),
        (
            "Write the experiment as a loop over the damping. You will want more values for your "
            "conclusion."
        ),
    ],
    why=(
        "Each film's sum and count are found once, and any damping is then one line of "
        "arithmetic. Films that are new in the test part get the same prediction each time, "
        "so only the damping changes."
    ),
    mistakes=[
        Mistake(
            "subtracted backwards",
            (
                "The question asks how much the error falls, so subtract the damped error from the "
                "plain one."
            ),
            {"errors[0] - errors[3]": "errors[3] - errors[0]"},
        ),
        Mistake(
            "error for gain",
            ("That is the RMSE with a damping of 3. Subtract it from the RMSE with none."),
            {"errors[0] - errors[3]": "errors[3]"},
        ),
        Mistake(
            "damped towards 0",
            ("Your imaginary ratings are worth 0. Each should be worth the global mean."),
            {" + damping * global_mean": ""},
        ),
        Mistake(
            "fitted before splitting",
            ("Your films' means include the test ratings. Use the training part alone."),
            {"train.groupby": "cf.datasets.movielens().groupby"},
        ),
    ],
    conclusion=WrittenExercise(
        name="damping_gain_conclusion",
        title="Conclude: how much damping?",
        section="Damped means",
        prompt=(
            "Try larger values too, up to 100. Describe what happens to the error, and explain "
            "both ends."
        ),
        model_answer=(
            "The RMSE falls from 0.996 to 0.980 at a damping of 3, and then rises, to 1.025 at "
            "100. With no damping, a film with one rating is believed completely. With too much, "
            "even a film with dozens of ratings is pulled most of the way to the global mean, and "
            "real differences are lost."
        ),
        guide=[
            ("The error falls and then rises, with its lowest point at a small damping."),
            (
                "Too little trusts a few ratings too much, and too much erases real differences "
                "between films."
            ),
        ],
    ),
)
