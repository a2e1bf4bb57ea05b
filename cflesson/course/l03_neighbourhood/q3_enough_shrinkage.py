"""Question: find a shrinkage that discounts a small overlap and keeps a large one."""

from collections.abc import Sequence

import pandas as pd

from cflesson.checking.questions import Dial, Gauge, GoalQuestion
from cflesson.course.l03_neighbourhood.e4_shrink import shrink

TABLE = pd.DataFrame({"similarity": [1, 0.7], "shared ratings": [3, 41]}, ["Bo", "Lena"])


def read(values: Sequence[float]) -> list[Gauge]:
    shrunk = shrink(TABLE["similarity"], TABLE["shared ratings"], values[0])
    return [
        Gauge(
            "Bo’s similarity",
            shrunk["Bo"],
            (0, 0.2),
            "Three shared ratings still count for too much. Shrink harder.",
        ),
        Gauge(
            "Lena’s similarity",
            shrunk["Lena"],
            (0.5, 1),
            "You are throwing away good evidence along with the bad. Shrink less.",
        ),
    ]


question = GoalQuestion(
    id="enough_shrinkage",
    title="Enough shrinkage, and no more",
    text=(
        "Bo’s perfect score rests on three films. Find a λ that brings it down to 0.2 or less, "
        "while Lena’s stays at 0.5 or more."
    ),
    table=TABLE,
    dials=[Dial("λ", 0, 50, 1, start=0, solved=10)],
    read=read,
    why=(
        "Any λ from 8 to 16 does it. A similarity is halved when λ equals n − 1, so Bo’s is halved "
        "at λ = 2 and Lena’s not until λ = 40."
    ),
)
