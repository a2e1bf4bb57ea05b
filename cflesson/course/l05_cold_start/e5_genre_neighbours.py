"""Coding exercise: neighbours of an unrated film, by genre."""

from collections.abc import Iterator

import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    LazyCase,
    Sampler,
    as_series,
    sample_cases,
)
from cflesson.course.ties import any_ties

GENRES = ["Action", "Comedy", "Crime", "Drama", "Horror", "Romance"]
_AWKWARD_GENRES = ["Music", "Musical", "Sci-Fi", "True Crime", "Crime"]
_TWINS = "another item has just the same genres"


def genre_neighbours(genres: pd.Series, item: str, k: int) -> pd.Series:
    """The `k` other items most like `item` by the Jaccard similarity of their genres."""
    mine = set(genres[item].split("|"))
    others = {other: set(text.split("|")) for other, text in genres.drop(item).items()}
    scores = {other: len(mine & theirs) / len(mine | theirs) for other, theirs in others.items()}
    return pd.Series(scores).nlargest(k)


def draw(sampler: Sampler) -> LazyCase:
    nested = sampler.chance(0.2)
    films, k = sampler.films(2, 5, nested=nested), sampler.between(1, 3)
    names = sampler.pick([GENRES[:4], GENRES[:4], _AWKWARD_GENRES])
    genres = {film: sampler.shuffled(names)[: sampler.between(1, 3)] for film in films}
    item = sampler.pick(films)
    mine, others = set(genres[item]), [set(genres[film]) for film in films if film != item]
    edges = {
        "a genre's name has a space or a hyphen, or is part of another's": names == _AWKWARD_GENRES,
        _TWINS: mine in others,
        "there are fewer than `k` other items": len(others) < k,
        "one of the highest scores is 0": sum(bool(mine & o) for o in others) < min(k, len(others)),
        "one title is part of another": nested,
    }
    texts = {film: "|".join(listed) for film, listed in genres.items()}
    return LazyCase(as_series(texts), item, k, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    def case(texts: list[str], k: int, when: str = "") -> Case:
        genres = pd.Series(texts, tables.some(random, tables.FILMS, len(texts)))
        return Case(genres, genres.index[1], k, when=when)

    yield case(["Crime", "Crime|Drama|Horror", "Comedy|Drama", "Drama|Horror"], 2)
    for count, k in [(5, 2), (7, 3), (9, 1), (10, 7)]:
        sizes = random.randint(1, 5, count)
        yield case(["|".join(tables.some(random, GENRES, size)) for size in sizes], k)
    yield from sample_cases(random, draw)
    twins = pd.Series(["Crime|Drama", "Crime|Drama", "Drama"], ["Fargo", "Heat", "Rocky"])
    for item in "Fargo", "Heat":
        yield Case(twins, item, 1, when=_TWINS)
    for texts in ["Musical", "Music|Drama", "Drama"], ["Music", "Musical|Drama", "Drama"]:
        yield case(texts, 2, "one genre's name is part of another's")
    yield case(
        ["Film-Noir|Drama", "Film-Noir|True Crime", "Crime"], 2, "a genre's name has two words"
    )
    yield case(["Crime|Drama", "Drama", "Action|Drama", "Comedy"], 1, "scores tie")
    yield case(["Crime|Drama", "Drama", "Action|Drama", "Comedy"], 2, "scores tie")
    titles = pd.Series(["Drama", "Action|Drama", "Action"], ["Rocky V", "Rocky", "Rock"])
    yield Case(titles, "Rocky", 2, when="one title is part of another")


exercise = CodingExercise(
    solution=genre_neighbours,
    title="A film nobody has rated",
    section="A film nobody has rated",
    prompt=(
        '`genres` is a Series labelled by item, whose values look like `"Crime|Drama"`. Score '
        "every other item by the Jaccard similarity of its set of genres with that of `item`, and "
        "return the `k` highest scores, highest first, as a Series. A score of 0 counts, there "
        "may be fewer than `k` other items, and you may break ties any way. Two genres are "
        "the same only if their whole names are."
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
            "In the denominator you add the two counts, so a shared genre is counted twice.",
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
        Mistake(
            "split on another character",
            "Each item's genres stay together as one text, so only equal texts match. They "
            "are separated by `|`.",
            {'.split("|")': '.split(",")'},
            tip='Use `split("|")`.',
        ),
        Mistake(
            "genre tested as a substring",
            "You look for a genre inside the other item's whole text, so Music is found in "
            "Musical. Split both texts, and compare whole names.",
            {"len(mine & theirs)": "sum(name in genres[other] for name in mine)"},
            tip="`in` on a string finds any part of it; on a set or a list it finds whole members.",
        ),
        Mistake(
            "zero scores dropped",
            "You leave out the items that share no genre. A score of 0 counts.",
            {".nlargest(k)": ".nlargest(k).loc[lambda score: score > 0]"},
        ),
    ],
)
