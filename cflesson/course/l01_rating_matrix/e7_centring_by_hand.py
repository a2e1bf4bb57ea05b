"""By-hand exercise: sparsity, a mean and a centred rating."""

from cflesson.checking.by_hand import HandExercise, Problem, Step, pencil_mistake
from cflesson.checking.exercise import Random
from cflesson.course import tables
from cflesson.course.l01_rating_matrix import e2_user_means, e3_sparsity, e4_centre
from cflesson.display import arithmetic, number

NOT_CENTRED = pencil_mistake(
    "not centred", "That is the rating itself. Take the person’s own mean off it."
)
GLOBAL_MEAN = pencil_mistake(
    "global mean", "That uses the mean of the whole matrix. Use the mean of this person’s row."
)
ITEM_MEAN = pencil_mistake(
    "wrong axis",
    "That is the rating minus the film’s mean. Centring takes off the person’s own mean.",
)
ZEROS = pencil_mistake(
    "blanks as zeros", "That takes off a mean in which each blank counts as a 0."
)
BACKWARDS = pencil_mistake(
    "subtracted backwards",
    "That is the mean minus the rating. Take the mean from the rating, so that a good rating comes "
    "out positive.",
)


def generate(random: Random) -> Problem:
    table = tables.matrix(random, 3, 5, 0.3)
    user, _ = tables.a_blank(random, table)
    rated = table.T[user].dropna()
    item, mean = rated.index[-1], f"mean of {user}"
    rating, everyone = rated[item], table.sum().sum() / table.count().sum()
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
            rarer=[(GLOBAL_MEAN, everyone)],
        ),
        Step(
            "centred rating",
            e4_centre.exercise,
            lambda _, earlier: rating - earlier[mean],
            f"{number(rating)} − {number(rated.mean())}",
            also={
                ITEM_MEAN: rating - table[item].mean(),
                ZEROS: rating - rated.sum() / table.shape[1],
                BACKWARDS: rated.mean() - rating,
            },
            rarer=[(NOT_CENTRED, rating), (GLOBAL_MEAN, rating - everyone)],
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
