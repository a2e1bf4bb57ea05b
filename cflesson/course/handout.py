"""The data in a hand-out notebook: all that its checks need, and no solution or hidden case.

It is JSON, compressed and written in base 64. The course's own exercises go by name, as the package
has them. A private one goes as its public cases, with what its solution and mistakes give on them.
"""

import base64
import json
import warnings
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations
from typing import Any, NoReturn

from cflesson.checking.by_hand import HandExercise, PersonalExercise
from cflesson.checking.exercise import Case, CodingExercise, Exercise, Mistake, Ruling
from cflesson.checking.judge.case_set import PUBLIC_SEED, CaseSet, get_case_set
from cflesson.checking.judge.handout_exercise import (
    UNDECIDED,
    FormOnlyExercise,
    RecordedExercise,
    ResultTable,
    said_of_solution,
)
from cflesson.checking.judge.known_mistakes import known_mistakes
from cflesson.checking.portable_arguments import from_json, to_json
from cflesson.checking.protocol import Outcome
from cflesson.checking.values import decode, encode, plain, same, to_pandas
from cflesson.checking.written import WrittenExercise
from cflesson.course.assignment import Assignment
from cflesson.course.catalogue import Course
from cflesson.course.ties import AnyTies
from cflesson.errors import CommandError

FORMAT = 1
MAX_LENGTH = 350_000  # Of the text. It counts towards the most code that a notebook may hold.
_MAX_JSON_BYTES = 16 * 2**20

JSON = dict[str, Any]


def pack(assignment: Assignment) -> str:
    """The text that `unpack` reads."""
    entries = [_entry(one, one.id in assignment.private) for one in assignment.chosen]
    data = {
        "format": FORMAT,
        "title": assignment.title,
        "edge_case_credit": assignment.edge_case_credit,
        "exercises": entries,
    }
    content = json.dumps(data, separators=(",", ":")).encode()
    text = base64.encodebytes(zlib.compress(content, 9)).decode()
    if len(text) > MAX_LENGTH or len(content) > _MAX_JSON_BYTES:
        largest = max(entries, key=lambda entry: len(json.dumps(entry)))["id"]
        raise CommandError(
            f"The hand-out would hold over {MAX_LENGTH // 1000} kB of data, most of all for "
            f"`{largest}`. Give that fewer or smaller cases."
        )
    return text


def unpack(course: Course, name: str, text: str) -> Assignment:
    """The assignment as a student can check it. CommandError if it does not suit `course`."""
    with _reading(name, text) as data:
        return Assignment(
            package=course.package,
            edition=course.edition,
            name=name,
            title=data["title"],
            chosen=[_exercise(course, entry) for entry in data["exercises"]],
            private=frozenset(entry["id"] for entry in data["exercises"] if entry["private"]),
            edge_case_credit=data["edge_case_credit"],
        )


def fingerprints(name: str, text: str) -> dict[str, int]:
    """The `fingerprint` that each by-hand exercise had when it was handed out."""
    with _reading(name, text) as data:
        return {one["id"]: one["fingerprint"] for one in data["exercises"] if "fingerprint" in one}


@contextmanager
def _reading(name: str, text: str) -> Iterator[JSON]:
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(text), _MAX_JSON_BYTES)
        data = json.loads(content)
        if data["format"] > FORMAT:
            raise CommandError(f"{name} was made by a newer cflesson. Upgrade to use it.")
        yield data
    except (ValueError, TypeError, LookupError, RecursionError, zlib.error):
        raise CommandError(
            f"The cell that loads the checks of {name} has been changed. Get a new copy of the "
            "notebook, and copy your answers into it."
        ) from None


def _entry(exercise: Exercise, is_private: bool) -> JSON:
    entry: JSON = {"id": exercise.id, "points": exercise.points, "private": is_private}
    if is_private:
        entry |= {"title": exercise.title, "section": exercise.section, "hints": exercise.hints}
    if isinstance(exercise, PersonalExercise):
        entry |= {
            "letters": exercise.keys(0),
            "questions": list(map(exercise.question, range(exercise.versions or 0))),
            "fingerprint": exercise.fingerprint,
        }
    elif isinstance(exercise, CodingExercise) and is_private:
        entry |= _recording(get_case_set(exercise, PUBLIC_SEED))
    return entry


def _exercise(course: Course, entry: JSON) -> Exercise:
    name, points = entry["id"], entry["points"]
    if not entry["private"]:
        return replace(_installed(course, entry), points=points)
    common = {key: entry[key] for key in ("title", "section", "hints", "points")}
    if "letters" in entry:
        letters, questions = entry["letters"], entry["questions"]
        return FormOnlyExercise(
            name=name,
            generate=_no_generator,
            versions=len(questions),
            letters=letters,
            questions=questions,
            **common,
        )
    if "cases" in entry:
        return _recorded(entry, common)
    return WrittenExercise(name=name, prompt="", model_answer="", guide=(), **common)


