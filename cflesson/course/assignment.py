"""An assignment: the exercises that an instructor sets, read from a TOML file."""

import math
import re
import sys
import tomllib
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches
from functools import cached_property
from keyword import iskeyword
from pathlib import Path
from types import ModuleType
from typing import Any

from cflesson.checking.by_hand import STUDENT_ID, HandExercise, PersonalExercise
from cflesson.checking.exercise import CodingExercise, Exercise
from cflesson.checking.values import is_number
from cflesson.checking.written import WrittenExercise
from cflesson.course.catalogue import Course, Lesson, by_id
from cflesson.errors import CommandError

# A hand-out cannot hold a private generator, so it holds this many of its problems.
PRIVATE_VERSIONS = 400
_SETTINGS = ("title", "due", "exercises_from", "install_from", "edge_case_credit", "late_penalty")
_RESERVED_NAMES = {STUDENT_ID, "cf", "np", "pd"}
_MAX_NAME_LENGTH = 50
_PRIVATE_KINDS = (CodingExercise, HandExercise, WrittenExercise)
_last_read: dict[Path, "Assignment"] = {}


@dataclass(frozen=True, eq=False, kw_only=True)
class _AssignmentLesson(Lesson):
    """An assignment's one notebook, as the marker sees a lesson. It has no number."""

    stem: str
    chosen: Sequence[Exercise]

    @property
    def name(self) -> str:
        return self.stem

    @property
    def number(self) -> str:
        return ""

    @cached_property
    def exercises(self) -> list[Exercise]:
        return list(self.chosen)


@dataclass(frozen=True, eq=False, kw_only=True)
class Assignment(Course):
    """A course of one lesson, which holds the `chosen` exercises at the points that were set.

    `private` has the ids of those from the folder `exercises_from`. `path` is the file that it was
    read from. One that was read from its hand-out has neither path, and no private solutions.
    """

    name: str
    title: str
    chosen: Sequence[Exercise]
    private: frozenset[str] = frozenset()
    due: date | None = None
    install_from: str = ""
    late_penalty: float = 0
    exercises_from: Path | None = None
    path: Path | None = None

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process reads the file again, unless it is a fork that has it already."""
        return _reread, (self.course, self.path)

    @cached_property
    def course(self) -> Course:
        """The course that it draws on."""
        return Course(self.package, self.edition)

    @cached_property
    def lessons(self) -> list[Lesson]:
        stem, chosen = self.name, self.chosen
        return [
            _AssignmentLesson(
                package=self.package, title=self.title, setup="", stem=stem, chosen=chosen
            )
        ]

    @property
    def points(self) -> dict[str, float]:
        """What each exercise is worth, by its id, in order."""
        return {exercise.id: exercise.points for exercise in self.chosen}

    @property
    def source_paths(self) -> list[Path]:
        return [*super().source_paths, *filter(None, [self.exercises_from])]

    def lesson_teaching(self, exercise: Exercise) -> Lesson | None:
        return self.course.lesson_teaching(exercise)


def read_assignment(course: Course, path: Path) -> Assignment:
    """The assignment in the file at `path`. CommandError, naming the cause, if it has a fault."""
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        assignment = _assignment(course, path.absolute(), settings)
    except UnicodeDecodeError:
        raise CommandError(f"{path} is not UTF-8 text. Save it with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise CommandError(
            f"{path} is not valid TOML: {error}. Text goes in straight quotes, a Windows path in "
            "single quotes, a number has a decimal point, and each name is given once."
        ) from None
    except CommandError as error:
        raise CommandError(f"{path}: {error}") from error
    _last_read[path.absolute()] = assignment
    return assignment


def _as_set(exercise: Exercise, points: float, *, is_private: bool) -> Exercise:
    """`exercise` at `points`. A by-hand one gets its numbers from the student's id."""
    if isinstance(exercise, HandExercise):
        exercise = PersonalExercise.of(exercise, versions=PRIVATE_VERSIONS if is_private else None)
    return replace(exercise, points=points)


def _reread(course: Course, path: Path) -> Assignment:
    return _last_read.get(path) or read_assignment(course, path)


def _assignment(course: Course, path: Path, settings: Mapping[str, Any]) -> Assignment:
    for key in settings.keys() - {*_SETTINGS, "points"}:
        advice = _suggestion(key, [*_SETTINGS, "points"]) or (
            f"The settings are {', '.join(_SETTINGS)}. Exercises go below the line [points]."
        )
        raise CommandError(f"`{key}` is not a setting. {advice}")
    if odd := re.search(r'["\\\x00-\x1f]', path.stem):
        raise CommandError(f"its name becomes the notebook's, so it cannot have {odd[0]!r} in it.")
    points = _points(settings.get("points"))
    if not (title := _text(settings, "title")):
        raise CommandError('it needs a title, such as title = "Homework 1".')
    folder = None
    if name := _text(settings, "exercises_from"):
        folder = (path.parent / Path(name).expanduser()).resolve()
    private = _private_exercises(folder, course) if folder else {}
    known = course.settable | private
    for name in (name for name in points if name not in known):
        advice = _suggestion(name, known) or "`cflesson assign --list` shows the course's."
        raise CommandError(f"no exercise is called `{name}`. {advice}")
    return Assignment(
        package=course.package,
        edition=course.edition,
        name=path.stem,
        title=title,
        chosen=[_as_set(known[one], points[one], is_private=one in private) for one in points],
        private=frozenset(private.keys() & points.keys()),
        due=_due(settings.get("due")),
        install_from=_text(settings, "install_from"),
        edge_case_credit=_share(settings, "edge_case_credit"),
        late_penalty=_share(settings, "late_penalty"),
        exercises_from=folder,
        path=path,
    )


