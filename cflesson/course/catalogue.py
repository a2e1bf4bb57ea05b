"""Find the lessons, and what is in them, from the folders and files of this package."""

import importlib
import pkgutil
import re
from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from cflesson.checking.exercise import Exercise
from cflesson.checking.questions import Question

EDITION_FILE = Path(__file__).with_name("edition.txt")


@dataclass(frozen=True, eq=False, kw_only=True)
class Lesson:
    """What a lesson's exercise notebook holds besides its exercises.

    `setup` is code that gives the examples something to work on. `puzzle` is the unmarked
    "explain why" question, and `puzzle_answer` its answer in the solutions.
    """

    package: str
    title: str
    setup: str
    puzzle: str
    puzzle_answer: str

    @property
    def name(self) -> str:
        """The stem of its notebooks' file names, such as "02_similarity"."""
        return self.package.rpartition(".")[2].removeprefix("l")

    @cached_property
    def exercises(self) -> list[Exercise]:
        return _collect(self.package, "e", "exercise")

    @cached_property
    def questions(self) -> list[Question]:
        """The widget questions that the lesson itself asks."""
        return _collect(self.package, "q", "question")


def _collect(package: str, initial: str, attribute: str) -> list[Any]:
    """`attribute` of each module of `package` named `initial` and a number, by that number."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    numbers = {m.name: int(at[1]) for m in found if (at := re.match(rf"{initial}(\d+)", m.name))}
    names = sorted(numbers, key=lambda name: (numbers[name], name))
    return [getattr(importlib.import_module(f"{package}.{name}"), attribute) for name in names]


@cache
def lessons() -> list[Lesson]:
    """The lessons that have exercises, in order."""
    return _collect("cflesson.course", "l", "lesson")


@cache
def exercises() -> dict[str, Exercise]:
    """Every exercise by its id, in the course's order."""
    every = [exercise for lesson in lessons() for exercise in lesson.exercises]
    if repeated := [name for name, count in Counter(e.id for e in every).items() if count > 1]:
        raise ValueError(f"Two exercises are called {repeated[0]!r}. Rename one of them.")
    return {exercise.id: exercise for exercise in every}


def question(name: str) -> Question:
    """The widget question called `name`. Its file is named after it, so no other is loaded."""
    files = {
        path.stem.partition("_")[2]: f"{__package__}.{path.parent.name}.{path.stem}"
        for path in Path(__file__).parent.glob("l[0-9]*/q[0-9]*.py")
    }
    if name not in files:
        closest = get_close_matches(str(name), files, n=1, cutoff=0)
        raise ValueError(f"No question is called {name!r}. Did you mean {closest[0]!r}?")
    found: Question = importlib.import_module(files[name]).question
    return found


def no_such_exercise(name: object) -> str:
    """What to tell someone who asked for an exercise by a name that none has."""
    close = get_close_matches(str(name), exercises(), n=1)
    advice = f"Did you mean `{close[0]}`?" if close else "Its name is the name its answer defines."
    return f"No exercise is called `{name}`. {advice}"


def edition() -> int:
    """The number that seeds this copy of the course's by-hand questions."""
    return int(EDITION_FILE.read_text(encoding="utf-8"))
