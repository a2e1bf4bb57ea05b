"""Exercises about bugs: mend code that has one, or write an input that shows several."""

import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from cflesson.checking.exercise import (
    Case,
    CodingExercise,
    Function,
    Mistake,
    Ruling,
    mistaken,
)
from cflesson.checking.values import plain, same


@dataclass(frozen=True, eq=False, kw_only=True)
class BugExercise(CodingExercise):
    """Mend code that makes one of the known mistakes of `original`, whose cases it must pass.

    `mended` is the code without the bug, and `bug` has the edit that puts it in, and the name of
    the mistake of `original` that the code then makes.
    """

    original: CodingExercise
    mended: Function
    bug: Mistake

    @property
    def id(self) -> str:
        return self.mended.__name__

    @cached_property
    def source(self) -> str:
        return inspect.getsource(self.mended).rstrip()

    def stub(self, edition: int) -> str:
        """The code with the bug in it."""
        source = self.source
        for old, new in self.bug.edit.items():
            source = source.replace(old, new)
        return source

    def source_with(self, *mistakes: Mistake) -> str:
        if mistakes == (self.bug,):
            return self.stub(0)
        source = self.original.source_with(*mistakes)
        return source.replace(f"def {self.original.id}(", f"def {self.id}(")


def bug_exercise(
    original: CodingExercise, *, story: str, bug: Mapping[str, str], bug_name: str, **fields: Any
) -> BugExercise:
    """The `BugExercise` with the cases, mistakes and rules of `original`, and these `fields`."""
    shared = ("solution", "cases", "mistakes", "ordered", "may_use", "rule", "section")
    prompt = (
        f"{story} The code below should do just what `{original.id}` does, but it has one bug. "
        "Find it, and fix it with as small a change as you can. Until you do, `cf.check` gives "
        "you an input that shows the bug, and does not say what it is."
    )
    same_fields = {name: getattr(original, name) for name in shared}
    mistake = replace(original.mistake(bug_name), edit=bug)
    return BugExercise(original=original, bug=mistake, prompt=prompt, **same_fields | fields)


@dataclass(frozen=True)
class WrongVersion:
    """A known mistake that an input has to show: what it `does`, and what the input `needs`."""

    mistake: str
    does: str
    needs: str


@dataclass(frozen=True, eq=False, kw_only=True)
class CounterexampleExercise(CodingExercise):
    """Return one input on which several wrong versions of a function all give a wrong result."""

    versions: Sequence[WrongVersion]


def counterexample_exercise(
    original: CodingExercise,
    versions: Sequence[WrongVersion],
    *,
    objection: Callable[..., str],
    returns: str,
    **fields: Any,
) -> CounterexampleExercise:
    """`objection(*arguments)` says why an input is not allowed, or gives "". `returns` is prose."""
    listed = "\n".join(f"- One {version.does}." for version in versions)
    prompt = (
        f"Now test other people's code. Here are {len(versions)} wrong versions of "
        f"`{original.id}`.\n\n{listed}\n\nWrite **one** input on which every one of them gives a "
        f"wrong result. Your function takes nothing, and returns {returns}"
    )
    return CounterexampleExercise(
        versions=versions,
        prompt=prompt,
        section=original.section,
        cases=lambda random: [Case()],
        rule=partial(_catches_all, original, versions, objection),
        mistakes=[],
        **fields,
    )


def _catches_all(
    original: CodingExercise,
    versions: Sequence[WrongVersion],
    objection: Callable[..., str],
    given: Any,
    case: Case,
) -> Ruling:
    arguments = tuple(given) if len(original.parameters) > 1 else (given,)
    if len(arguments) != len(original.parameters):
        return False
    if reason := objection(*arguments):
        return reason
    right = plain(original.solution(*arguments))
    for version in versions:
        wrong = mistaken(original, original.mistake(version.mistake))
        if _agrees(wrong, arguments, right, ordered=original.ordered):
            text = f"The version that {version.does} is still right on your input."
            return Mistake(f"does not show: {version.mistake}", f"{text} {version.needs}", {})
    return True


def _agrees(function: Function, arguments: tuple[Any, ...], right: Any, *, ordered: bool) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return same(right, plain(function(*arguments)), ordered=ordered)
    except Exception:
        return False
