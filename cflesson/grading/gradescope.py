"""The Gradescope autograder: packing its zip, and what it runs there."""

import importlib.metadata
import io
import json
import os
import re
import secrets
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import cflesson
from cflesson.checking.by_hand import PersonalExercise
from cflesson.checking.exercise import Exercise
from cflesson.checking.judge.judge import NO_ID
from cflesson.checking.verdict import Verdict
from cflesson.checking.written import WrittenExercise
from cflesson.course.assignment import Assignment, read_assignment
from cflesson.course.catalogue import Course, installed_course
from cflesson.display import render
from cflesson.execution.backends.base import Launch
from cflesson.execution.backends.process import Unconfined
from cflesson.execution.backends.sandbox import NoSandboxError, Sandbox
from cflesson.files import write_atomically
from cflesson.grading.mark_submission import MISSING_ID, mark_submission
from cflesson.grading.results import Result, total_points
from cflesson.grading.student_ids import is_one_of
from cflesson.grading.submissions.collect import Student, Submission
from cflesson.grading.submissions.file_tree import is_ignored
from cflesson.workspace.mark_notebooks import Marker

SETTINGS = "settings.json"
_ASSIGNMENT = "assignment"
_USER_KEYS = ("sid", "email", "name")
_TEXT: dict[str, object] = {"output_format": "text"}
_PACKAGE = Path(cflesson.__file__).parent
_SCRIPTS = ("setup.sh", "run_autograder")
_FILE, _EXECUTABLE = 0o100644, 0o100755


def autograder_zip(course: Course, only: Collection[str], seconds: float | None) -> bytes:
    """The autograder. It holds the solutions and a new seed, so it is not for students."""
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    settings = {"seed": secrets.randbits(128), "only": list(only), "seconds": seconds}
    files = {
        **{
            name: render(f"marking/{name}.txt", python=python).encode() + b"\n" for name in _SCRIPTS
        },
        SETTINGS: json.dumps(settings).encode(),
        "requirements.txt": "".join(_requirements()).encode(),
        **dict(_package()),
        **dict(_assignment_files(course) if isinstance(course, Assignment) else []),
    }
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, or the permissions of a zip made on Windows are lost.
            entry.external_attr = (_EXECUTABLE if name in _SCRIPTS else _FILE) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return packed.getvalue()


def _requirements() -> Iterator[str]:
    """The versions installed here, so that the same work gets the same marks there."""
    for requirement in importlib.metadata.requires("cflesson") or []:
        name = re.split(r"[^\w.-]", requirement)[0]
        if "extra" not in requirement and name != "jupyterlab":
            yield f"{name}=={importlib.metadata.version(name)}\n"


def _package() -> Iterator[tuple[str, bytes]]:
    for path in sorted(_PACKAGE.rglob("*")):
        name = path.relative_to(_PACKAGE.parent)
        if path.is_file() and {"__pycache__", "material"}.isdisjoint(name.parts):
            yield name.as_posix(), path.read_bytes()


