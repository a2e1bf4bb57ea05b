"""What runs on Gradescope: mark one submission, and write the results in its format."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from cflesson.classroom.files import write_atomically
from cflesson.classroom.marking.assignment import total_points
from cflesson.classroom.marking.collecting import Student, Submission
from cflesson.classroom.marking.gradescope import SETTINGS
from cflesson.classroom.marking.marker import LessonMarks, Marker
from cflesson.classroom.marking.results import Result, mark_submission
from cflesson.classroom.running.channel import Launch
from cflesson.classroom.running.launching import unconfined
from cflesson.classroom.running.sandbox import NoSandboxError, Sandbox


def main(root: Path) -> None:
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    submission = Submission(Student(""), root, ["submission"], prefixes={"submission/"})
    with _launcher() as launch:
        marker = Marker(launch, reveal=False, **settings)
        results = _results(*mark_submission(submission, marker))
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=1).encode())


@contextmanager
def _launcher() -> Iterator[Launch]:
    """A container seldom allows a sandbox inside it, but there we are root, and can step down."""
    try:
        sandbox = Sandbox()
    except NoSandboxError:
        if os.geteuid() != 0:
            raise
        yield partial(unconfined, as_nobody=True)
    else:
        with sandbox:
            yield sandbox.launch


def _results(result: Result, marked: Sequence[LessonMarks]) -> dict[str, object]:
    notices = list(result.flags.values())
    if result.total is None:
        notices.insert(0, "Some or all of your work could not be marked. Mend it and resubmit.")
    tests = [
        {
            "name": f"{lesson.lesson[:2]} {verdict.id}",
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
