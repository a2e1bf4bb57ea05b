"""A three-way merge of a learner's notebook, the version it came from, and the course's latest."""

import re
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import chain, combinations, pairwise

from cflesson.display import render
from cflesson.execution import notebook_file
from cflesson.execution.notebook_file import Cell
from cflesson.workspace.handed_out_versions import Version

_VALID_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_MIN_SHARED = 0.6  # The share of a paragraph's words that another needs, to be a form of it.
_MAX_LINES, _MAX_CHARACTERS = 100, 10_000  # How much of a cell is searched for a note.


@dataclass(frozen=True)
class Merged:
    """The merged cells, and a line for each section in which the course had something new."""

    cells: list[Cell]
    news: list[str]


def merge(theirs: list[Cell], base: Version, history: Sequence[Version], new: list[Cell]) -> Merged:
    """Bring `theirs` from `base` to `new`. `history` is every version that they may hold cells of.

    All that the learner typed is kept. A cell of their own stays under the cell that it followed,
    and a cell that they deleted stays away unless it has changed or its whole exercise is missing.
    """
    return _Merge(theirs, base, history, new).result()


def merge_text(base: str, theirs: str, new: str, *, by_word: bool) -> str | None:
    """`base` with both sides' changes, or None if they change the same words or lines."""
    pattern = r"\s+|\S+" if by_word else r"\n|.+"
    old, *sides = (re.findall(pattern, text.strip()) for text in (base, new, theirs))
    found = [
        (start, end, "".join(side[first:last]))
        for side in sides
        for tag, start, end, first, last in SequenceMatcher(None, old, side, False).get_opcodes()
        if tag != "equal"
    ]
    edits = sorted(dict.fromkeys(found), key=lambda edit: edit[:2])
    if any(later[0] < earlier[1] for earlier, later in pairwise(edits)):
        return None
    for start, end, text in reversed(edits):
        old[start:end] = [text]
    merged = "".join(old)
    # Two changes that touch could join two words, or two lines, into one.
    whole = {token for side in sides for token in side}
    return merged if all(t in whole or t.isspace() for t in re.findall(pattern, merged)) else None


