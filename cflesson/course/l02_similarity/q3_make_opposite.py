"""Question: make the cosine and Pearson's correlation disagree as much as they can."""

import math
from collections.abc import Sequence

import pandas as pd

from cflesson import recsys
from cflesson.checking.questions import Dial, Gauge, GoalQuestion

FILMS = ["Alien", "Brave", "Coco", "Dune"]
ADA = [5, 3, 4, 2]


def read(bo: Sequence[float]) -> list[Gauge]:
    pearson = recsys.pearson(ADA, bo)
    if math.isnan(pearson):
        advice = "Bo gives everything the same rating, so nothing is left once he is centred."
    else:
        advice = "The higher Ada rates a film, the lower Bo has to rate it."
    return [
        Gauge("Pearson", pearson, (-1, -0.85), advice),
        Gauge(
            "Cosine",
            recsys.cosine(ADA, bo),
            (0.9, 1),
            "The cosine looks at the ratings’ height. Keep the pattern, but make the differences "
            "small and the ratings high.",
        ),
    ]


question = GoalQuestion(
    id="make_opposite",
    title="Twins or opposites?",
    text=(
        "Choose Bo’s ratings so that Pearson calls him Ada’s opposite (−0.85 or below) while the "
        "cosine calls him her twin (0.9 or above)."
    ),
    table=pd.DataFrame([ADA], ["Ada"], FILMS),
    dials=[
        Dial(f"Bo on {film}", 1, 5, 1, start, solved)
        for film, start, solved in zip(FILMS, [4, 2, 3, 1], [4, 5, 4, 5], strict=True)
    ],
    read=read,
    why=(
        "Ratings are all positive, so any two rows point roughly the same way and their cosine is "
        "high. Only after centring can two people point opposite ways."
    ),
)
