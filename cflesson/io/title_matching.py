"""Find a film in MovieLens from its title and year as another site writes them.

MovieLens has "Postman, The (Postino, Il) (1994)" where others have "The Postman" or "Il Postino".
Nothing is matched on likeness of spelling: a wrong film would do more harm than a missing one.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_ARTICLE = "the|an?|l[ae]s?|l'|il|el|los|das|der|die|une?"
_DATED = re.compile(r"(.*?)\s*\((\d{4})\)(?: \[\d+\])?")
_NUMERALS = {
    word: str(value)
    for words in ("i ii iii iv v vi vii viii ix", "one two three four five six seven eight nine")
    for value, word in enumerate(words.split(), 1)
}
_FILLERS = {"and", "part", "vol", "volume"}


class Match(NamedTuple):
    """The labels that fit. They are not `exact` if the year or a part of the title differs."""

    labels: list[str]
    exact: bool


class TitleIndex:
    def __init__(self, labels: Iterable[str]) -> None:
        # Three indexes, from the surest to the least: main titles, other titles, parts of titles.
        self._indexes: list[dict[str, dict[str, int]]] = [defaultdict(dict) for _ in range(3)]
        for label in labels:
            title, year = split_year(label)
            for sureness, name in _names(title):
                if year and (spelling := _key(name)):
                    self._indexes[sureness][spelling][label] = year

    def find(self, titles: Iterable[str], year: int | None) -> Match:
        """Sites often differ by a year: one dates a film by its festival, one by its release."""
        keys = [_key(title) for title in titles]
        main, other, parts = self._indexes
        attempts = [(main, 0), (other, 0), (parts, 0), (main, 1), (other, 1)]
        for index, slack in attempts if year else attempts[:2]:
            for key in keys:
                films = index.get(key, {}).items()
                if found := [name for name, made in films if abs(made - (year or made)) <= slack]:
                    return Match(found, index is not parts and not slack)
        return Match([], False)


def split_year(text: str) -> tuple[str, int | None]:
    """The title and the year of "Heat (1995)"."""
    dated = _DATED.fullmatch(text)
    return (dated[1], int(dated[2])) if dated else (text, None)


def _names(title: str) -> Iterator[tuple[int, str]]:
    main = re.sub(r"(\s+\([^()]*\))+$", "", title)
    yield 0, title
    yield 0, main
    for other in re.findall(r"\((?:a\.k\.a\.? )?([^()]*)\)", title[len(main) :]):
        yield 1, other
    if len(parts := re.split(r": | - ", main)) > 1:
        yield 2, parts[0]
        yield 2, parts[-1]
        yield 2, f"{parts[0]} {parts[-1]}"  # "Star Wars: The Force Awakens"


def _key(title: str) -> str:
    """What is left of a title without its case, accents, punctuation and article."""
    text = unicodedata.normalize("NFKD", title.replace("’", "'")).casefold()
    text = re.sub(rf"^({_ARTICLE})(\s+|(?<='))|, ({_ARTICLE})$", "", text)
    words = re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f']", "", text))
    return "".join(_NUMERALS.get(word, word) for word in words if word not in _FILLERS)
