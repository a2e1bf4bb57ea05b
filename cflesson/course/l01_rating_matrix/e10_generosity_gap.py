"""Experiment: whether people who rate more also rate lower."""

from cflesson import recsys as cf
from cflesson.checking.exercise import Mistake
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.written import WrittenExercise


def generosity_gap() -> float:
    """The mean rating of a typical light user, minus that of a typical heavy user."""
    movielens = cf.datasets.movielens()
    users = movielens.groupby("user")["rating"].agg(["count", "mean"])
    light, heavy = users[users["count"] < 30], users[users["count"] >= 300]
    print(f"{len(light)} light users, with a standard deviation of {light['mean'].std():.2f}")
    print(f"{len(heavy)} heavy users, with a standard deviation of {heavy['mean'].std():.2f}")
    return float(light["mean"].mean() - heavy["mean"].mean())


exercise = ExperimentExercise(
    solution=generosity_gap,
    title="Find out: are heavy users tougher?",
    section="Tough and easy raters",
    places=3,
    prompt=(
        "Do people who rate many films give lower ratings? In `cf.datasets.movielens()`, call "
        "a user *light* if they have fewer than 30 ratings, and *heavy* if they have 300 or "
        "more. Find each user's mean rating. Average those means over the light users, and "
        "over the heavy users, and subtract the second from the first."
    ),
    hints=[
        '`groupby("user")` can give each user\'s count and mean together.',
        "Every user counts once in an average, however many ratings they have.",
    ],
    why=(
        "One table with a row for each user answers the whole question. Averaging the users' "
        "means, and not their ratings, stops the few heaviest users from deciding the result."
    ),
    mistakes=[
        Mistake(
            "subtracted backwards",
            (
                "You subtract the light users' average from the heavy users'. Do it the other way "
                "round."
            ),
            {
                'light["mean"].mean() - heavy["mean"].mean()': 'heavy["mean"].mean() - '
                'light["mean"].mean()'
            },
        ),
        Mistake(
            "ratings pooled",
            (
                "You average all the ratings of each group, so a user with more "
                "ratings counts more. "
                "Average the users' means."
            ),
            {
                'light["mean"].mean()': '(light["mean"] @ light["count"]) / light["count"].sum()',
                'heavy["mean"].mean()': '(heavy["mean"] @ heavy["count"]) / heavy["count"].sum()',
            },
        ),
        Mistake(
            "boundary included",
            ("You count users with exactly 30 ratings as light. They need fewer than 30."),
            {"< 30]": "<= 30]"},
        ),
    ],
    conclusion=WrittenExercise(
        name="generosity_gap_conclusion",
        title="Conclude: are heavy users tougher?",
        section="Tough and easy raters",
        prompt=(
            "Could a shop skip each user's own mean, and correct their ratings by how many they "
            "have given? Compare your number with how much the users in one group differ from "
            "each other."
        ),
        model_answer=(
            "No. Heavy users are about 0.1 stars tougher on average. But the means of users in "
            "one group have a standard deviation of 0.4 to 0.6 stars, several times that gap. The "
            "number of ratings says little about one person, so we need each user's own mean."
        ),
        guide=[
            "Heavy users are a little tougher, by about 0.1 stars.",
            ("Users within a group differ far more than that, so each user's own mean is needed."),
        ],
    ),
)
