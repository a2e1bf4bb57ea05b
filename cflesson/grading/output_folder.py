"""The folder that `grade` writes. Nothing in it changes until every new file is on the disk.

New files are written in a draft folder. Renaming that folder commits them: they are then moved into
place, and a run that is cut off while they are moved is completed by the next.
"""

import json
import os
import re
import shutil
import signal
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from itertools import chain, count
from pathlib import Path

from cflesson.errors import CommandError
from cflesson.files import name_as_text, write_atomically
from cflesson.grading.submissions.collect import Student

RESULTS, GRADES, UPLOAD, REPORT = "results.json", "grades.csv", "upload.csv", "report.html"
ADJUSTMENTS, WRITTEN, FEEDBACK_ZIP = "adjustments.csv", "written.csv", "feedback.zip"
_IGNORE, _LOCK = ".gitignore", ".lock"
_DRAFT, _COMMITTED, _REMOVALS = ".draft", ".draft-done", ".remove"
_MAX_NAME_LENGTH = 50


class OutputFolder:
    """A marks folder that this run alone has open."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._draft = folder, folder / _DRAFT

    def page_names(
        self, students: Iterable[Student], earlier: Mapping[Student, str]
    ) -> dict[Student, str]:
        """A page keeps its name. A new name is safe on any system, and unique in any case."""
        names = {}
        taken = {"con", "prn", "aux", "nul"}  # Windows keeps these for devices.
        there = chain(map(Path, earlier.values()), self.folder.glob("feedback/*.html"))
        taken |= {name_as_text(page.stem).casefold() for page in there}
        # Two students of one download never share a page, even if they share an id.
        unclaimed = {student.key: page for student, page in earlier.items()}
        for student in students:
            names[student] = unclaimed.pop(student.key, "") or _new_page(student.label, taken)
        return names

    def read(self, name: str) -> bytes | None:
        """The content of the file `name`, if there is one."""
        path = self.folder / _path(name)
        return path.read_bytes() if path.is_file() else None

    def publish(
        self,
        files: Mapping[str, bytes],
        removed: Collection[str] = (),
        copied: Collection[str] = (),
    ) -> None:
        """Put those of `files` that have changed in place, and move `removed` to earlier/.

        A copy of each of `copied` goes there too, and of any sheet that is replaced, as an
        instructor may have typed in it.
        """
        files = {name: content for name, content in files.items() if content != self.read(name)}
        for name, content in files.items():
            write_atomically(self._draft / _path(name), content)
        for name in [*removed, *copied, *(n for n in (GRADES, UPLOAD, WRITTEN) if n in files)]:
            self._keep_earlier(self.folder / _path(name))
        for _, target in _moves(self._draft, self.folder):
            target.parent.mkdir(exist_ok=True)
            if target.exists():
                target.open("r+b").close()  # Windows refuses if Excel has it open: find out now.
        write_atomically(self._draft / _REMOVALS, json.dumps(list(removed)).encode())
        with _ignoring_signals():
            self._draft.rename(self.folder / _COMMITTED)
            _finish_commit(self.folder)

    def _keep_earlier(self, file: Path) -> None:
        if file.exists():
            saved = f"{file.stem} {datetime.fromtimestamp(file.stat().st_mtime):%Y-%m-%d %H.%M.%S}"
            names = (Path("earlier", name + file.suffix) for name in _numbered(saved))
            free = next(name for name in names if not (self.folder / name).exists())
            write_atomically(self._draft / free, file.read_bytes())


@contextmanager
def open_output_folder(folder: Path) -> Iterator[OutputFolder]:
    """CommandError if another run has `folder` open."""
    if folder.exists() and not folder.is_dir():
        raise CommandError(
            f"{folder} is a file. Give --out a folder, or a name that is not in use."
        )
    # Marks and the seed must not be committed, but an instructor's own files may need to be.
    if is_new := not folder.exists():
        write_atomically(folder / _IGNORE, b"*\n")
    with (folder / _LOCK).open("ab") as lock:
        _lock(lock.fileno(), folder)
        _finish_commit(folder)
        for left_by_a_kill in [folder / _DRAFT, *folder.glob(f"{_DRAFT}-????????")]:
            shutil.rmtree(left_by_a_kill, ignore_errors=True)
        try:
            yield OutputFolder(folder)
        finally:
            shutil.rmtree(folder / _DRAFT, ignore_errors=True)
            if is_new and {path.name for path in folder.iterdir()} == {_IGNORE, _LOCK}:
                lock.close()
                shutil.rmtree(folder)  # A run that was refused leaves nothing behind.


def _lock(descriptor: int, folder: Path) -> None:
    """The system lets go of it when this process ends, however it ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise CommandError(
            f"Another `cflesson grade` is writing to {folder}. Run this again when it has finished."
        ) from None


@contextmanager
def _ignoring_signals() -> Iterator[None]:
    """Ctrl-C, `kill` and a closed terminal come too late: the run is about to end by itself."""
    stops = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]
    handlers = {stop: signal.signal(stop, signal.SIG_IGN) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)


def _finish_commit(folder: Path) -> None:
    committed = folder / _COMMITTED
    if (committed / _REMOVALS).exists():
        removals = json.loads((committed / _REMOVALS).read_bytes())
        for file, target in _moves(committed, folder):
            file.replace(target)
        for name in removals:
            (folder / _path(name)).unlink(missing_ok=True)
    shutil.rmtree(committed, ignore_errors=True)


def _moves(draft: Path, folder: Path) -> list[tuple[Path, Path]]:
    """Each new file and its place: copies and pages first, and then the sheets close together."""
    files = [file for file in draft.rglob("*") if file.is_file() and file.name != _REMOVALS]
    files.sort(key=lambda file: (file.parent == draft, file))
    return [(file, folder / file.relative_to(draft)) for file in files]


def _path(name: str) -> Path:
    """Named in UTF-8 whatever the locale, as the report's links are, so that a rerun finds it."""
    return Path(os.fsdecode(name.encode()))


def _new_page(label: str, taken: set[str]) -> str:
    stem = re.sub(r"[^\w-]+", "_", label).strip("_-") or "student"
    if len(stem) > _MAX_NAME_LENGTH:  # What tells students apart may be at either end.
        stem = f"{stem[: _MAX_NAME_LENGTH // 2]}-{stem[-_MAX_NAME_LENGTH // 2 :]}"
    name = next(choice for choice in _numbered(stem) if choice.casefold() not in taken)
    taken.add(name.casefold())
    return f"feedback/{name}.html"


def _numbered(stem: str) -> Iterator[str]:
    return chain([stem], (f"{stem}~{number}" for number in count(2)))
