"""The one file that a learner hands in.

It is a zip of their notebooks and the files that their answers need, each at its path in the
workspace; the answers to the lessons' questions; and a manifest that gives the format, the edition
and when each notebook was saved. It holds no score: the grader finds that.
"""

import io
import json
import re
import zipfile
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from cflesson.checking.verdict import Status
from cflesson.course.catalogue import Course
from cflesson.display import render
from cflesson.errors import CommandError
from cflesson.execution import notebook_file
from cflesson.files import write_atomically
from cflesson.workspace.check import CheckReport, course_of
from cflesson.workspace.checked_answers import CheckedAnswer
from cflesson.workspace.latest_work import read_latest_work
from cflesson.workspace.mark_notebooks import Marker
from cflesson.workspace.saved_answers import SavedAnswers
from cflesson.workspace.update import material
from cflesson.workspace.work_files import (
    MAX_NOTEBOOKS,
    SavedWork,
    is_exercise_notebook,
    read_alone,
    read_limited,
    with_files,
)

FORMAT = 2
MANIFEST = "cflesson-submission.json"
ANSWERS = "answers.json"
FILE_NAME = "cflesson-submission.zip"


@dataclass(frozen=True)
class Receipt:
    """The packed `zip`, and what is in it: notebooks by when they were `saved`, and other `files`.

    `unsaved` are the answers that were taken from their last check. `assignment` names the one
    that was packed, if it was not the course.
    """

    zip: bytes
    folder: Path
    saved: dict[str, datetime]
    files: list[str]
    left_out: list[str]
    checkup: CheckReport
    practised: int
    unsaved: Sequence[CheckedAnswer]
    assignment: str = ""

    @property
    def contents(self) -> str:
        """The files and the marks, as text."""
        return render("receipt.txt", receipt=self).strip()

    @property
    def warnings(self) -> list[str]:
        lessons = self.checkup.lessons
        notices = [notice for marks in lessons for notice in marks.notices.values()]
        is_blank = not any(marks.attempted for marks in lessons)
        blank = ["There are no answers at all in these notebooks."] * is_blank
        return [*notices, *self.checkup.remarks, *blank]


def submit(course: Course, work: Path, file: Path) -> Receipt:
    """Check a workspace or an assignment's notebook, and pack it into `file`."""
    if file.exists() and not _is_submission(file):
        raise CommandError(f"{file} exists and is not an earlier submission. Choose another name.")
    receipt = pack(course, work) if work.is_dir() else pack_assignment(course, work)
    write_atomically(file, receipt.zip)
    return receipt


def keep_copy(file: Path, receipt: Receipt) -> None:
    """Keep the zip at `file` too, where that is possible without replacing anything else."""
    with suppress(OSError):
        if not file.exists() or _is_submission(file):
            write_atomically(file, receipt.zip)


def pack(course: Course, folder: Path) -> Receipt:
    """Check the workspace `folder`, and zip it in memory.

    The files are read once, so the score is for the bytes that are packed.
    """
    work, unsaved = read_latest_work(course, folder)
    _require_packable(work, folder)
    return _pack(course, folder, work, unsaved)


def pack_assignment(course: Course, path: Path, content: bytes | None = None) -> Receipt:
    """`pack`, for the hand-out at `path` alone. `content` stands in for what is saved there."""
    work = read_alone(path, content or read_limited(path))
    (notebook,) = work.notebooks.values()
    if not notebook.assignment:
        raise CommandError(f"{path} is not an assignment. Hand in its whole workspace.")
    receipt = _pack(course_of(notebook, course), path.parent.resolve(), work, ())
    return replace(receipt, left_out=[], assignment=notebook.assignment)


def _pack(
    course: Course, folder: Path, work: SavedWork, unsaved: Sequence[CheckedAnswer]
) -> Receipt:
    answers = SavedAnswers(folder)
    saved = {
        name: datetime.fromtimestamp(work.paths[name].stat().st_mtime, UTC)
        for name in sorted(work.notebooks)
    }
    earlier = {name for name, path in work.paths.items() if _is_submission(path)}
    files, checkup = _needed_files(course, work, work.files.keys() - earlier - {MANIFEST, ANSWERS})
    members = files | {name: _packed(name, work.contents[name]) for name in saved}
    manifest = {
        # A grader that knows only format 1 would pass over anything else, and give a wrong mark.
        "format": 1 if all(map(is_exercise_notebook, members)) else FORMAT,
        "edition": course.edition,
        "saved": {name: at.isoformat(timespec="seconds") for name, at in saved.items()},
    }
    contents = {MANIFEST: json.dumps(manifest, indent=1).encode(), ANSWERS: answers.export()}
    unpacked = [name for name in work.paths if name not in members and name not in earlier]
    left_out = [name for name in unpacked if not _is_lesson(name)]
    packed, practised = _zipped(contents | members), len(answers.solved())
    return Receipt(packed, folder, saved, sorted(files), left_out, checkup, practised, unsaved)


