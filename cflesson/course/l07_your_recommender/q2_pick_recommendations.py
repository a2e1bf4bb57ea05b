"""Question: pick the films that the votes put first."""

import numpy as np
import pandas as pd

from cflesson.checking.questions import PickQuestion
from cflesson.course.l07_your_recommender import e1_votes

SIMILARITIES = pd.Series({"Bo": 0.9, "Dev": 0.5, "Elif": 0.3, "Gus": 0.2})
TABLE = pd.DataFrame(
    [
        [5, 5, 4, 5, 4],
        [np.nan, np.nan, np.nan, 5, np.nan],
        [np.nan, 4, 4, 2, np.nan],
        [np.nan, 2, 3, 3, 3],
        [np.nan, np.nan, 4, 5, 5],
        [np.nan, 4, 3, np.nan, 4],
    ],
    ["Alien", "Brave", "Coco", "Dune", "Elf", "Fargo"],
    ["Ada", *SIMILARITIES.index],
)
UNSEEN = TABLE[TABLE["Ada"].isna()].T

question = PickQuestion(
    id="pick_recommendations",
    title="Pick the recommendations",
    text=(
        "Here the films run down and the people across, each neighbour with their similarity to "
        "Ada. A rating of 4 or more is a like. Pick the two films to recommend to her, ranking by "
        "evidence."
    ),
    table=TABLE.rename(columns={name: f"{name} ({each})" for name, each in SIMILARITIES.items()}),
    picks="rows",
    exercise=e1_votes.exercise,
    work=lambda votes: votes(UNSEEN, SIMILARITIES, 4).astype(float).nlargest(2).index,
    mistakes={
        "average for sum": (
            "Brave and Elf have the best ratings on average, but an average lets one fan give a "
            "film a perfect score. Add up the similarities of each film’s fans."
        ),
        "votes not weighted": (
            "Coco belongs. Elf has the most fans, but each vote is worth only the voter’s "
            "similarity, whatever the stars. Add those up for each film."
        ),
        "every rating a vote": (
            "Coco belongs. All four neighbours rated Dune, but none gave it 4 or more. Only likes "
            "are votes."
        ),
    },
    reasons={
        "Alien": "It has the most votes, but Ada has already seen it.",
        "Brave": "Its one rating is a 5, but one vote comes to only 0.3.",
        "Coco": "Bo and Dev like it: 0.9 + 0.5 = 1.4.",
        "Dune": "All four neighbours have seen it, and none of them likes it.",
        "Elf": "It has three fans, but they are the least like Ada: 0.5 + 0.3 + 0.2 = 1.",
        "Fargo": "Bo and Gus like it: 0.9 + 0.2 = 1.1.",
    },
    why=(
        "Coco has 1.4 and Fargo 1.1. Brave has the best average and Elf the most fans, but what "
        "counts is how many like it together with how like Ada they are."
    ),
)