class _Merge:
    """A key is the id that the course gives to a cell."""

    def __init__(
        self, theirs: list[Cell], base: Version, history: Sequence[Version], new: list[Cell]
    ) -> None:
        self.theirs, self.base = theirs, base
        self.new = {cell["id"]: cell for cell in new}
        self.latest = Version.of({"cells": new})
        versions = [base, *history, self.latest]
        self.handed_out = [pair for version in versions for pair in version.fingerprints.items()]
        self.places = self._identify()
        self.earlier_keys = self._earlier_keys()

    def result(self) -> Merged:
        updated = {key: self._updated(key) for key in self.new}
        keys = {self.places[old]: key for key in self.new if (old := self._old(key)) in self.places}
        above: list[Cell] = []
        groups, group = {key: list(cells) for key, (cells, _) in updated.items()}, above
        withdrawn = {place for place in self.places.values() if self._is_untouched(place)}
        for place, cell in enumerate(self.theirs):
            if place in keys:
                group = groups[keys[place]]
            elif place not in withdrawn:
                group.append(cell)
        cells = above + [cell for key in self._order(list(keys.items())) for cell in groups[key]]
        news = self._by_section({key: what for key, (_, what) in updated.items() if what})
        if withdrawn - keys.keys():
            news.append("Removed: cells that the course no longer has")
        if self._is_reordered():
            news.append("Changed: the order")
        courses = [own[0] for key, (own, _) in updated.items() if own and own[0]["id"] == key]
        return Merged(_with_ids(cells, courses), news)

    def _identify(self) -> dict[str, int]:
        """The place in their notebook of each key, though an editor may drop or replace ids."""
        places: dict[str, int] = {}
        keys = {key for key, _ in self.handed_out}
        for place, cell in enumerate(self.theirs):
            if (key := str(cell.get("id"))) in keys:
                places.setdefault(key, place)
        for place, cell in enumerate(self.theirs):
            if place not in places.values():
                own = notebook_file.digest([cell])
                fits = (k for k, known in self.handed_out if known == own and k not in places)
                if fit := next(fits, None):
                    places[fit] = place
        lost = {
            key: self._text(key) or self.latest.texts.get(key, "")
            for key in self.base.fingerprints
            if key not in places and not _is_for_answer(key)
        }
        # One line of code has too few words to be told from the learner's own.
        for kind, least_lines in ("markdown", 1), ("code", 3):
            texts = {
                key: text
                for key, text in lost.items()
                if self._kind(key) == kind and len(text.splitlines()) >= least_lines
            }
            edited = {
                place: notebook_file.source(cell)
                for place, cell in enumerate(self.theirs)
                if cell["cell_type"] == kind and place not in places.values()
            }
            places |= _most_alike(texts, edited)
        return places

    def _earlier_keys(self) -> dict[str, str]:
        """For each mended cell of a lesson, its key before: such a key is made from the text."""
        before, now = list(self.base.fingerprints), list(self.new)
        gone = [k for k in before if k not in self.new and notebook_file.is_lesson_key(k)]
        come = {
            place: notebook_file.source(self.new[key])
            for place, key in enumerate(now)
            if key not in before and key not in self.places
        }
        texts = {k: self._text(k) or self._their_text(k) for k in gone}
        earlier = {now[place]: key for key, place in _most_alike(texts, come).items()}
        # A cell that was rewritten altogether is known by where it stands.
        for old, key in ((old, now[place]) for old in gone for place in come):
            is_free = key not in earlier and old not in earlier.values()
            if is_free and _preceding(old, before, now) == _preceding(key, now, before):
                earlier[key] = old
        return earlier

    def _updated(self, key: str) -> tuple[list[Cell], str]:
        """The cells to stand at `key`, and a word for what is new there, if anything is."""
        course, old = self.new[key], self._old(key)
        fingerprint = self.latest.fingerprints[key]
        is_changed = self.base.fingerprints.get(old) != fingerprint
        if old not in self.places:
            if old not in self.base.fingerprints or self._is_exercise_missing(key):
                return [course], "New"
            if not is_changed or _is_for_answer(key):
                return self._new_stub(key) if is_changed else ([], "")
            return [course], "Changed"
        cell = self.theirs[self.places[old]]
        if notebook_file.digest([cell]) == fingerprint:
            return [cell | {"id": key}], ""
        if self._is_untouched(self.places[old]):
            return [course], "Changed"
        if not is_changed:
            return [cell | {"id": key}], ""
        if _is_for_answer(key):
            shown, what = self._new_stub(key)
            return [cell | {"id": key}, *shown], what
        return self._both(cell, old, course), "Changed"

    def _both(self, cell: Cell, old: str, course: Cell) -> list[Cell]:
        """One cell with both sides' changes, or else the course's cell and then the learner's."""
        before = self._text(old) or _without_note(cell, self.base.fingerprints.get(old))
        if before and cell["cell_type"] == course["cell_type"]:
            prose = cell["cell_type"] == "markdown"
            text = merge_text(
                before, notebook_file.source(cell), notebook_file.source(course), by_word=prose
            )
            if text is not None:
                return [cell | {"id": course["id"], "source": text.splitlines(keepends=True)}]
        # Run All must not repeat a lesson's old code. An answer may rely on an exercise's.
        if is_disabled := cell["cell_type"] == "code" and notebook_file.is_lesson_key(old):
            cell = {"cell_type": "raw", "metadata": {}, "source": cell["source"]}
        return [course, _remark("your_copy.md", is_disabled=is_disabled), cell | {"id": None}]

    def _new_stub(self, key: str) -> tuple[list[Cell], str]:
        """A changed stub is shown as text. As code it would replace the answer when it was run."""
        if self.new[key]["cell_type"] != "code":
            return [], ""
        return [_remark("new_stub.md", stub=notebook_file.source(self.new[key]))], "Changed"

    def _order(self, present: list[tuple[int, str]]) -> list[str]:
        """The course's order if it has changed, and otherwise the learner's, with additions."""
        if self._is_reordered():
            return list(self.new)
        order = [key for _, key in sorted(present)]
        place = len(order)
        for key in reversed(self.new):
            if key in order:
                place = order.index(key)
            else:
                order.insert(place, key)
        return order

    def _is_reordered(self) -> bool:
        now = [old for old in map(self._old, self.new) if old in self.base.fingerprints]
        return now != [old for old in self.base.fingerprints if old in now]

    def _is_exercise_missing(self, key: str) -> bool:
        """Is there neither a cell of the exercise that `key` is part of, nor an answer to it?"""
        name = key.rpartition("-")[0]
        if f"{name}-answer" not in self.new or any(k.startswith(f"{name}-") for k in self.places):
            return False
        defines = re.compile(rf"(?m)^\s*(def\s+{name}\b|{name}\s*=)|\bimport\b.*\b{name}\b")
        return not any(defines.search(notebook_file.source(cell)) for cell in self.theirs)

    def _by_section(self, changes: dict[str, str]) -> list[str]:
        """A section is new if its heading is, and otherwise changed."""
        news: dict[str, str] = {}
        section, opening = "the first cells", ""
        for key, cell in self.new.items():
            heading = re.search(r"(?m)^#+ +(.*\S)", notebook_file.source(cell))
            if heading and cell["cell_type"] == "markdown":
                section, opening = heading[1], key
            if key in changes:
                news.setdefault(section, changes.get(opening, "Changed"))
        return [f"{what}: {section}" for section, what in news.items()]

    def _old(self, key: str) -> str:
        return self.earlier_keys.get(key, key)

    def _is_untouched(self, place: int) -> bool:
        own = notebook_file.digest([self.theirs[place]])
        return any(known == own and self.places.get(k) == place for k, known in self.handed_out)

    def _text(self, key: str) -> str:
        """The text of a cell of `base`, if it is known."""
        is_same = self.base.fingerprints.get(key) == self.latest.fingerprints.get(key)
        return self.base.texts.get(key) or (self.latest.texts.get(key, "") if is_same else "")

    def _their_text(self, key: str) -> str:
        return notebook_file.source(self.theirs[self.places[key]]) if key in self.places else ""

    def _kind(self, key: str) -> str:
        """The type of a cell of `base`, which its fingerprint covers."""
        if key in self.new:
            return str(self.new[key]["cell_type"])
        as_prose = notebook_file.digest([{"cell_type": "markdown", "source": self._text(key)}])
        return "markdown" if as_prose == self.base.fingerprints[key] else "code"


