"""The one file that a learner hands in.

It is a zip of `exercises/*.ipynb`, the answers to the lessons' questions, and a manifest that gives
the format, the edition and when each notebook was saved. It holds no score: the grader finds that.
"""

import io
import json
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from cflesson.classroom import workspace
from cflesson.classroom.files import name_as_text, write_atomically
from cflesson.classroom.marking.checkup import Checkup, check_workspace
from cflesson.classroom.progress_store import SavedAnswers
from cflesson.course.catalogue import edition
from cflesson.display import render
from cflesson.errors import CannotError

FORMAT = 1
MANIFEST = "cflesson-submission.json"
ANSWERS = "answers.json"
FILE_NAME = "cflesson-submission.zip"


@dataclass(frozen=True)
class Receipt:
    """What was handed in. `saved` is by file name; `strays` are notebooks that were left out."""

    file: Path
    folder: Path
    saved: dict[str, datetime]
    checkup: Checkup
    practised: int
    strays: list[str]

    def __str__(self) -> str:
        return render("receipt.txt", receipt=self).strip()


def submit(folder: Path, file: Path) -> Receipt:
    """Check the workspace `folder`, and pack it into `file`."""
    if file.exists() and not _is_submission(file):
        raise CannotError(f"{file} exists and is not an earlier submission. Choose another name.")
    paths = workspace.exercise_notebooks(folder)
    if not paths:
        raise CannotError(f"There are no notebooks in {folder / 'exercises'} to hand in.")
    saved = {path.name: datetime.fromtimestamp(path.stat().st_mtime, UTC) for path in paths}
    notebooks = {path.name: path.read_bytes() for path in paths}
    checkup, answers = _check(notebooks), SavedAnswers(folder)
    times = {_member(name): at.isoformat(timespec="seconds") for name, at in saved.items()}
    manifest = json.dumps({"format": FORMAT, "edition": edition(), "saved": times}, indent=1)
    members = {_member(name): content for name, content in notebooks.items()}
    contents = {MANIFEST: manifest.encode(), ANSWERS: answers.export(), **members}
    write_atomically(file, _zipped(contents))
    strays = [path.name for path in workspace.notebooks_in(folder)]
    return Receipt(file, folder, saved, checkup, len(answers.solved()), strays)


def _member(name: str) -> str:
    return f"exercises/{name_as_text(name)}"


def _check(notebooks: dict[str, bytes]) -> Checkup:
    """Judge a copy, so that the score is for these very bytes even if JupyterLab saves again."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as copy:
        for name, content in notebooks.items():
            write_atomically(Path(copy, "exercises", name), content)
        checkup = check_workspace(Path(copy))
    if checkup.problems:
        raise CannotError(
            f"{' '.join(checkup.problems)} Mend it, or move it out of exercises/, and submit again."
        )
    return checkup


def _zipped(contents: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _is_submission(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return MANIFEST in archive.namelist()
    except zipfile.BadZipFile:
        return False
