"""`Course` and `Lesson`: the exercises and questions, found from a package's folders and files."""

import importlib
import pkgutil
import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from cflesson.checking.exercise import Exercise
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.questions import Question
from cflesson.checking.written import WrittenExercise
from cflesson.errors import CommandError

EDITION_FILE = Path(__file__).with_name("edition.txt")


@dataclass(frozen=True, eq=False, kw_only=True)
class Lesson:
    """A lesson's folder: its exercises, its questions and the rest of its exercise notebook.

    `setup` is code that gives the examples something to work on.
    """

    package: str
    title: str
    setup: str

    @property
    def name(self) -> str:
        """The stem of its notebooks' file names, such as "02_similarity"."""
        return self.package.rpartition(".")[2].removeprefix("l")

    @property
    def number(self) -> str:
        """The digits that its name starts with, such as "02"."""
        return self.name.partition("_")[0]

    @property
    def heading(self) -> str:
        """Its number and title, such as "02 Similarity"."""
        return f"{self.number} {self.title}".strip()

    @cached_property
    def exercises(self) -> list[Exercise]:
        return _collect(self.package, "e", "exercise")

    @cached_property
    def written(self) -> list[WrittenExercise]:
        """The questions answered in words. They count only where an assignment sets them."""
        experiments = (one for one in self.exercises if isinstance(one, ExperimentExercise))
        return [*self.explanations, *(experiment.conclusion for experiment in experiments)]

    @cached_property
    def explanations(self) -> list[WrittenExercise]:
        """The "Explain why" questions."""
        return _collect(self.package, "w", "exercise")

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


def lessons_named(choice: str, names: Iterable[str]) -> list[str]:
    """The lesson names that `choice` stands for: 2, 02, 02_similarity or a notebook's path."""
    wanted = Path(choice).stem.zfill(2)
    return [name for name in names if wanted in (name, name.partition("_")[0])]


@dataclass(frozen=True)
class Course:
    """The lessons in the folders of `package`. `edition` seeds their by-hand questions.

    `edge_case_credit` is the share of the points for a function that is wrong only on edge cases.
    A course is pickled as its fields alone, so it can be sent to another process.
    """

    package: str
    edition: int
    edge_case_credit: float = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Course, (self.package, self.edition, self.edge_case_credit)

    @cached_property
    def lessons(self) -> list[Lesson]:
        """The lessons that have exercises, in order."""
        return _collect(self.package, "l", "lesson")

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """Every exercise that counts for points, by its id, in order."""
        return by_id(exercise for lesson in self.lessons for exercise in lesson.exercises)

    @property
    def settable(self) -> dict[str, Exercise]:
        """Every exercise that an assignment can set, by its id: the written ones too."""
        return by_id(one for lesson in self.lessons for one in [*lesson.exercises, *lesson.written])

    @property
    def source_paths(self) -> list[Path]:
        """The folders that hold its solutions. The first is the package's."""
        return [Path(importlib.import_module(self.package).__path__[0])]

    def lesson_teaching(self, exercise: Exercise) -> Lesson | None:
        """The lesson that has this exercise, or else one that has an exercise on its section."""
        own = [
            (lesson, one) for lesson in self.lessons for one in lesson.exercises + lesson.written
        ]
        found = [lesson for lesson, one in own if one.id == exercise.id]
        found += [lesson for lesson, one in own if one.section == exercise.section]
        return found[0] if found else None

    def choose(self, choices: Iterable[str]) -> dict[str, Exercise]:
        """The exercises meant by lessons' numbers or names and exercises' ids; with none, all."""
        words = [word for choice in choices for word in choice.replace(",", " ").split()]
        wanted = {name for word in words for name in self._ids_for(word)}
        return {name: one for name, one in self.exercises.items() if name in wanted or not words}

    def _ids_for(self, word: str) -> list[str]:
        if word in self.exercises:
            return [word]
        lessons = {lesson.name: lesson for lesson in self.lessons}
        if names := lessons_named(word, lessons):
            return [exercise.id for name in names for exercise in lessons[name].exercises]
        listed = ", ".join(lessons)
        raise CommandError(f"{no_such_exercise(word, self.exercises)} The lessons are {listed}.")

    def question(self, name: str) -> Question:
        """The widget question called `name`. Its file is named after it, so no other is loaded."""
        modules = {
            path.stem.partition("_")[2]: f"{self.package}.{path.parent.name}.{path.stem}"
            for path in self.source_paths[0].glob("l[0-9]*/q[0-9]*.py")
        }
        if name not in modules:
            closest = get_close_matches(str(name), modules, n=1, cutoff=0)
            raise ValueError(f"No question is called {name!r}. Did you mean {closest[0]!r}?")
        found: Question = importlib.import_module(modules[name]).question
        return found


@cache
def installed_course() -> Course:
    """The course in this package. Only commands, `cf.` functions and widgets choose it."""
    return Course("cflesson.course", int(EDITION_FILE.read_text(encoding="utf-8")))


def by_id(exercises: Iterable[Exercise]) -> dict[str, Exercise]:
    """`exercises` by their ids. ValueError if two have the same."""
    found: dict[str, Exercise] = {}
    for exercise in exercises:
        if found.setdefault(exercise.id, exercise) is not exercise:
            raise ValueError(f"Two exercises are called {exercise.id!r}. Rename one of them.")
    return found


def no_such_exercise(name: str, known: Iterable[str]) -> str:
    """The message for someone who asked for an exercise by a name that is not among `known`."""
    close = get_close_matches(name, known, n=1)
    advice = f"Did you mean `{close[0]}`?" if close else "Its name is the name its answer defines."
    return f"No exercise is called `{name}`. {advice}"
