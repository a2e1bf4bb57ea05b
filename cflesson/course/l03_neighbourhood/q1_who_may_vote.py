"""Question: pick the candidates for a neighbourhood."""

import numpy as np
import pandas as pd

from cflesson.checking.questions import PickQuestion
from cflesson.course.l03_neighbourhood import e1_candidates

TABLE = pd.DataFrame(
    [
        [5, 2, 4, 4],
        [5, 2, 4, np.nan],
        [4, np.nan, 3, 5],
        [1, 5, 2, 2],
        [np.nan, 3, 5, np.nan],
        [4, 1, 4, 3],
    ],
    ["Ada", "Bo", "Cyrus", "Dev", "Elif", "Femi"],
    ["Alien", "Brave", "Coco", "Dune"],
)

question = PickQuestion(
    id="who_may_vote",
    title="Who may advise?",
    text=(
        "To test the method, we will predict Ada’s rating of Dune and compare it with the 4 that "
        "she really gave. Pick everyone who is a candidate for her neighbourhood."
    ),
    table=TABLE,
    picks="rows",
    exercise=e1_candidates.exercise,
    work=lambda candidates: candidates(TABLE, "Ada", "Dune"),
    mistakes={
        "oneself included": (
            "You picked Ada. She would be her own perfect neighbour, and would already "
            "know the answer."
        ),
        "non-raters included": (
            "You picked Bo and Elif. They have not rated Dune, so they have nothing to say about "
            "it."
        ),
        "incomplete rows dropped": (
            "Those two belong, but one more person does. A blank for another film does not matter: "
            "look only at the column for Dune."
        ),
    },
    reasons={
        "Ada": "She would be her own perfect neighbour, and would already know the answer.",
        "Bo": "He agrees with Ada on everything, but has not rated Dune.",
        "Cyrus": "He rated Dune. His blank for Brave does not matter.",
        "Dev": "He rated Dune. His opposite taste matters later, in the ranking.",
        "Elif": "She has not rated Dune.",
        "Femi": "He rated Dune.",
    },
    why=(
        "The candidates are everyone else who rated the film, however like or unlike Ada they "
        "are. Similarity comes second."
    ),
)
