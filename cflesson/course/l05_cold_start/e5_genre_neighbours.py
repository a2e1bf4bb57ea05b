"""Neighbours for a film that nobody has rated."""

from collections.abc import Iterator

import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.ties import any_ties

GENRES = ["Action", "Comedy", "Crime", "Drama", "Horror", "Romance"]


def genre_neighbours(genres: pd.Series, item: str, k: int) -> pd.Series:
    """The `k` other items most like `item` by the Jaccard similarity of their genres."""
    mine = set(genres[item].split("|"))
    others = {other: set(text.split("|")) for other, text in genres.drop(item).items()}
    scores = {other: len(mine & theirs) / len(mine | theirs) for other, theirs in others.items()}
    return pd.Series(scores).nlargest(k)


def cases(random: Random) -> Iterator[Case]:
    def case(texts: list[str], k: int, when: str = "") -> Case:
        genres = pd.Series(texts, tables.some(random, tables.FILMS, len(texts)))
        return Case(genres, genres.index[1], k, when=when)

    yield case(["Crime", "Crime|Drama|Horror", "Comedy|Drama", "Drama|Horror"], 2)
    for count, k in [(5, 2), (7, 3), (9, 1), (10, 4)]:
        sizes = random.randint(1, 5, count)
        yield case(["|".join(tables.some(random, GENRES, size)) for size in sizes], k)
    twins = pd.Series(["Crime|Drama", "Crime|Drama", "Drama"], ["Fargo", "Heat", "Rocky"])
    for item in "Fargo", "Heat":
        yield Case(twins, item, 1, when="another item has just the same genres")
    yield case(["Horror", "Drama", "Crime|Drama"], 4, "there are fewer than `k` other items")


exercise = CodingExercise(
    solution=genre_neighbours,
    title="A film nobody has rated",
    section="A film nobody has rated",
    prompt=(
        '`genres` is a Series labelled by item, whose values look like `"Crime|Drama"`. Score '
        "every other item by the Jaccard similarity of its set of genres with that of `item`, and "
        "return the `k` highest scores, highest first, as a Series. A score of 0 counts, there "
        "may be fewer than `k` other items, and you may break ties any way."
    ),
    example=(
        'genres = pd.Series({"Heat": "Action|Crime", "Fargo": "Comedy|Crime", "Elf": "Comedy"})\n'
        'genre_neighbours(genres, "Fargo", 2)'
    ),
    cases=cases,
    ordered=True,
    rule=any_ties(genre_neighbours),
    points=2,
    hints=[
        "Turn each string into a set of genres first.",
        "For Python sets, `&` gives what is in both, and `|` what is in either.",
    ],
    why=(
        "It is lesson 02's Jaccard, with genres in place of rated items, so it needs no ratings. "
        "Fargo shares 1 genre of 2 with Elf, and 1 of 3 with Heat. The item is dropped by name, "
        "since another film may tie with it at 1."
    ),
    mistakes=[
        Mistake(
            "oneself included",
            "The item comes out as its own best neighbour. Leave it out.",
            {".drop(item)": ""},
        ),
        Mistake(
            "first dropped as self",
            "You skip the top entry as if it were the item, but another item can tie with it. "
            "Drop it by name.",
            {".drop(item)": "", ".nlargest(k)": ".nlargest(k + 1).iloc[1:]"},
        ),
        Mistake(
            "letters for genres",
            "You compare sets of letters. Split each string into genres first.",
            {'.split("|")': ""},
        ),
        Mistake(
            "count for Jaccard",
            "You count the shared genres, which favours films with many. Divide by the number of "
            "genres that either has.",
            {" / len(mine | theirs)": ""},
        ),
        Mistake(
            "shared genres counted twice",
            "Below the line you add the two counts, so a shared genre is counted twice.",
            {"len(mine | theirs)": "(len(mine) + len(theirs))"},
        ),
        Mistake(
            "ascending",
            "You pick the least similar items. Sort from high to low.",
            {"nlargest": "nsmallest"},
        ),
        Mistake(
            "twins left out",
            "You leave out any item whose genres equal the item's own. Leave out only the "
            "item itself, by name.",
            {"genres.drop(item)": "genres[genres != genres[item]]"},
        ),
        Mistake(
            "own genres for the union",
            "You divide by the item's own number of genres. Jaccard divides by the number "
            "that either item has.",
            {"len(mine | theirs)": "len(mine)"},
        ),
    ],
)