def _require_packable(work: SavedWork, folder: Path) -> None:
    if work.problems:
        raise CommandError(
            f"{' '.join(work.problems)} Repair it, or move it out of exercises/, and try again."
        )
    if not work.notebooks:
        raise CommandError(f"There are no notebooks in {folder / 'exercises'} to hand in.")
    if len(work.notebooks) > MAX_NOTEBOOKS:
        raise CommandError(
            f"{len(work.notebooks)} notebooks hold exercises, and at most {MAX_NOTEBOOKS} can be "
            "handed in. Move old copies out of the workspace, and submit again."
        )


def _needed_files(
    course: Course, work: SavedWork, names: Collection[str]
) -> tuple[dict[str, bytes], CheckReport]:
    """The files among `names` to hand in, and the marks that the work gets with just those.

    Modules that the code imports are handed in. Any other file may be private, so it is handed in
    only if the verdict on an answer is different without it.
    """
    seed = Marker(course).seed

    def check(chosen: list[str], only: Collection[str] | None = None) -> CheckReport:
        notebooks = with_files(work.notebooks, {name: work.files[name] for name in chosen})
        marked = Marker(course, seed=seed, only=only).mark_work(notebooks)
        return CheckReport(marked, remarks=work.remarks)

    chosen = _imported(work, names)
    checkup, others = check(chosen), sorted(set(names) - set(chosen))
    unsolved = {name: status for name, status in checkup.statuses.items() if status != "correct"}
    if others and unsolved:
        with_all = check(chosen + others, unsolved).statuses
        wanted: dict[str, Status] = dict(with_all.items() - unsolved.items())
        if wanted:
            chosen += _fewest(others, chosen, lambda some: check(some, wanted).statuses == wanted)
            checkup = check(chosen)
    return {name: work.files[name] for name in chosen}, checkup


def _imported(work: SavedWork, names: Collection[str]) -> list[str]:
    """The modules that the notebooks import or run, and those that these import in turn."""
    modules = {
        name: path.parent.name if path.stem == "__init__" else path.stem
        for name in sorted(names)
        if (path := PurePosixPath(name)).suffix == ".py"
    }
    found: list[str] = []
    code = [cell for notebook in work.notebooks.values() for cell in notebook.cells.values()]
    while code:
        lines = re.findall(r"(?m)^[ \t]*(?:from|import|%run)\b[^#\n]*", code.pop())
        words = set(re.findall(r"\w+", " ".join(lines)))
        more = [name for name, module in modules.items() if module in words and name not in found]
        found += more
        code += [work.files[name].decode(errors="replace") for name in more]
    return found


def _fewest(
    candidates: list[str], given: list[str], is_enough: Callable[[list[str]], bool]
) -> list[str]:
    """A part of `candidates` that is enough beside `given`, with none to spare, by bisection."""
    if is_enough(given):
        return []
    if len(candidates) == 1:
        return candidates
    first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
    from_second = _fewest(second, given + first, is_enough)
    return _fewest(first, given + from_second, is_enough) + from_second


def _packed(name: str, content: bytes) -> bytes:
    """A notebook from outside `exercises/` loses its outputs, which may show private ratings."""
    if name.startswith("exercises/"):
        return content
    notebook = json.loads(content.decode(json.detect_encoding(content), errors="replace"))
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
    notebook_file.drop_live_widgets({"metadata": {}} | notebook)
    return notebook_file.to_bytes(notebook)


def _is_lesson(name: str) -> bool:
    return name.startswith("notebooks/") and (material() / name).is_file()


def _zipped(contents: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _is_submission(file: Path) -> bool:
    if file.suffix.lower() != ".zip":
        return False
    try:
        with zipfile.ZipFile(file) as archive:
            return MANIFEST in archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return False
