"""Coding exercise: the other users who have rated an item."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes, tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    NESTED,
    LazyCase,
    Sampler,
    as_matrix,
    column,
    items_of,
    sample_cases,
)


def candidates(matrix: pd.DataFrame, user: str, item: str) -> set[str]:
    """Everyone but `user` who has rated `item`."""
    raters = matrix[item].dropna().index
    return set(raters) - {user}


def draw(sampler: Sampler) -> LazyCase:
    nested = sampler.chance(0.25)
    grid = sampler.grid(5, 3, blank=0.4, nested=nested)
    user, item = sampler.pick(list(grid)), sampler.pick(items_of(grid))
    raters = column(grid, item)
    others = [rating for rater, rating in raters.items() if rater != user]
    edges = {
        "a rating is 0": 0 in others,
        "a rating is negative": min(others, default=0) < 0,
        "a rating is between 0 and 1, or above 5": any(0 < r < 1 or r > 5 for r in others),
        "`user` has rated the item too": user in raters,
        "nobody else has rated the item": not others,
        NESTED: nested and len(others) > 1,
    }
    return LazyCase(as_matrix(grid), user, item, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(4, 3), (5, 3), (6, 4), (8, 5)]:
        table = tables.matrix(random, users, items, 0.4)
        yield Case(table, *tables.a_blank(random, table))
    yield from sample_cases(random, draw)
    twins = pd.DataFrame({"Elf": 4.0, "Coco": 2.0}, ["Jon", "Jo", "Jonas", "Ada"])
    yield Case(twins, "Jon", "Elf", when=["`user` has rated the item too", NESTED])
    titles = pd.DataFrame([[np.nan] * 3, [4, np.nan, 3], [np.nan, 2, np.nan]], ["Bo", "Ada", "Kai"])
    yield Case(titles.set_axis(["Rock", "Rocky", "Rocky V"], axis=1), "Bo", "Rocky", when=NESTED)


exercise = CodingExercise(
    solution=candidates,
    title="Who may advise",
    section="Who may advise",
    prompt=(
        "Return the users who could be neighbours when we predict `user`'s rating of `item`, as a "
        "set or a list: everyone else who has rated it. There may be nobody. `user` may or may "
        f"not have rated it. {ANY_RATING}"
    ),
    example='candidates(matrix, "Carla", "Denim Jacket")',
    cases=cases,
    hints=[
        "Everything you need is in one column. Which of its labels have a value?",
        "Taking one set from another does not complain if there was nothing to take.",
    ],
    why=(
        "Dropping the blanks from the item's column leaves its raters in the index. Carla rated "
        "the Denim Jacket herself, and would be her own perfect neighbour, so that leaves Brenda "
        "and Dana."
    ),
    mistakes=[
        Mistake(
            "oneself included",
            "You include the user, who would be their own perfect neighbour and would already "
            "know the answer.",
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
        *common_mistakes.taken_for_blanks("matrix"),
        Mistake(
            "name tested as a substring",
            "You leave out people whose name is part of the user's name.",
            {"set(raters) - {user}": "{rater for rater in raters if rater not in user}"},
            tip="`in` on two strings looks for one inside the other. Compare names with `!=`.",
        ),
    ],
)
