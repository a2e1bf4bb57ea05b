"""Question: order lists of recommendations by nDCG."""

import pandas as pd

from cflesson.checking.exercise import Function
from cflesson.checking.questions import OrderQuestion
from cflesson.course.l06_evaluation import e6_ndcg
from cflesson.display import number

LIKED = {"Dune", "Heat"}
LISTS = {
    "List A": ["Alien", "Brave", "Coco", "Dune", "Heat"],
    "List B": ["Elf", "Heat", "Jaws", "Alien", "Coco"],
    "List C": ["Heat", "Fargo", "Dune", "Rocky", "Elf"],
    "List D": ["Dune", "Jaws", "Brave", "Fargo", "Rocky"],
}


def best_first(ndcg: Function) -> list[str]:
    return sorted(LISTS, key=lambda name: -ndcg(LISTS[name], LIKED, 5))


def reason(films: list[str]) -> str:
    gains = [f"1 / log₂ {rank + 1}" for rank, film in enumerate(films, 1) if film in LIKED]
    score = number(e6_ndcg.ndcg(films, LIKED, 5), 2)
    return f"it gains {' + '.join(gains)}, which is {score} of what a perfect list would."


question = OrderQuestion(
    id="best_list_first",
    title="Best list first",
    text=(
        "Ada turned out to like Dune and Heat, and nothing else here. Order these four lists by "
        "their nDCG, the best at the top. Hits at ranks 1 to 5 gain 1, 0.63, 0.5, 0.43 and 0.39."
    ),
    table=pd.DataFrame(
        [[f"{film} ✓" if film in LIKED else film for film in films] for films in LISTS.values()],
        list(LISTS),
        ["1st", "2nd", "3rd", "4th", "5th"],
    ),
    exercise=e6_ndcg.exercise,
    work=best_first,
    mistakes={
        "perfect list from the hits": (
            "That is the order of their first hits. A second hit gains too: add up all the gains "
            "in each list, since all four are divided by the same perfect score."
        ),
    },
    reasons={name: reason(films) for name, films in LISTS.items()},
    why=(
        "One hit at the very top (D) beats two at the bottom (A), because people look at the top "
        "of a list. Precision would have put A level with C."
    ),
)