def _is_for_answer(key: str) -> bool:
    return key.rpartition("-")[2] in ("answer", "reply")


def _most_alike(texts: dict[str, str], others: dict[int, str]) -> dict[str, int]:
    """Pair each of `texts` with the one of `others` that has most of its words, if any has."""
    pairs: dict[str, int] = {}
    for _, key, place in sorted(_likenesses(texts, others), reverse=True):
        if key not in pairs and place not in pairs.values():
            pairs[key] = place
    return pairs


def _likenesses(texts: dict[str, str], others: dict[int, str]) -> Iterator[tuple[float, str, int]]:
    candidates = {place: set(text.split()) for place, text in others.items()}
    for key, text in texts.items():
        words = set(text.split())
        for place, other in candidates.items():
            if words and (share := len(words & other) / len(words)) >= _MIN_SHARED:
                yield share, key, place


def _preceding(key: str, keys: list[str], shared: list[str]) -> str | None:
    """The nearest of `keys` before `key` that is also in `shared`."""
    return next((other for other in reversed(keys[: keys.index(key)]) if other in shared), None)


def _without_note(cell: Cell, fingerprint: str | None) -> str:
    """The text that has `fingerprint`, if `cell` is that text with one note added.

    A record of format 1 has no texts, so this is the only way to tell a note from its paragraph.
    The note may be a run of lines anywhere, or words at the end.
    """
    text = notebook_file.source(cell)[:_MAX_CHARACTERS]
    lines = text.split("\n")[:_MAX_LINES]
    cuts = ("\n".join(lines[:i] + lines[j:]) for i, j in combinations(range(len(lines) + 1), 2))
    starts = (text[: space.start()] for space in re.finditer(r"\s+", text))
    fits = (
        t
        for t in chain(starts, cuts)
        if notebook_file.digest([cell | {"source": t}]) == fingerprint
    )
    return next(fits, "")


def _remark(template: str, **values: object) -> Cell:
    text = render(f"notebook/{template}", **values).strip()
    return {"cell_type": "markdown", "id": None, "metadata": {}, "source": text}


def _with_ids(cells: list[Cell], courses: list[Cell]) -> list[Cell]:
    """`cells`, each with a valid id of its own. Those in `courses` keep theirs."""
    taken, kept = {cell["id"] for cell in courses}, set(map(id, courses))
    named = []
    for cell in cells:
        key = cell.get("id")
        is_usable = isinstance(key, str) and _VALID_ID.fullmatch(key) and key not in taken
        named.append(cell if is_usable or id(cell) in kept else cell | {"id": secrets.token_hex(6)})
        taken.add(named[-1]["id"])
    return named
