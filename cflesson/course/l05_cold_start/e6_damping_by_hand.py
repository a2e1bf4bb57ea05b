"""Damped means, with a pencil."""

import numpy as np
import pandas as pd

from cflesson.checking.by_hand import HandExercise, Problem, Step
from cflesson.checking.exercise import Random
from cflesson.course import tables
from cflesson.course.l05_cold_start import e2_damped_means
from cflesson.display import number


def generate(random: Random) -> Problem:
    films, damping = tables.some(random, tables.FILMS, 3), int(random.randint(2, 7))
    columns = [[5] + [np.nan] * 4, random.randint(4, 6, 5), [np.nan, *random.randint(1, 4, 4)]]
    people = tables.some(random, tables.PEOPLE, 5)
    table = pd.DataFrame(dict(zip(films, columns, strict=True)), people, dtype=float)
    total, count = table.sum().sum(), table.count().sum()
    formula = e2_damped_means.exercise

    def damped(film: str, mistakes: list[str]) -> Step:
        top = f"{number(table[film].sum())} + {damping} × {number(total / count)}"
        share = damping / (table[film].count() + damping)  # of the learner's own global mean
        return Step(
            f"damped mean of {film}",
            formula,
            lambda damped_means, earlier: (
                damped_means(table, damping)[film]
                + share * (earlier["global mean"] - total / count)
            ),
            f"({top}) / ({table[film].count()} + {damping})",
            ["damped towards 0", "damping above only", "not damped", *mistakes],
        )

    mean = Step(
        "global mean",
        formula,
        lambda *_: total / count,
        f"{number(total)} / {count}",
        also={formula.mistake("mean of means"): table.mean().mean()},
    )
    text = (
        f"By plain means, {films[0]} is the best film here. Find the mean of all the ratings, and "
        f"then the damped means of {films[0]} and {films[1]}, with β = {damping}."
    )
    return Problem(
        text,
        table,
        [mean, damped(films[0], ["blanks counted"]), damped(films[1], ["mean for sum"])],
    )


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
