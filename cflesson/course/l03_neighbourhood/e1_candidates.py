"""Who is able to advise on an item."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables


def candidates(matrix: pd.DataFrame, user: str, item: str) -> set[str]:
    """Everyone but `user` who has rated `item`."""
    raters = matrix[item].dropna().index
    return set(raters) - {user}


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(4, 3), (5, 3), (6, 4), (8, 5)]:
        table = tables.matrix(random, users, items, 0.4)
        yield Case(table, *tables.a_blank(random, table))
    people, films = tables.some(random, tables.PEOPLE, 4), tables.some(random, tables.FILMS, 2)
    for column, when in [
        ([4, 2, np.nan, 5], "`user` has rated the item too"),
        ([np.nan, 0, 3, np.nan], "a rating is 0"),
        ([np.nan] * 4, "nobody has rated the item"),
    ]:
        table = pd.DataFrame({films[0]: tables.stars(random, 4), films[1]: column}, people)
        yield Case(table, people[0], films[1], when=when)


exercise = CodingExercise(
    solution=candidates,
    title="Who may advise",
    section="Who may advise",
    prompt=(
        "Return the users who could be neighbours when we predict `user`'s rating of `item`, as a "
        "set or a list: everyone else who has rated it. There may be nobody. `user` may or may "
        "not have rated it, and a 0 is a rating."
    ),
    example='candidates(matrix, "Carla", "Garter Belt")',
    cases=cases,
    hints=[
        "Everything you need is in one column. Which of its labels have a value?",
        "Taking one set from another does not complain if there was nothing to take.",
    ],
    why=(
        "Dropping the blanks from the item's column leaves its raters in the index. Carla rated "
        "the Garter Belt herself, and would be her own perfect neighbour, so that leaves Brenda "
        "and Dana."
    ),
    mistakes=[
        Mistake(
            "oneself included",
            "You include the user, who would be their own perfect neighbour and give the "
            "answer away.",
            {" - {user}": ""},
            tip="To take one name from a set, write `{user}`: `set(user)` is a set of letters.",
        ),
        Mistake(
            "non-raters included",
            "You include people who have not rated the item, and have nothing to say about it.",
            {".dropna()": ""},
            tip="Only `isna`, `notna` and `dropna` find NaN; `!=` and `is not` do not.",
        ),
        Mistake(
            "zero as blank",
            "You leave out someone who gave the item 0. That is a rating.",
            {"matrix[item].dropna()": "matrix[matrix[item] > 0]"},
        ),
        Mistake(
            "incomplete rows dropped",
            "You drop everyone who has a blank anywhere. Only this item's column matters.",
            {"matrix[item].dropna()": "matrix.dropna()"},
        ),
        Mistake(
            "user assumed to be a rater",
            "You remove the user from the raters, which fails when they are not among them.",
            {"set(raters) - {user}": "set(raters.drop(user))"},
            tip='`drop` takes `errors="ignore"`, and one set can be taken from another.',
        ),
    ],
)