def _installed(course: Course, entry: JSON) -> Exercise:
    """The course's own exercise, if it would ask the same numbers as the instructor's copy."""
    exercise = course.settable.get(entry["id"])
    if isinstance(exercise, HandExercise):
        exercise = FormOnlyExercise.of(exercise, letters=entry["letters"])
        exercise = exercise if exercise.fingerprint == entry["fingerprint"] else None
    if exercise is None:
        raise CommandError(
            f"Your copy of cflesson does not have `{entry['id']}` as your instructor set it. Ask "
            "them for the course's address, run `%pip install --upgrade ADDRESS` in a new cell, "
            "and restart the kernel."
        )
    return exercise


def _no_generator(_: object) -> NoReturn:
    raise LookupError(
        "A hand-out holds the questions of a private exercise, and not their answers."
    )


def _recording(public: CaseSet) -> JSON:
    exercise = public.exercise
    return {
        "head": exercise.stub(0).removesuffix("    ..."),
        "parameters": exercise.parameters,
        "ordered": exercise.ordered,
        "may_use": exercise.may_use,
        "seconds": exercise.seconds,
        "harmless": sorted(said_of_solution(exercise)),
        "mistakes": list(map(_words_of, exercise.mistakes)),
        "rule": exercise.rule and ("ties" if isinstance(exercise.rule, AnyTies) else "other"),
        "cases": [_case_recording(public, place) for place in range(len(public.cases))],
    }


def _case_recording(public: CaseSet, place: int) -> JSON:
    """`outcomes` are the distinct ones, and `of` says which each of `_combinations` has."""
    exercise, case, known = public.exercise, public.cases[place], known_mistakes(public)
    outcomes = [
        known.outcome(mistakes, place) if mistakes else Outcome(public.expected[place])
        for mistakes in _combinations(exercise.mistakes)
    ]
    keys = [json.dumps([outcome.raised, encode(outcome.value)]) for outcome in outcomes]
    distinct = dict(zip(keys, outcomes, strict=True))
    try:
        recording = {
            "arguments": to_json(case.args),
            "edges": case.edges,
            "outcomes": list(map(json.loads, distinct)),
            "of": list(map(list(distinct).index, keys)),
        }
    except TypeError as error:
        raise CommandError(
            f"`{exercise.id}`: {error}. Use numbers, text, dates, Python's lists, tuples, sets and "
            "dicts, and the arrays and tables of NumPy and pandas."
        ) from None
    if isinstance(exercise.rule, AnyTies):
        with warnings.catch_warnings(action="ignore"):
            recording["ranking"] = encode(exercise.rule.ranking(case))
    elif exercise.rule:
        rulings = (public.ruling(place, outcome) for outcome in distinct.values())
        recording["rulings"] = list(map(_ruling_as_json, rulings))
    return recording


def _ruling_as_json(ruling: Ruling) -> object:
    if isinstance(ruling, Mistake):
        return _words_of(ruling)
    return ruling if isinstance(ruling, str) else ruling is True


def _recorded(entry: JSON, common: Mapping[str, Any]) -> RecordedExercise:
    mistakes = [Mistake(**words, edit={}) for words in entry["mistakes"]]
    cases = [Case(*from_json(c["arguments"]), when=c["edges"], truth=c) for c in entry["cases"]]
    stored = {ResultTable.key(case.args): case.truth for case in cases}
    outcomes = {
        key: [Outcome(decode(value), raised) for raised, value in case["outcomes"]]
        for key, case in stored.items()
    }
    tables = {
        frozenset(mistake.name for mistake in made): ResultTable(
            {key: outcomes[key][case["of"][place]] for key, case in stored.items()}
        )
        for place, made in enumerate(_combinations(mistakes))
    }
    rules: JSON = {"ties": AnyTies(_recorded_ranking), "other": _recorded_ruling}
    return RecordedExercise(
        name=entry["id"],
        head=entry["head"],
        parameter_names=entry["parameters"],
        solution=tables[frozenset()],
        cases=lambda _: cases,
        mistakes=mistakes,
        mistake_results=tables,
        rule=rules.get(entry["rule"]),
        harmless=frozenset(entry["harmless"]),
        ordered=entry["ordered"],
        may_use=tuple(entry["may_use"]),
        seconds=entry["seconds"],
        prompt="",
        example="",
        **common,
    )


def _recorded_ranking(case: Case) -> Any:
    return to_pandas(decode(case.truth["ranking"]))


def _recorded_ruling(result: object, case: Case) -> Ruling:
    """What the rule said of this result, if it was asked. Its source could give the answer away."""
    for (raised, value), ruling in zip(case.truth["outcomes"], case.truth["rulings"], strict=True):
        if not raised and same(decode(value), plain(result), ordered=True):
            return Mistake(**ruling, edit={}) if isinstance(ruling, dict) else ruling
    return UNDECIDED


def _combinations(mistakes: Sequence[Mistake]) -> list[tuple[Mistake, ...]]:
    """No mistake, each one alone, and each pair."""
    return [made for count in range(3) for made in combinations(mistakes, count)]


def _words_of(mistake: Mistake) -> JSON:
    """All but its edit, which quotes the solution."""
    return {"name": mistake.name, "diagnosis": mistake.diagnosis, "tip": mistake.tip}
