"""Coding exercise: nDCG of a ranked list."""

from collections.abc import Iterator

import numpy as np

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    LazyCase,
    Sampler,
    sample_cases,
)


def ndcg(recommended: list[str], relevant: set[str], n: int) -> float:
    """The discounted gain of the first `n` recommendations, over that of a perfect list."""
    ranks = [rank for rank, item in enumerate(recommended[:n], 1) if item in relevant]
    gain = sum(1 / np.log2(rank + 1) for rank in ranks)
    best = sum(1 / np.log2(rank + 1) for rank in range(1, min(n, len(relevant)) + 1))
    return float(gain / best)


def draw(sampler: Sampler) -> LazyCase:
    nested = sampler.chance(0.2)
    films, n = sampler.films(6, 6, nested=nested), sampler.between(1, 5)
    recommended = films[: sampler.pick([n, n, sampler.between(0, 6)])]
    relevant = set(sampler.shuffled(films)[: sampler.between(1, 4)])
    edges = {
        "the list is longer than `n`": len(recommended) > n,
        "the list is shorter than `n`": len(recommended) < n,
        "more than `n` items are relevant": len(relevant) > n,
        "`n` is 1": n == 1,
        "none of the first `n` is relevant": relevant.isdisjoint(recommended[:n]),
        "all of the first `n` are relevant": bool(recommended) and relevant >= set(recommended[:n]),
        "one title is part of another": nested,
    }
    return LazyCase(recommended, relevant, n, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    def case(length: int, liked: list[int], n: int, when: str = "") -> Case:
        films = tables.some(random, tables.FILMS, 10)
        return Case(films[:length], {films[place] for place in liked}, n, when=when)

    yield case(3, [1], 3)
    yield case(3, [0, 9], 3)
    for length, count, n in [(5, 3, 5), (6, 4, 6), (7, 2, 7)]:
        yield case(length, list(random.permutation(8)[:count]), n)
    yield case(5, [1, 3], 2, "the list is longer than `n`")
    yield case(2, [1, 7, 8], 2, "more than `n` items are relevant")
    yield case(2, [0, 7], 1, "`n` is 1")
    yield case(2, [0, 7, 8], 4, "the list is shorter than `n`")
    yield case(0, [1], 3, "the list is empty")
    yield from sample_cases(random, draw)
    titles = [*tables.FILMS, "Shrek", "Up"]
    yield Case(titles, set(titles[1:]), 12, when="`n` is above 10")


_PERFECT = "min(n, len(relevant))"

exercise = CodingExercise(
    solution=ndcg,
    title="nDCG",
    section="Scoring a list",
    prompt=(
        "`recommended` is a list of items, best first, and `relevant` is the set, never empty, of "
        "items that the user turned out to like. Among the first `n` recommendations, a relevant "
        r"item at position $p$ (from 1) gains $1 / \log_2(p + 1)$. Return the total gain, "
        "divided by the most that any list of `n` items could gain for this user. The list may be "
        "longer or shorter than `n`, or empty."
    ),
    example='ndcg(["Dune", "Elf", "Heat"], {"Elf", "Jaws"}, 3)',
    cases=cases,
    points=2,
    hints=[
        "`enumerate(items, 1)` gives ranks that start at 1.",
        "A perfect list puts relevant items at ranks 1, 2, 3 and so on. What two things could "
        "make it stop?",
    ],
    why=(
        "Elf, at rank 2, gains 1 / log₂ 3 = 0.631. A perfect list would have both relevant films "
        "on top and gain 1 + 0.631, so the score is 0.387. The perfect list depends on the user "
        "and on n, and never on what we recommended."
    ),
    mistakes=[
        Mistake(
            "not normalised",
            "That is the gain alone. Divide it by the gain of a perfect list.",
            {"gain / best": "gain"},
        ),
        Mistake(
            "perfect list too long",
            "Your perfect list has n hits even when the user liked fewer than n items.",
            {_PERFECT: "n"},
        ),
        Mistake(
            "perfect list not cut",
            "Your perfect list holds every relevant item, but it has only n places.",
            {_PERFECT: "len(relevant)"},
        ),
        Mistake(
            "perfect list from the hits",
            "Your perfect list only reorders the hits that you found, so missing a relevant item "
            "costs nothing. Build it from all the relevant items.",
            {_PERFECT: "max(len(ranks), 1)"},
        ),
        Mistake(
            "rank off by one",
            "Your discount starts one place late. Rank 1 is divided by log₂ 2, which is 1.",
            {"rank + 1": "rank + 2"},
        ),
        Mistake(
            "list not cut",
            "You count hits beyond the first n recommendations.",
            {"[:n]": ""},
        ),
        Mistake(
            "precision for nDCG",
            "That is the precision, which ignores where in the list the hits are.",
            {"gain / best": "len(ranks) / n"},
        ),
        Mistake(
            "empty list scored perfect",
            "You give an empty list full marks. It found nothing, so it scores 0.",
            {"    ranks =": "    if not recommended:\n        return 1.0\n    ranks ="},
        ),
        Mistake(
            "perfect list as short as yours",
            "Your perfect list stops where your own list does, so a short list is never "
            "penalised. It has n places whatever you recommended.",
            {"min(n, len(relevant))": "min(n, len(relevant), len(recommended) or 1)"},
        ),
        Mistake(
            "hits moved to the top",
            "You drop the misses before numbering the list, which moves every hit up. A "
            "hit's rank is its place in the whole list.",
            {"for rank in ranks": "for rank in range(1, len(ranks) + 1)"},
        ),
    ],
)
