"""A checkout of its own, whose course is one small lesson, so that a build takes seconds."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import cflesson

LESSON = """\
from cflesson.course.catalogue import Lesson

lesson = Lesson(
    package=__name__, title="Sums", setup="stars = [4, 5]"
)
"""
CODING = '''\
from cflesson.checking.exercise import Case, CodingExercise


def total(stars: list[int]) -> int:
    """The sum of the stars."""
    return sum(stars)


exercise = CodingExercise(
    solution=total, title="Total", section="Sums", prompt="Add them up.", example="total(stars)",
    cases=lambda random: [Case(random.randint(1, 6, 4).tolist())], mistakes=[], hints=[], why="So.",
)
'''
BY_HAND = """\
import pandas as pd

from cflesson.checking.by_hand import HandExercise, Problem, Step
from cflesson.course.l01_sums.e1_total import exercise as total


def generate(random):
    stars = random.randint(1, 6, 2).tolist()
    step = Step("sum", total, lambda add, _: add(stars), f"{stars[0]} + {stars[1]}")
    return Problem("Add these.", pd.DataFrame([stars], ["Bo"], ["Elf", "Jaws"]), [step])


exercise = HandExercise(
    name="added", title="Add", section="Sums", generate=generate, hints=[], why=""
)
"""
WIDGET = """\
import ipywidgets

ipywidgets.IntSlider()"""


class Checkout:
    def __init__(self, root):
        self.root = root

    def build(self, *arguments):
        """From a sub-folder, so that it is the installed package that starts."""
        command = [sys.executable, "-m", "cflesson", "build", *arguments]
        return subprocess.run(
            command, cwd=self.root / "notebooks", capture_output=True, text=True, errors="replace"
        )

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        (self.root / name).write_text(text.replace(old, new), encoding="utf-8")

    def read(self, name):
        return nbformat.read(self.root / name, as_version=4)

    def files(self):
        paths = [*self.root.glob("*/*.ipynb"), self.root / "cflesson/course/edition.txt"]
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Built once. Tests that change anything take `checkout`."""
    root = tmp_path_factory.mktemp("le cours é")
    unwanted = shutil.ignore_patterns("l[0-9][0-9]_*", "__pycache__", "material")
    shutil.copytree(Path(cflesson.__file__).parent, root / "cflesson", ignore=unwanted)
    (root / "pyproject.toml").touch()
    (root / "cflesson/course/edition.txt").write_bytes(b"1\n")
    (lesson := root / "cflesson/course/l01_sums").mkdir()
    for name, text in {"__init__": LESSON, "e1_total": CODING, "e2_added": BY_HAND}.items():
        (lesson / f"{name}.py").write_text(text, encoding="utf-8")
    cells = [
        new_markdown_cell("## Sums\n\nYou would give it **4.018**."),
        new_code_cell("round(3.5 + 1.14 / 2.2, 3)"),
        new_code_cell(WIDGET),
    ]
    (root / "notebooks").mkdir()
    nbformat.write(new_notebook(cells=cells), root / "notebooks/01_sums.ipynb")
    checkout = Checkout(root)
    result = checkout.build()
    assert result.returncode == 0, result.stderr
    return checkout


@pytest.fixture
def checkout(built, tmp_path):
    return Checkout(shutil.copytree(built.root, tmp_path / "copy"))
