"""By-hand exercise: ranking by the neighbours' votes."""

import numpy as np
import pandas as pd

from cflesson.checking.by_hand import HandExercise, Problem, Step, pencil_mistake
from cflesson.checking.exercise import Random
from cflesson.course import tables
from cflesson.course.l07_your_recommender import e1_votes
from cflesson.display import arithmetic

STARS = pencil_mistake(
    "stars for votes",
    "That is the total of the stars in the likes. Add the similarities of the people who gave "
    "them.",
)
MEAN_VOTE = pencil_mistake(
    "mean for sum", "That is the average of the votes. Add them, and do not divide."
)
EVERYONE = pencil_mistake(
    "non-raters vote",
    "That is the total of all four similarities. Only those who liked the film vote for it.",
)


def generate(random: Random) -> Problem:
    people, films = tables.some(random, tables.PEOPLE, 4), tables.some(random, tables.FILMS, 2)
    similarities = pd.Series(tables.weights(random, 4), people)
    rows = np.c_[[5, 5, np.nan, np.nan], [random.randint(1, 4), 4, 4, random.choice([2, 4, 5])]]
    table = pd.DataFrame(random.permutation(rows), people, films)

    def step(film: str, mistakes: list[str]) -> Step:
        fans = table[film] >= 4
        return Step(
            f"votes for {film}",
            e1_votes.exercise,
            lambda votes, _: votes(table, similarities, 4)[film],
            arithmetic.total(similarities[fans]),
            ["votes times stars", "average for sum", "votes not weighted", *mistakes],
            rarer=[
                (STARS, table[film][fans].sum()),
                (MEAN_VOTE, similarities[fans].mean()),
                *([(EVERYONE, similarities.sum())] if table[film].hasnans else []),
            ],
        )

    text = (
        f"Among your four neighbours, {films[0]} has the better average rating. Find each film's "
        "total of votes, counting a rating of 4 or more as a like."
    )
    steps = [
        step(films[0], []),
        step(
            films[1],
            [
                "every rating a vote",
                "like itself left out",
            ],
        ),
    ]
    return Problem(text, table.assign(similarity=similarities), steps)


exercise = HandExercise(
    name="votes_by_hand",
    title="Votes by hand",
    section="Ranking by evidence",
    generate=generate,
    hints=[
        "Go down a film's column and tick the likes.",
        "A tick is worth that neighbour's similarity, however many stars are behind it.",
    ],
    why="An average asks how pleased the raters were. A sum also asks how many of them there were.",
)
