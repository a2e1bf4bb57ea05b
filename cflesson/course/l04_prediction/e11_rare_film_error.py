"""Experiment: how wrong the predictions for rare films are."""

from cflesson import recsys as cf
from cflesson.checking.exercise import Mistake
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.written import WrittenExercise


def rare_film_error() -> float:
    """The RMSE of `cf.UserKNN()` on the films that have from 1 to 3 training ratings."""
    train, test = cf.random_split(cf.datasets.movielens())
    predicted = cf.UserKNN().fit(train).predict_many(test)
    raters = test["item"].map(train["item"].value_counts()).fillna(0)
    rare, famous = raters.between(1, 3), raters >= 100
    print(f"With 100 raters or more: {cf.rmse(test['rating'][famous], predicted[famous]):.2f}")
    return cf.rmse(test["rating"][rare], predicted[rare])


exercise = ExperimentExercise(
    solution=rare_film_error,
    title="Find out: where are we most wrong?",
    section="How wrong are we?",
    prompt=(
        "One RMSE hides the differences between easy and hard cases. Split "
        "`cf.datasets.movielens()` with `cf.random_split`, using its default settings. Fit "
        "`cf.UserKNN()` on the training part. What is its RMSE on those test ratings whose "
        "film has 1, 2 or 3 ratings in the training part?"
    ),
    hints=[
        (
            "`value_counts` gives each film's number of training ratings, and `map` puts that "
            "beside each test rating."
        ),
        "A film with no training ratings is not among those asked for.",
    ],
    why=(
        "Predict once, and then score different selections of the test ratings. The counts "
        "come from the training part, because those are the raters that the model could use."
    ),
    mistakes=[
        Mistake(
            "unrated films included",
            ("You include the films with no training ratings. Keep those with 1, 2 or 3."),
            {"raters.between(1, 3)": "raters <= 3"},
        ),
        Mistake(
            "all films scored",
            "That is the RMSE on all the test ratings. Keep only the rare films.",
            {"raters.between(1, 3)": "raters >= 0"},
        ),
        Mistake(
            "MAE for RMSE",
            "That is the mean absolute error. Use `cf.rmse`.",
            {'cf.rmse(test["rating"][rare]': 'cf.mae(test["rating"][rare]'},
        ),
        Mistake(
            "counted in the test part",
            ("You count each film's ratings in the test part. Count them in the training part."),
            {'train["item"].value_counts()': 'test["item"].value_counts()'},
        ),
    ],
    conclusion=WrittenExercise(
        name="rare_film_error_conclusion",
        title="Conclude: where are we most wrong?",
        section="How wrong are we?",
        prompt=(
            "Do the same for the films with 100 training ratings or more. Use the user-based "
            "formula to explain the difference."
        ),
        model_answer=(
            "The RMSE is 1.09 for the rare films and 0.83 for the famous ones. With one "
            "neighbour, the similarity cancels out of the formula, apart from its sign, so the "
            "prediction copies that person's whole deviation however weak the similarity is. With "
            "many raters we can choose similar people, and their individual errors average out."
        ),
        guide=[
            "The error is much larger for rare films: about 1.09 against 0.83.",
            (
                "With few raters there is no choice of neighbours and no averaging, "
                "and the division "
                "gives weak ones full weight."
            ),
        ],
    ),
)
