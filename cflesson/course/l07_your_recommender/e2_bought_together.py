"""Coding exercise: similar items, from purchases alone."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    NESTED,
    LazyCase,
    Sampler,
    as_table,
    sample_cases,
)
from cflesson.course.ties import any_ties


def bought_together(purchases: pd.DataFrame, item: str, k: int) -> pd.Series:
    """The `k` other items most like `item` by the cosine of who bought them, highest first."""
    bought = purchases.groupby(["user", "item"]).size().unstack(fill_value=0).clip(upper=1)
    both, buyers = bought[item] @ bought, bought.sum()
    cosines = both / np.sqrt(buyers * buyers[item])
    return pd.Series(cosines).drop(item).nlargest(k)


def draw(sampler: Sampler) -> LazyCase | None:
    nested = sampler.chance(0.2)
    people, films = sampler.people(2, 4, nested=nested), sampler.films(2, 4, nested=nested)
    rows = [(user, film) for user in people for film in films if sampler.chance(0.6)]
    buyers = {film: {user for user, bought in rows if bought == film} for _, film in rows}
    if len(buyers) < 2:
        return None
    item, k = sampler.pick(list(buyers)), sampler.between(1, 3)
    again = [row for row in rows if sampler.chance(0.1)]
    mine = buyers.pop(item)
    sharing = sum(bool(mine & theirs) for theirs in buyers.values())
    edges = {
        "someone bought an item twice": bool(again),
        "another item has just the same buyers": mine in buyers.values(),
        "there are fewer than `k` other items": len(buyers) < k,
        "one of the highest cosines is 0": sharing < min(k, len(buyers)),
        NESTED: nested,
    }
    records = [{"user": user, "item": film} for user, film in sampler.shuffled(rows + again)]
    return LazyCase(as_table(records), item, k, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items, k in [(4, 3, 2), (6, 5, 2), (6, 8, 6)]:
        purchases = tables.long(random, tables.matrix(random, users, items, 0.4))[["user", "item"]]
        yield Case(purchases, purchases["item"].iloc[0], k)
    yield from sample_cases(random, draw)
    again = pd.concat([purchases, purchases[::2]], ignore_index=True)
    yield Case(again, again["item"].iloc[0], 5, when="someone bought an item twice")
    for rows, k, when in [
        (
            ["Bo Elf", "Bo Elf", "Bo Heat", "Ada Heat", "Ada Elf", "Ada Jaws"],
            2,
            "someone bought an item twice",
        ),
        (["Bo Elf", "Bo Elf-2", "Ada Elf", "Ada El", "Kai El"], 2, NESTED),
        (["Bo Elf", "Ada Elf", "Bo Heat", "Ada Jaws"], 1, "cosines tie"),
        (["Bo Elf", "Ada Elf", "Bo Heat", "Ada Jaws"], 2, "cosines tie"),
    ]:
        purchases = pd.DataFrame([row.split() for row in rows], columns=["user", "item"])
        yield Case(purchases, "Elf", k, when=when)
    twins = pd.DataFrame({"user": ["Bo", "Bo", "Ada"], "item": ["Elf", "Heat", "Jaws"]})
    for item in "Elf", "Heat":
        yield Case(twins, item, 1, when="another item has just the same buyers")


exercise = CodingExercise(
    solution=bought_together,
    title="Bought together",
    section="Clicks in place of stars",
    prompt=(
        "`purchases` has the columns `user` and `item`, and no ratings. Someone who bought an item "
        "twice is still one buyer. The cosine of two items is\n\n"
        r"$$\frac{\text{buyers of both}}{\sqrt{\text{buyers of one} "
        r"\times \text{buyers of the other}}}$$"
        "\n\nReturn the `k` highest cosines of other items with `item`, highest first, as a "
        "Series. A cosine of 0 counts, there may be fewer than `k` other items, and you may break "
        "ties any way."
    ),
    example='bought_together(ratings[["user", "item"]], "Denim Jacket", 2)',
    cases=cases,
    ordered=True,
    rule=any_ties(bought_together),
    points=2,
    hints=[
        "Find each item's set of buyers, or make a matrix of 1 and 0.",
        "For columns of 1 and 0, a dot product counts the rows in which both are 1.",
    ],
    why=(
        "This is lesson 02's cosine, on columns of 1 and 0. All 3 buyers of the Denim Jacket are "
        "among the 4 of the Linen Shirt, which gives 3 / √12 = 0.87. Without the denominator, the "
        "best seller would be every item's nearest neighbour."
    ),
    mistakes=[
        Mistake(
            "counts for cosines",
            "You count the shared buyers and stop, which makes best sellers similar to "
            "everything. Divide by the root of the two numbers of buyers.",
            {" / np.sqrt(buyers * buyers[item])": ""},
        ),
        Mistake(
            "no square root",
            "You divide by the product of the two numbers of buyers. Take its square root.",
            {"np.sqrt": ""},
        ),
        Mistake(
            "repeats counted",
            "You count purchases, so someone who bought an item twice counts twice. Count buyers.",
            {".clip(upper=1)": ""},
        ),
        Mistake(
            "oneself included",
            "The item comes out as its own best neighbour. Leave it out.",
            {".drop(item)": ""},
        ),
        Mistake(
            "Jaccard for cosine",
            "That is the Jaccard similarity. The cosine divides by the root of the product.",
            {"np.sqrt(buyers * buyers[item])": "(buyers + buyers[item] - both)"},
        ),
        Mistake(
            "correlation for cosine",
            "That is the correlation, which centres the columns first. The cosine takes "
            "them as they are.",
            {"pd.Series(cosines)": "bought.corr()[item]"},
        ),
        Mistake(
            "first dropped as self",
            "You skip the top entry as if it were the item, but another item can tie with "
            "it. Drop it by name.",
            {".drop(item).nlargest(k)": ".nlargest(k + 1).iloc[1:]"},
        ),
        Mistake(
            "repeats counted below",
            "In the numerator you count buyers, but in the denominator purchases, so a second "
            "purchase lowers the cosine. Count buyers in both.",
            {"bought.sum()": 'purchases["item"].value_counts()'},
        ),
        Mistake(
            "cosine of purchase counts",
            "Your table holds how often each person bought an item, so a second purchase counts "
            "again. It should hold only 1 or 0: bought or not.",
            {".clip(upper=1)": "", "bought.sum()": "(bought**2).sum()"},
        ),
        Mistake(
            "zero cosines dropped",
            "You leave out the items that share no buyer. A cosine of 0 counts.",
            {".nlargest(k)": ".nlargest(k).loc[lambda cosine: cosine > 0]"},
        ),
    ],
)
