"""By-hand exercise: Pearson's correlation."""

import pandas as pd

from cflesson.checking.by_hand import HandExercise, Problem, Step, pencil_mistake
from cflesson.checking.exercise import Random
from cflesson.course import tables
from cflesson.course.l01_rating_matrix import e2_user_means
from cflesson.course.l02_similarity import _shared, e4_pearson
from cflesson.display import arithmetic

OVERALL = pencil_mistake(
    "overall means",
    "That is the mean of everything this person rated. Pearson’s correlation uses the mean over "
    "only the films that both rated.",
)
TOTAL = pencil_mistake(
    "sum for mean", "That is the total of the shared ratings. Divide it by how many there are."
)
TOP_LINE = pencil_mistake("no lengths", "That is only the numerator. Divide it by the two lengths.")


def shared_mean(name: str, table: pd.DataFrame) -> Step:
    shared = table.dropna(axis="columns")
    return Step(
        f"shared mean of {name}",
        e2_user_means.exercise,
        lambda user_means, _: user_means(shared)[name],
        arithmetic.mean(shared.T[name]),
        also={OVERALL: table.T[name].mean()},
        rarer=[(TOTAL, shared.T[name].sum())],
    )


def generate(random: Random) -> Problem:
    a, b = _shared.pair(random, 3, 1, 1)
    while not 0.1 < abs(a.corr(b)) < 0.97:  # 0 and ±1 can be guessed.
        a, b = _shared.pair(random, 3, 1, 1)
    names = tables.some(random, tables.PEOPLE, 2)
    table = pd.DataFrame([a, b], index=names).dropna(axis="columns", how="all")
    x, y = (row - row.mean() for row in table.dropna(axis="columns").to_numpy())
    correlation = Step(
        "correlation",
        e4_pearson.exercise,
        lambda pearson, _: pearson(a, b),
        arithmetic.cosine(x, y, x, y),
        ["not centred", "overall means", "centred cosine instead", "no square root"],
        slack=0.0005,
        gap=0.048,
        rarer=[(TOP_LINE, x @ y)],
    )
    text = (
        f"Find the means of {names[0]} and {names[1]} over the films that both rated, and then "
        "their Pearson correlation."
    )
    return Problem(text, table, [*(shared_mean(name, table) for name in names), correlation])


exercise = HandExercise(
    name="pearson_by_hand",
    title="Pearson by hand",
    section="Pearson's correlation",
    generate=generate,
    points=2,
    hints=[
        "Cross out every column that has a blank, and never look at it again.",
        "Write each person's three deviations from their mean in a row. The rest is a cosine.",
    ],
    why=(
        "A film on which both are above their means, or both below, adds to the numerator; a film "
        "that splits them takes away. The lengths scale the total to between −1 and 1."
    ),
)
