"""Pack this copy of the course as a Gradescope autograder."""

import importlib.metadata
import io
import json
import os
import re
import secrets
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import cflesson
from cflesson.course.catalogue import installed_course
from cflesson.display import render
from cflesson.execution.backends.base import Launch
from cflesson.execution.backends.process import Unconfined
from cflesson.execution.backends.sandbox import NoSandboxError, Sandbox
from cflesson.files import write_atomically
from cflesson.grading.results import Result, mark_submission, total_points
from cflesson.grading.submissions.collect import Student, Submission
from cflesson.workspace.marker import LessonMarks, Marker

SETTINGS = "settings.json"
_PACKAGE = Path(cflesson.__file__).parent
_SCRIPTS = ("setup.sh", "run_autograder")
_FILE, _EXECUTABLE = 0o100644, 0o100755


def autograder_zip(only: Collection[str], seconds: float | None) -> bytes:
    """It holds the solutions and a new seed, so it is not for students."""
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    settings = {"seed": secrets.randbits(128), "only": list(only), "seconds": seconds}
    files = {
        **{
            name: render(f"marking/{name}.txt", python=python).encode() + b"\n" for name in _SCRIPTS
        },
        SETTINGS: json.dumps(settings).encode(),
        "requirements.txt": "".join(_requirements()).encode(),
        **dict(_package()),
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


def main(root: Path) -> None:
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    submission = Submission(Student(""), root, ["submission"], prefixes={"submission/"})
    course = installed_course()
    with _launcher(course.source_paths) as launch:
        marker = Marker(course, launch, reveal=False, **settings)
        results = _results(*mark_submission(submission, marker))
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=1).encode())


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


def _results(result: Result, marked: Sequence[LessonMarks]) -> dict[str, object]:
    notices = list(result.flags.values())
    if result.total is None:
        notices.insert(0, "Some or all of your work could not be marked. Mend it and resubmit.")
    tests = [
        {
            "name": f"{lesson.lesson.number} {verdict.id}".strip(),
            "score": verdict.points,
            "max_score": verdict.max_points,
            "status": "passed" if verdict.status == "correct" else "failed",
            "output": repr(verdict),
            "output_format": "text",
            "visibility": "visible",
        }
        for lesson in marked
        for verdict in lesson.verdicts
    ]
    return {
        "score": total_points(lesson.points for lesson in marked),
        "output": "\n".join([*notices, f"Practice questions solved: {result.practice}."]),
        "output_format": "text",
        "tests": tests,
    }
