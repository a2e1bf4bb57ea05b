import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake
from cflesson.course import tables, ties


def most_rated(matrix: pd.DataFrame, n: int) -> pd.Series:
    """The n films with the most ratings, and how many each has, the most first."""
    tally = matrix.notna().sum()
    return tally.nlargest(n)


def cases(random):
    for users, n in [(4, 2), (5, 3), (6, 1), (4, 4), (3, 2)]:
        yield Case(tables.matrix(random, users, 5), n)


exercise = CodingExercise(
    solution=most_rated,
    title="The most rated films",
    prompt="Return the `n` films with the most ratings. Where films tie, any of them will do.",
    example="most_rated(matrix, 2)",
    cases=cases,
    ordered=True,
    rule=ties.any_ties(most_rated),
    mistakes=[Mistake("stars added", "You add the stars. Count them.", {".notna()": ""})],
)
