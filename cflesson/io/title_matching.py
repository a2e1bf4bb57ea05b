"""Find a film in MovieLens from its title and year as another site writes them.

MovieLens has "Postman, The (Postino, Il) (1994)" where others have "The Postman" or "Il Postino".
Nothing is matched on likeness of spelling: a wrong film would do more harm than a missing one.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

_ARTICLE = "the|an?|l[ae]s?|l'|il|el|los|das|der|die|une?"
_DATED = re.compile(r"(.*?)\s*\((\d{4})(?:[-–]\d*)?\)(?: \[\d+\])?")
# A name of two or three words before a title of two or more: "Monty Python's Life of Brian".
_OWNED = re.compile(r"(?:[^\s:]+ ){1,2}\S+(?:['’]s|s['’]) (\S+ .+)")
_ROMAN = {
    word: str(n)
    for n, word in enumerate(["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"], 1)
}
_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_UNITS.split(), 1)}
_NUMBERS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_NUMBERS |= {"hundred": 100, "thousand": 1000}
_FILLERS = {"and", "part", "vol", "volume"}
_MAIN, _OTHER, _PART = range(3)  # Kinds of title, from the surest to the least sure.


class Match(NamedTuple):
    """The labels that fit. They are not `exact` if the year or a part of the title differs.

    A match that is `doubtful` may well be another film of the same name.
    """

    labels: list[str]
    exact: bool = False
    doubtful: bool = False


class TitleIndex:
    """A catalogue's labels by every spelling of their titles. `last_year` is its latest film's."""

    def __init__(self, labels: Iterable[str], well_known: Iterable[str] = ()) -> None:
        self._well_known = set(well_known)
        self._years: dict[str, int | None] = {}
        self._labels: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(3)]
        for label in sorted(labels):
            title, self._years[label] = split_year(label)
            for kind, key in {(kind, _key(name)) for kind, name in set(_names(title))}:
                if key:
                    self._labels[kind][key].append(label)
        self.last_year = max(filter(None, self._years.values()), default=0)

    def __len__(self) -> int:
        return len(self._years)

    def find(self, titles: Iterable[str], year: int | None) -> Match:
        """The films with any of `titles`, from `year` or failing that from one year off.

        Sites often differ by a year: one dates a film by its festival, one by its release. But
        one-word titles are used again and again, so those need the very year or a well-known film.
        """
        titles = list(titles)
        shortened = [owned[1] for title in titles if (owned := _OWNED.fullmatch(title))]
        attempts = [(titles, _MAIN, 0), (titles, _OTHER, 0)]
        if year:
            attempts += [(titles, _PART, 0), (shortened, _MAIN, 0)]
            attempts += [(titles, _MAIN, 1), (titles, _OTHER, 1)]
        for attempt, (names, kind, slack) in enumerate(attempts):
            for name in names:
                films = self._labels[kind].get(_key(name), [])
                if found := [film for film in films if self._years_apart(film, year) <= slack]:
                    common = len(_words(name)) == 1 and not self._well_known.issuperset(found)
                    return Match(found, exact=attempt < 2, doubtful=bool(slack) and common)
        return Match([])

    def _years_apart(self, label: str, year: int | None) -> int:
        """A film that the catalogue gives no year counts as one year off."""
        made = self._years[label]
        return 0 if not year else abs(made - year) if made else 1


def split_year(text: str) -> tuple[str, int | None]:
    """The title and the year of "Heat (1995)"."""
    dated = _DATED.fullmatch(text)
    return (dated[1], int(dated[2])) if dated else (text, None)


def _names(title: str) -> Iterator[tuple[int, str]]:
    """Each name that MovieLens's `title` holds, with its kind."""
    main = re.sub(r"(\s+\([^()]*\))+$", "", title)
    yield _MAIN, title
    yield _MAIN, main
    for other in re.findall(r"\((?:a\.k\.a\.? )?([^()]*)\)", title[len(main) :]):
        yield _OTHER, other
    if len(parts := re.split(r": | - ", main)) > 1:
        yield _PART, parts[0]
        yield _PART, parts[-1]
        yield _PART, f"{parts[0]} {parts[-1]}"  # "Star Wars: The Force Awakens"
    if owned := _OWNED.fullmatch(re.sub(rf"(?i), ({_ARTICLE})$", "", main)):
        yield _PART, owned[1]


def _words(title: str) -> list[str]:
    """The words of a title without its case, accents, punctuation and article."""
    text = unicodedata.normalize("NFKD", title.replace("’", "'")).casefold()
    text = re.sub(rf"^({_ARTICLE})(\s+|(?<='))|, ({_ARTICLE})$", "", text)
    words = re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f']", "", text))
    return [word for word in words if word not in _FILLERS]


def _key(title: str) -> str:
    """A title's words run together, with numbers as digits. "Nine" alone is not the film "9"."""
    if len(words := _words(title)) == 1:
        return words[0]
    return "".join(
        _digits(run) if numeric else "".join(_ROMAN.get(word, word) for word in run)
        for numeric, run in groupby(words, _NUMBERS.__contains__)
    )


def _digits(words: Iterable[str]) -> str:
    """Number words as digits: "one hundred one" is 101, and "nineteen eighty four" is 1984."""
    written, number = "", 0
    for value in map(_NUMBERS.__getitem__, words):
        if value >= 100:
            number += (number % 1000 or 1) * value - number % 1000
        elif number % (10 if value < 10 else 100) or (value < 10 and number % 100 == 10):
            written, number = f"{written}{number}", value
        else:
            number += value
    return f"{written}{number}"
