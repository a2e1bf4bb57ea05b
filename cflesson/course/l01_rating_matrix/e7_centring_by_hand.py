"""Sparsity, a mean and a centred rating, with a pencil."""

from cflesson.checking.by_hand import HandExercise, Problem, Step
from cflesson.checking.exercise import Random
from cflesson.course import arithmetic, tables
from cflesson.course.l01_rating_matrix import e2_user_means, e3_sparsity, e4_centre
from cflesson.display import number


def generate(random: Random) -> Problem:
    table = tables.matrix(random, 3, 5, 0.3)
    user, _ = tables.a_blank(random, table)
    rated = table.T[user].dropna()
    item, mean = rated.index[-1], f"mean of {user}"
    steps = [
        Step(
            "sparsity",
            e3_sparsity.exercise,
            lambda sparsity, _: sparsity(table),
            f"{table.isna().sum().sum()} / {table.size}",
            ["density for sparsity", "count for fraction", "divided by ratings"],
        ),
        Step(
            mean,
            e2_user_means.exercise,
            lambda user_means, _: user_means(table)[user],
            arithmetic.mean(rated),
            ["blanks as zeros", "sum for mean"],
        ),
        Step(
            "centred rating",
            e4_centre.exercise,
            lambda centre, _: centre(table).loc[user, item],
            f"{number(rated[item])} − {number(rated.mean())}",
            ["wrong axis", "blanks as zeros", "subtracted backwards"],
        ),
    ]
    text = f"Find this matrix's sparsity, {user}'s mean, and {user}'s centred rating of {item}."
    return Problem(text, table, steps)


exercise = HandExercise(
    name="centring_by_hand",
    title="A matrix by hand",
    section="Centring",
    generate=generate,
    hints=[
        "Sparsity is the blanks over all the cells. A mean runs over the filled cells of one row.",
        "A centred rating says how far above or below their own mean the person went.",
    ],
    why=(
        "Blanks count for the sparsity and for nothing else. The sign of the centred rating says "
        "whether the person liked the film more or less than they usually like things."
    ),
)