def _points(table: object) -> dict[str, float]:
    if not isinstance(table, dict) or not table:
        raise CommandError(
            "it sets nothing. Add the line [points], and below it, say, pearson = 3."
        )
    for name, value in table.items():
        if name in _SETTINGS:
            raise CommandError(f"`{name}` is a setting, so it goes above the line [points].")
        if not (is_number(value) and math.isfinite(value) and value >= 0):
            raise CommandError(
                f"the points for `{name}` must be a number, 0 or more, with no quotes. "
                f"They are {value!r}."
            )
    return table


def _text(settings: Mapping[str, Any], key: str) -> str:
    value = settings.get(key, "")
    if not isinstance(value, str) or len(value.strip().splitlines()) > 1:
        raise CommandError(f"`{key}` must be one line of text, in quotes. It is {value!r}.")
    return value.strip()


def _share(settings: Mapping[str, Any], key: str) -> float:
    value = settings.get(key, 0)
    if not (is_number(value) and 0 <= value <= 1):
        raise CommandError(
            f"`{key}` must be a number from 0 to 1, such as 0.1 for 10%. It is {value!r}."
        )
    return value


def _due(value: object) -> date | None:
    if value is not None and not isinstance(value, date):
        raise CommandError(
            f"`due` must be a date with no quotes, such as 2027-02-01T23:59:00. It is {value}."
        )
    return value


def _suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name.lower(), list(known), n=1)
    return f"Did you mean `{close[0]}`?" if close else ""


def _private_exercises(folder: Path, course: Course) -> dict[str, Exercise]:
    """The `exercise` of each module in `folder`. Names that start with _ or . are passed over."""
    if not folder.is_dir():
        raise CommandError(f"`exercises_from` names {folder}, and there is no such folder.")
    files = sorted(path for path in folder.glob("*.py") if path.name[0] not in "._")
    with authors_errors(folder), _importing_from(folder):
        found = by_id(map(_exercise_in, files))
    for name in found:
        if not name.isidentifier() or iskeyword(name) or name in {*_RESERVED_NAMES, *_SETTINGS}:
            raise CommandError(
                f"`{name}` cannot be an exercise's name. Choose another, such as why_shrink: it "
                "becomes a variable in the notebook."
            )
        if not name.isascii() or len(name) > _MAX_NAME_LENGTH:  # It goes into cells' ids.
            raise CommandError(
                f"the name `{name}` must have at most {_MAX_NAME_LENGTH} letters, and no accents."
            )
        if name in course.settable:
            raise CommandError(f"the course has an exercise called `{name}`. Rename yours.")
    return found


def _exercise_in(path: Path) -> Exercise:
    module = sys.modules[f"_private_{path.stem}"] = ModuleType(f"_private_{path.stem}")
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    exercise = getattr(module, "exercise", None)
    if not isinstance(exercise, Exercise) or type(exercise) not in _PRIVATE_KINDS:
        raise CommandError(
            f"{path} must define `exercise`, as a CodingExercise, a HandExercise or a "
            "WrittenExercise: a hand-out carries no other kind. "
            "If it is a helper, start its name with _."
        )
    return exercise


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let the modules in `folder` import one another, and leave no trace of them afterwards."""
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.path_importer_cache.pop(str(folder), None)
        sys.dont_write_bytecode = wrote_bytecode
        for name in sys.modules.keys() - before:
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
                del sys.modules[name]


@contextmanager
def authors_errors(*folders: Path) -> Iterator[None]:
    """Report an exception from an exercise's file in `folders` by its file and line there."""
    try:
        yield
    except CommandError:
        raise
    except Exception as error:
        places = [(one.filename, one.lineno) for one in traceback.extract_tb(error.__traceback__)]
        places += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
        if own := [(file, line) for file, line in places if Path(file).parent in folders]:
            file, line = Path(own[-1][0]), own[-1][1]
            shown = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
            raise CommandError(
                f"{shown.as_posix()}, line {line} raises {type(error).__name__}: {error}"
            ) from error
        # These name the exercise, its function or its file already.
        if isinstance(error, ValueError | SyntaxError | TypeError):
            raise CommandError(str(error)) from error
        raise
