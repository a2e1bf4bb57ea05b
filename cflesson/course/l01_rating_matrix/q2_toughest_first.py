"""Question: order raters by their means."""

import numpy as np
import pandas as pd

from cflesson.checking.questions import OrderQuestion
from cflesson.course.l01_rating_matrix import e2_user_means
from cflesson.display import arithmetic, number

TABLE = pd.DataFrame(
    [
        [4, 3, np.nan, 4, 3],
        [np.nan, 5, np.nan, np.nan, 4],
        [2, 3, 2, 3, 2],
        [3, np.nan, 2, 4, np.nan],
    ],
    ["Dev", "Elif", "Gus", "Hana"],
    ["Alien", "Brave", "Coco", "Dune", "Elf"],
)

question = OrderQuestion(
    id="toughest_first",
    title="Toughest first",
    text="Put these four in order, from the toughest rater at the top to the easiest.",
    table=TABLE,
    exercise=e2_user_means.exercise,
    work=lambda user_means: user_means(TABLE).sort_values(kind="stable").index,
    mistakes={
        "blanks as zeros": (
            "That is the order of their totals, which is also the order of their means if blanks "
            "count as 0. Divide each total by that person’s number of ratings."
        ),
    },
    reasons={
        str(name): f"{name}’s mean is {arithmetic.mean(row.dropna())} = {number(row.mean(), 2)}."
        for name, row in TABLE.iterrows()
    },
    why=(
        "Toughness is the mean of what someone did rate. Elif has given the fewest stars in all, "
        "along with Hana, and is still the most generous."
    ),
)
