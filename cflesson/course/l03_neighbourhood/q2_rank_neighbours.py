"""Question: rank candidates by their signed similarity."""

import pandas as pd

from cflesson.checking.questions import OrderQuestion
from cflesson.course.l03_neighbourhood import e2_top_k

SIMILARITIES = pd.Series({"Gus": -0.9, "Hana": 0.4, "Ines": -0.2, "Jon": 0.7, "Kai": 0.1})

question = OrderQuestion(
    id="rank_neighbours",
    title="Nearest first",
    text=(
        "All five have rated the film. Put them in the order in which they join Ada’s "
        "neighbourhood as k grows from 1 to 5."
    ),
    table=SIMILARITIES.to_frame("similarity to Ada").T,
    exercise=e2_top_k.exercise,
    work=lambda top_k: top_k(SIMILARITIES, len(SIMILARITIES)).index,
    mistakes={
        "ascending": ("That is the reverse order. The most similar person joins first."),
        "ranked by absolute value": (
            "That is the order by size, with the signs ignored, so an opposite comes before a "
            "friend. Rank by the signed similarity."
        ),
        "not sorted": (
            "They are still in the order of the table. Use the arrows to put the most similar "
            "person at the top."
        ),
    },
    reasons={
        "Gus": "−0.9 is the lowest, although it is the largest in size.",
        "Hana": "0.4 is the second highest.",
        "Ines": "−0.2 is below every positive similarity, and above −0.9.",
        "Jon": "0.7 is the highest.",
        "Kai": "0.1 is weak, but still above every negative similarity.",
    },
    why=(
        "The ranking goes by the signed similarity. An opposite such as Gus is the last resort, "
        "used only when k is large or the candidates are few."
    ),
)