def _assignment_files(assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    """Its settings, written again so that its private exercises lie beside them, and those."""
    settings: dict[str, object] = {
        "title": assignment.title,
        "edge_case_credit": assignment.edge_case_credit,
        "late_penalty": assignment.late_penalty,
    }
    if assignment.private and (folder := assignment.exercises_from):
        settings["exercises_from"] = "private"
        # A folder that holds the assignment's file may hold all else too, such as marks.
        is_shared = bool(assignment.path and assignment.path.resolve().is_relative_to(folder))
        for path in sorted(folder.glob("*.py") if is_shared else folder.rglob("*")):
            name = path.relative_to(folder)
            if path.is_file() and not any(map(is_ignored, name.parts)):
                yield f"{_ASSIGNMENT}/private/{name.as_posix()}", path.read_bytes()
    lines = [*_toml_lines(settings), "[points]", *_toml_lines(assignment.points)]
    yield f"{_ASSIGNMENT}/{assignment.name}.toml", "\n".join(lines).encode()


def _toml_lines(table: Mapping[str, object]) -> Iterator[str]:
    """TOML writes a string or a number as JSON does."""
    for item in table.items():
        yield " = ".join(json.dumps(part, ensure_ascii=False) for part in item)


def run_autograder(root: Path) -> None:
    """On Gradescope: mark the submission under `root`, and write its results there."""
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    course, metadata = installed_course(), {}
    for path in (root / "source" / _ASSIGNMENT).glob("*.toml"):
        course = read_assignment(course, path)
    if (described := root / "submission_metadata.json").exists():
        metadata = json.loads(described.read_bytes())
    ids = [
        str(user[key]) for user in metadata.get("users", []) for key in _USER_KEYS if user.get(key)
    ]
    ids += [one.partition("@")[0] for one in ids if "@" in one]
    submission = Submission(
        Student(""), root, ["submission"], prefixes={"submission/"}, known_ids=ids
    )
    with _launcher(course.source_paths) as launch:
        result = mark_submission(submission, Marker(course, launch, reveal=False, **settings))
    if isinstance(course, Assignment) and _is_late(metadata):
        result = result.as_late(course.late_penalty)
    results = _results(course, result, ids)
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=1).encode())


def _is_late(metadata: Mapping[str, Any]) -> bool:
    """Was it handed in after the due date, and after that of each member who has an extension?"""
    dues = [
        (one.get("assignment") or {}).get("due_date")
        for one in [metadata, *metadata.get("users", [])]
    ]
    latest = max(map(datetime.fromisoformat, filter(None, dues)), default=None)
    return latest is not None and datetime.fromisoformat(metadata["created_at"]) > latest


@contextmanager
def _launcher(hidden: Sequence[Path]) -> Iterator[Launch]:
    """A sandbox. If the container allows none, we are root there, and can step down instead."""
    with Sandbox() as sandbox:
        try:
            launch = sandbox.launcher(hidden)
        except NoSandboxError:
            if os.geteuid() != 0:
                raise
            launch = Unconfined(as_nobody=True).launcher()
        yield launch


def _results(course: Course, result: Result, ids: Sequence[str]) -> dict[str, object]:
    """Gradescope's results.json. Written answers are left to its manual grading."""
    # This flag would tell a student that their by-hand answers are right.
    notices = [sentence for name, sentence in result.flags.items() if name != MISSING_ID]
    if result.is_incomplete:
        notices.insert(0, "This score is incomplete: a person will mark your written answers.")
    elif result.total is None:
        notices.insert(0, "Some or all of your work could not be marked. Fix it and resubmit.")
    if MISSING_ID in result.flags:
        notices.append(NO_ID)
    if not isinstance(course, Assignment):
        notices.append(f"Practice questions solved: {result.practice}.")
    tests = [
        _test(f"{lesson.number} {exercise.id}".strip(), exercise, mark.verdict)
        for lesson in course.lessons
        for exercise in lesson.exercises
        if (mark := result.marks.get(exercise.id)) and mark.verdict
    ]
    if foreign := sorted(one for one in result.student_ids if not is_one_of(one, ids)):
        sentence = f"The id {' and '.join(foreign)} is none of the submitter's: {', '.join(ids)}."
        tests.append(_TEXT | {"name": "Check the id", "output": sentence, "visibility": "hidden"})
    return _TEXT | {
        "score": total_points([result.earned, -result.penalty]),
        "output": "\n".join(notices),
        "tests": tests,
    }


def _test(name: str, exercise: Exercise, verdict: Verdict) -> dict[str, object]:
    """A by-hand answer for credit is judged out of sight, or it could be found by resubmitting."""
    visibility = "after_published" if isinstance(exercise, PersonalExercise) else "visible"
    output = f"{verdict!r}\n\n{verdict.text}".strip()
    test = _TEXT | {"name": name, "output": output, "visibility": visibility}
    if isinstance(exercise, WrittenExercise):
        return test
    status = "passed" if verdict.status == "correct" else "failed"
    return test | {"score": verdict.points, "max_score": verdict.max_points, "status": status}
