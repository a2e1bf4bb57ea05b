"""Find the bug: nDCG."""

import numpy as np

from cflesson.checking.find_the_bug import bug_exercise
from cflesson.course.l06_evaluation import e6_ndcg


def list_score(recommended: list[str], relevant: set[str], n: int) -> float:
    """The nDCG of the first `n` recommendations."""
    hits = [item in relevant for item in recommended[:n]]
    discounts = [1 / np.log2(position + 1) for position in range(1, n + 1)]
    gain = sum(discount for discount, hit in zip(discounts, hits, strict=False) if hit)
    best = sum(discounts[: len(relevant)])
    return float(gain) / float(best) if gain else 0.0


exercise = bug_exercise(
    e6_ndcg.exercise,
    mended=list_score,
    bug={"len(relevant)": "sum(hits)"},
    bug_name="perfect list from the hits",
    title="Find the bug: a score that is too good",
    story=("A team used this to report a very high nDCG, and nobody could repeat their result."),
    example='list_score(["Elf", "Dune", "Heat"], {"Elf", "Jaws", "Coco"}, 3)',
    hints=[
        ("The example finds one of three relevant items. What score does it get?"),
        "Which list is `best` the gain of?",
    ],
    why=(
        "The code compared the list with the best order of its own hits, so a relevant item "
        "that it missed cost nothing. The perfect list has to be built from all the relevant "
        "items. A bug that makes a score better is the least likely kind to be looked for."
    ),
)
