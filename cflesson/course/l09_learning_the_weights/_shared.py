"""Tables of who watched what, and the mistakes that this lesson's exercises share."""

import pandas as pd

from cflesson.checking.exercise import Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import Edges, Grid, Sampler, has_repeats, items_of

PENALTIES = (0.5, 1, 2, 2.5, 5, 10, 200)
WATCHED = (
    "has a row for each user and a column for each item, with 1 where the user watched the item "
    "and 0 elsewhere"
)
ANY_TABLE = "A row or a column may be all 0, and two columns may be the same."


def watched_table(random: Random, users: int, items: int) -> pd.DataFrame:
    """A table of 1 and 0, with a 1 in every row and column."""
    return tables.matrix(random, users, items, 0.4).notna().astype(float)


def watched_grid(sampler: Sampler, films: list[str]) -> Grid:
    """From 2 to 6 people's rows of 1 and 0."""
    return {person: sampler.row(films, (0.0, 1.0, 1.0)) for person in sampler.people(2, 6)}


def watched_edges(grid: Grid) -> Edges:
    columns = [tuple(row[item] for row in grid.values()) for item in items_of(grid)]
    return {
        "nobody has watched one of the items": not all(map(any, columns)),
        "a user has watched nothing": not all(any(row.values()) for row in grid.values()),
        "two items have the same viewers": has_repeats(columns),
        "there are more items than users": len(columns) > len(grid),
    }


def penalty_everywhere(identity: str) -> Mistake:
    """`identity` is the solution's code for the identity matrix that the penalty multiplies."""
    return Mistake(
        "penalty in every cell",
        "You add the penalty to every cell of the matrix. Add it only to the diagonal.",
        {f"penalty * {identity}": "penalty"},
        tip="`penalty * np.eye(n)` has the penalty on its diagonal, and 0 elsewhere.",
    )


def penalty_squared(identity: str) -> Mistake:
    return Mistake(
        "penalty squared",
        "You square the penalty. The loss squares the weights, and uses λ as it is.",
        {f"penalty * {identity}": f"penalty**2 * {identity}"},
    )
