"""Question: name the kind of cold start."""

import numpy as np
import pandas as pd

from cflesson.checking.questions import ChoiceQuestion

question = ChoiceQuestion(
    id="which_cold_case",
    title="Which cold case is this?",
    text="What happens when we look for neighbours to predict Ada’s rating of Elf?",
    table=pd.DataFrame(
        [
            [5, 2, np.nan, np.nan, "?"],
            [4, 1, 3, np.nan, np.nan],
            [np.nan, 4, 2, 5, 4],
            [np.nan, np.nan, 1, 4, 5],
        ],
        ["Ada", "Bo", "Cyrus", "Dev"],
        ["Alien", "Brave", "Coco", "Dune", "Elf"],
    ),
    options={
        "New user: we know nothing about Ada": (
            "Ada has two ratings, which is enough for a mean and for a correlation with Bo."
        ),
        "New item: we know nothing about Elf": "Cyrus and Dev have both rated Elf.",
        "No overlap: nobody who rated Elf can be compared with Ada": (
            "Cyrus shares one film with Ada and Dev shares none, and a correlation needs two."
        ),
        "Nothing goes wrong: Bo is her neighbour": (
            "Bo’s correlation with Ada is 1, but he has not rated Elf, so he cannot advise."
        ),
    },
    right="No overlap: nobody who rated Elf can be compared with Ada",
    why="Both Ada and Elf have ratings, so a fallback can still use both of their biases.",
)
