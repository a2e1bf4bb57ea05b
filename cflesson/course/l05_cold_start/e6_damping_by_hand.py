"""By-hand exercise: damped means."""

import numpy as np
import pandas as pd

from cflesson.checking.by_hand import HandExercise, Problem, Step, pencil_mistake
from cflesson.checking.exercise import Random
from cflesson.course import tables
from cflesson.course.l05_cold_start import e2_damped_means
from cflesson.display import number

ZEROS = pencil_mistake(
    "blanks as zeros",
    "That is the total over all the cells, blanks included. Divide by the number of ratings.",
)
USER_MEANS = pencil_mistake(
    "mean of user means",
    "That is the mean of the people’s means. Divide the total of all the ratings by their number.",
)
PLAIN = pencil_mistake(
    "not damped",
    "That is the film’s plain mean. Add β imaginary ratings at the global mean, to its sum and to "
    "its count.",
)
ADDED_ONCE = pencil_mistake(
    "global mean added once", "That adds the global mean once in the numerator. Add it β times."
)


def generate(random: Random) -> Problem:
    films, damping = tables.some(random, tables.FILMS, 3), int(random.randint(2, 7))
    columns = [[5] + [np.nan] * 4, random.randint(4, 6, 5), [np.nan, *random.randint(1, 4, 4)]]
    people = tables.some(random, tables.PEOPLE, 5)
    table = pd.DataFrame(dict(zip(films, columns, strict=True)), people, dtype=float)
    total, count = table.sum().sum(), table.count().sum()
    formula = e2_damped_means.exercise

    def damped(film: str, mistakes: list[str]) -> Step:
        top = f"{number(table[film].sum())} + {damping} × {number(total / count)}"
        stars, raters = table[film].sum(), table[film].count()
        return Step(
            f"damped mean of {film}",
            formula,
            lambda damped_means, earlier: damped_means(
                _with_mean(table, earlier["global mean"]), damping
            )[film],
            f"({top}) / ({raters} + {damping})",
            ["damped towards 0", "damping above only", *mistakes],
            also={PLAIN: stars / raters},
            rarer=[(ADDED_ONCE, (stars + total / count) / (raters + damping))],
        )

    mean = Step(
        "global mean",
        formula,
        lambda *_: total / count,
        f"{number(total)} / {count}",
        also={formula.mistake("mean of means"): table.mean().mean()},
        rarer=[(ZEROS, total / table.size), (USER_MEANS, table.mean(axis="columns").mean())],
    )
    best = "the best film" if table[films[1]].mean() < 5 else "one of the two best films"
    text = (
        f"By plain means, {films[0]} is {best} here. Find the mean of all the ratings, and "
        f"then the damped means of {films[0]} and {films[1]}, with β = {damping}."
    )
    return Problem(
        text,
        table,
        [mean, damped(films[0], ["blanks counted"]), damped(films[1], ["mean for sum"])],
    )


def _with_mean(table: pd.DataFrame, mean: float) -> pd.DataFrame:
    """`table` and one more film, whose single rating makes `mean` the global mean."""
    rating = mean * (table.count().sum() + 1) - table.sum().sum()
    return table.assign(another=pd.Series({table.index[0]: rating}))


exercise = HandExercise(
    name="damping_by_hand",
    title="Damping by hand",
    section="Damped means",
    generate=generate,
    hints=[
        "The global mean is every star in the table, over the number of ratings.",
        "Write β more ratings under each film, each equal to the global mean, and average "
        "as usual.",
    ],
    why=(
        "The imaginary ratings outnumber a single real one, and so pull it most of the way to the "
        "global mean. Five real ratings hold their ground much better."
    ),
)
