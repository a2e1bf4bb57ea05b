"""Question: pick the ratings on which two people can be compared."""

import numpy as np
import pandas as pd

from cflesson.checking.questions import PickQuestion, cell
from cflesson.course.l01_rating_matrix import e5_co_rated

PAIR = ["Ada", "Femi"]
TABLE = pd.DataFrame(
    [[4, np.nan, 2, 5, np.nan], [3, 4, np.nan, 4, 1], [np.nan, 5, 4, 5, np.nan]],
    ["Ada", "Bo", "Femi"],
    ["Alien", "Brave", "Coco", "Dune", "Elf"],
)

question = PickQuestion(
    id="cells_in_common",
    title="What can they be compared on?",
    text=(
        "You want to know whether Ada and Femi have similar taste. Pick every cell, in both of "
        "their rows, that the comparison can use."
    ),
    table=TABLE,
    picks="cells",
    exercise=e5_co_rated.exercise,
    work=lambda co_rated: [cell(name, film) for film in co_rated(TABLE, *PAIR) for name in PAIR],
    mistakes={
        "either for both": (
            "You picked the films that either of them rated. A comparison needs a rating from both."
        ),
        "same rating required": (
            "Those two belong, and they are the ones on which Ada and Femi agree. A film is shared "
            "whatever ratings they gave it."
        ),
        "blanks counted as rated": (
            "You picked both whole rows, with their blanks. A comparison can use a film only if "
            "both of them rated it."
        ),
    },
    reasons={
        cell("Ada", "Coco"): "Femi rated Coco too.",
        cell("Femi", "Coco"): "They disagree about it, and that is evidence as well.",
        cell("Ada", "Dune"): "Femi rated Dune too.",
        cell("Femi", "Dune"): "They agree about it.",
        cell("Ada", "Alien"): "Femi has not rated Alien, so there is nothing to set beside it.",
        cell("Femi", "Brave"): "Ada has not rated Brave, so there is nothing to set beside it.",
    },
    otherwise="Only a rating by Ada or by Femi can say anything about the two of them.",
    why=(
        "Each has three ratings, but they share only Coco and Dune. In a real matrix, most pairs "
        "of people share very little."
    ),
)
