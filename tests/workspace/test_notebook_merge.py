"""Updating, on random edits by a learner against random changes by an instructor."""

import json
import random
import re
from itertools import count

import nbformat
import pytest

from cflesson.execution import notebook_file
from cflesson.workspace.notebook_merge import merge_text
from cflesson.workspace.update import Changes, update

NAME = "exercises/01_sums.ipynb"


def cell(kind, text, **more):
    outputs = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": text, "metadata": {}} | outputs | more


class Term:
    """Every word is unique: `c7` is the course's, and `l8` the learner's."""

    def __init__(self, seed, folder):
        self.random, self.numbers = random.Random(seed), count()
        self.course, self.mine = folder / "course", folder / "mine"
        self.is_lesson, self.drops_ids = seed % 2, seed % 3 == 0
        self.sections = [self.section() for _ in range(4)]
        self.follows = {}  # A learner's word, and the part of a section that it was typed at.

    def words(self, whose, many=1):
        return " ".join(f"{whose}{next(self.numbers)}" for _ in range(many))

    def section(self):
        """Its parts by id. The first word of each is never mended, so it can be found again."""
        name = self.words("e")
        return {
            f"{name}-prompt": [self.words("c", 8), self.words("c", 8)],
            f"{name}-answer": [self.words("c"), self.words("c")],
            f"{name}-check": [self.words("c"), self.words("c"), self.words("c")],
        }

    def cells(self):
        cells = [
            cell("markdown" if key.endswith("prompt") else "code", "\n".join(lines), id=key)
            for section in self.sections
            for key, lines in section.items()
        ]
        return (
            [c | {"id": f"{notebook_file.lesson_key(c)}1"} for c in cells]
            if self.is_lesson
            else cells
        )

    def release(self):
        cells = self.cells()
        label = {
            "cflesson": {"lesson": "01_sums", "edition": 1},
            notebook_file.SEAL: notebook_file.digest(cells),
        }
        notebook = {"cells": cells, "metadata": {} if self.is_lesson else label}
        (self.course / "exercises").mkdir(parents=True, exist_ok=True)
        content = notebook_file.to_bytes(notebook | {"nbformat": 4, "nbformat_minor": 5})
        (self.course / NAME).write_bytes(content)

    def change_course(self):
        for _ in range(self.random.randint(1, 3)):
            section = self.random.choice(self.sections)
            match self.random.choice(["mend", "mend", "add", "remove", "reorder"]):
                case "mend":
                    lines = section[self.random.choice(list(section))]
                    lines[-1] = " ".join([*lines[-1].split()[:-1], self.words("c")])
                case "add":
                    self.sections.insert(self.random.randint(0, len(self.sections)), self.section())
                case "remove" if len(self.sections) > 2:
                    self.sections.remove(section)
                case "reorder":
                    self.random.shuffle(self.sections)

    def edit(self, notebook):
        cells = notebook["cells"]
        firsts = {lines[0] for section in self.sections for lines in section.values()}
        for _ in range(self.random.randint(1, 4)):
            place, word = self.random.randrange(len(cells)), self.words("l")
            text = notebook_file.source(cells[place])
            match self.random.choice(["below", "above", "in line", "new cell"]):
                case "below":
                    cells[place]["source"] = f"{text}\n{word}"
                case "above":
                    cells[place]["source"] = f"{word}\n{text}"
                case "in line":
                    cells[place]["source"] = f"{text} {word}"
                case "new cell":
                    cells.insert(place + 1, cell("markdown", word, id=word))
            if first := next((line for line in text.split("\n") if line in firsts), None):
                self.follows[word] = first.split()[0]
        if self.random.random() < 0.2:
            notebook["metadata"].pop(notebook_file.SEAL, None)  # As in a lesson from release 0.1.0.
        if self.drops_ids:
            notebook["nbformat_minor"] = 4
            for one in cells:
                one.pop("id", None)
        return notebook


def words_of(notebook):
    return re.findall(r"\b[cl]\d+\b", "\n".join(map(notebook_file.source, notebook["cells"])))


@pytest.mark.filterwarnings("error")  # nbformat only warns of a missing or repeated id.
@pytest.mark.parametrize("seed", range(120))
def test_nothing_is_lost_and_everything_arrives_in_order(seed, tmp_path):
    term = Term(seed, tmp_path)
    path = term.mine / NAME
    term.release()
    update(term.mine, term.course)
    for _ in range(3):
        tab = term.edit(notebook_file.read(path))
        path.write_bytes(notebook_file.to_bytes(tab))
        term.change_course()
        term.release()
        if term.random.random() < 0.3:  # The tab stays open through an update, and is saved.
            update(term.mine, term.course)
            path.write_bytes(notebook_file.to_bytes(tab))
        assert not update(term.mine, term.course).left

        notebook = json.loads(content := path.read_bytes())
        nbformat.validate(notebook)
        found, course = words_of(notebook), words_of(notebook_file.read(term.course / NAME))
        assert {word for word in words_of(tab) if word[0] == "l"} <= set(found)
        assert set(course) <= set(found)
        parts = [lines[0].split()[0] for section in term.sections for lines in section.values()]
        prompts = parts[::3]
        assert [word for word in dict.fromkeys(found) if word in prompts] == prompts
        if not term.drops_ids:
            assert_notes_stay_in_their_sections(notebook, term, parts)

        assert update(term.mine, term.course) == Changes()
        assert path.read_bytes() == content


def assert_notes_stay_in_their_sections(notebook, term, parts):
    section = {word: place // 3 for place, word in enumerate(parts)}
    current = None
    for one in notebook["cells"]:
        words = words_of({"cells": [one]})
        current = next((section[word] for word in words if word in section), current)
        for word in words:
            if term.follows.get(word) in section:
                assert section[term.follows[word]] == current


@pytest.mark.parametrize(
    ("theirs", "new", "merged"),
    [
        ("a b c NOTE", "a B c", "a B c NOTE"),
        ("a b c\nNOTE", "a b c\nd", "a b c\nd\nNOTE"),
        ("a B c", "a B c d", "a B c d"),
        ("a MINE c", "a B c", None),
    ],
)
def test_text_is_merged_unless_the_changes_meet(theirs, new, merged):
    assert merge_text("a b c", theirs, new, by_word=True) == merged
