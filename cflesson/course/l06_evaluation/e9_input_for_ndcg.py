"""Write a test: an input that shows the mistakes in `ndcg`."""

from cflesson.checking.find_the_bug import WrongVersion, counterexample_exercise
from cflesson.course.l06_evaluation import e6_ndcg


def input_for_ndcg() -> tuple[list[str], set[str], int]:
    """(recommended, relevant, n) on which each wrong version of `ndcg` gives a wrong result."""
    return ["Alien", "Brave", "Coco", "Dune"], {"Brave", "Dune"}, 3


def objection(recommended: list[str], relevant: set[str], n: int) -> str:
    if not isinstance(n, int) or not 1 <= n <= 1000:
        return "`n` has to be a whole number from 1 to 1000."
    if not relevant or len(set(relevant)) < len(relevant):
        return "`relevant` has to be a set with at least one item."
    return "" if len(set(recommended)) == len(recommended) else "Recommend each item only once."


exercise = counterexample_exercise(
    e6_ndcg.exercise,
    [
        WrongVersion(
            "list not cut",
            "also counts hits after position `n`",
            "It needs a relevant item after position `n`.",
        ),
        WrongVersion(
            "perfect list too long",
            "gives the perfect list `n` hits, however few items are relevant",
            "It needs fewer than `n` relevant items, and a hit.",
        ),
        WrongVersion(
            "perfect list from the hits",
            "builds the perfect list from the hits alone",
            "It needs a hit, and a relevant item that is not in the first `n`.",
        ),
        WrongVersion(
            "hits moved to the top",
            "removes the misses before it numbers the list",
            "It needs a miss above a hit.",
        ),
    ],
    solution=input_for_ndcg,
    objection=objection,
    example="input_for_ndcg()",
    title="Write a test: four wrong scores",
    returns="a list of recommended items, a set of relevant ones, and `n`.",
    hints=[
        ("A list with no hits scores 0 in most versions, and a perfect list scores 1."),
        "You need one relevant item inside the first `n`, and one outside.",
    ],
    why=(
        "The best and the worst lists are poor tests, because most versions give them 1 and "
        "0. A list that is partly right shows the differences."
    ),
)
