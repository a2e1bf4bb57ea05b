"""Read one student's notebooks, and the files beside them. Nothing is extracted to disk."""

import io
import json
import posixpath
import re
import stat
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from cflesson.course.catalogue import Course
from cflesson.errors import CommandError
from cflesson.execution.notebook_file import Notebook, read_notebook
from cflesson.grading.submissions.collect import Submission
from cflesson.grading.submissions.file_tree import (
    MAX_BYTES,
    READ_ERRORS,
    is_ignored,
    open_zip,
    parts,
)
from cflesson.workspace import saved_answers, work_files
from cflesson.workspace.submit import ANSWERS, FORMAT, MANIFEST

MAX_FILES = 5000
MAX_NOTEBOOKS = work_files.MAX_NOTEBOOKS
MAX_NESTING = 2
_NOTEBOOK = (".ipynb", ".ipynb.json", ".ipynb.txt")  # Browsers add an ending of their own.
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".tar.gz", ".tgz")
_EXPORTS = (".py", ".pdf", ".html")
_ZIP_ENTRY = b"PK\x01\x02"


class RefusedError(Exception):
    """A submission is past a limit, or points outside itself. None of it is marked."""


@dataclass
class Work:
    """What a submission holds: notebooks, solved widget questions, and what could not be read."""

    notebooks: list[Notebook] = field(default_factory=list)
    practised: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)


def unpack(submission: Submission, course: Course) -> Work:
    unpacker = _Unpacker(submission.original_names)
    if submission.source.is_dir():
        for member in submission.members:
            unpacker.take_path((submission.source / member).resolve(), member)
    else:
        archive = _class_zip(submission.source, submission.source.stat().st_mtime_ns)
        unpacker.take_entries(archive, map(archive.getinfo, submission.members), "", 0)
    work = unpacker.work
    notebooks = work_files.without_solutions(unpacker.found, unpacker.contents)
    top = _shared_zip(notebooks)
    notebooks = {
        name.removeprefix(top): replace(notebook, name=name.removeprefix(top))
        for name, notebook in notebooks.items()
    }
    beside = {name.removeprefix(top): file for name, file in unpacker.beside.items()}
    work.notebooks = work_files.with_files(
        notebooks, work_files.choose_files(notebooks.values(), beside)[0]
    )
    work.problems += _exports_alone(unpacker.exports, work.notebooks, course)
    return work


def _shared_zip(names: Collection[str]) -> str:
    """The zip that holds all of `names`, as the start of their paths: it is the top of the work."""
    shared = re.match(r"(?i).*\.zip/", posixpath.commonprefix(list(names)))
    return shared[0] if shared else ""


def _exports_alone(exports: list[str], notebooks: list[Notebook], course: Course) -> list[str]:
    """A lesson that was handed in only as a script or a printout is not one that was left out."""
    return [
        f"{export} cannot be marked without the notebook that it came from."
        for lesson in course.lessons
        if not any(one.lesson == lesson.name or lesson.name in one.name for one in notebooks)
        for export in exports
        if lesson.name in parts(export)[-1]
    ]


@lru_cache(maxsize=1)
def _class_zip(path: Path, modified: int) -> ZipFile:
    """Kept open: reading its whole index for each student would take the square of the class."""
    return open_zip(path)


class _Unpacker:
    """`found`, `contents` and `beside` are by path in the work, where a zip counts as a folder."""

    def __init__(self, original_names: Callable[[str], list[str]]) -> None:
        self.original_names, self.work = original_names, Work()
        self.found: dict[str, Notebook] = {}
        self.contents: dict[str, bytes] = {}
        self.beside: dict[str, work_files.File] = {}
        self.exports: list[str] = []
        self.bytes = self.files = self.notebooks = 0

    def take_path(self, path: Path, name: str) -> None:
        self._count(files=1)
        try:
            status = path.lstat()
            if stat.S_ISLNK(status.st_mode):
                raise RefusedError(f"{name} is a link, and could lead outside the submission.")
            if stat.S_ISDIR(status.st_mode):
                for child in sorted(p for p in path.iterdir() if not _is_skipped(p.name)):
                    self.take_path(child, f"{name}/{child.name}")
            elif stat.S_ISREG(status.st_mode):
                self._take(name, status.st_size, lambda: path.open("rb"), 0)
        except OSError as error:
            self.work.problems.append(f"{name} cannot be opened: {error.strerror}.")

    def take_entries(
        self, archive: ZipFile, entries: Iterable[ZipInfo], within: str, nesting: int
    ) -> None:
        for entry in entries:
            self._count(files=1)
            path, name = parts(entry.filename), within + entry.filename
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            if ".." in path or re.match(r"[/\\]|[A-Za-z]:[/\\]", entry.filename):
                raise RefusedError(f"{name} leads outside the submission's folder.")
            if not (is_link or entry.is_dir() or any(map(_is_skipped, path))):
                self._take(name, entry.file_size, partial(_open, archive, entry), nesting)

    def _take(self, name: str, size: int, opener: Callable[[], IO[bytes]], nesting: int) -> None:
        self._count(size=size)
        name, *aliases = self.original_names(name)
        self.beside[name] = file = work_files.File(size, partial(_contents, opener, size))
        for alias in [] if nesting else aliases:  # A platform renames nothing inside a zip.
            self.beside.setdefault(alias, file)
        if name.lower().endswith(_OTHER_ARCHIVES):
            self.work.problems.append(f"{name} cannot be opened, as it is not a zip.")
        if name.lower().endswith(_EXPORTS):
            self.exports.append(name)
        if not name.lower().endswith((*_NOTEBOOK, ".zip", ANSWERS, MANIFEST)):
            return
        try:
            with opener() as opened:
                self._read(name, opened.read(size + 1), nesting)
        except CommandError as error:
            self.work.problems.append(str(error))
        except READ_ERRORS:
            self.work.problems.append(f"{name} is damaged, encrypted or unusually compressed.")

    def _read(self, name: str, content: bytes, nesting: int) -> None:
        if name.lower().endswith(".zip"):
            self._read_zip(name, content, nesting + 1)
        elif name.lower().endswith(_NOTEBOOK):
            self._count(notebooks=1)
            while name in self.found:  # A platform may hold two uploads of one name.
                name = "{} (again){}".format(*posixpath.splitext(name))
            self.found[name], self.contents[name] = read_notebook(name, content), content
        elif name.endswith(ANSWERS):
            with suppress(ValueError, RecursionError, CommandError):  # Practice carries no points.
                saved = saved_answers.decode(content)
                self.work.practised |= {question for question in saved if saved[question].solved}
        elif name.endswith(MANIFEST):
            match json.loads(content):
                case {"format": int(version)} if version > FORMAT:
                    raise RefusedError("It was packed by a newer cflesson. Upgrade to mark it.")

    def _read_zip(self, name: str, content: bytes, nesting: int) -> None:
        if nesting > MAX_NESTING:
            raise RefusedError(f"It has zips inside zips, over {MAX_NESTING} deep.")
        if content.count(_ZIP_ENTRY) > MAX_FILES:  # Merely opening such a zip would be slow.
            self._count(files=MAX_FILES)
        archive = ZipFile(io.BytesIO(content))  # Left open: its other files are read later.
        self.take_entries(archive, archive.infolist(), f"{name}/", nesting)

    def _count(self, *, size: int = 0, files: int = 0, notebooks: int = 0) -> None:
        self.bytes += size
        self.files += files
        self.notebooks += notebooks
        if self.bytes > MAX_BYTES:
            raise RefusedError(f"It unpacks to over {MAX_BYTES >> 20} MB.")
        if self.files > MAX_FILES:
            raise RefusedError(f"It holds over {MAX_FILES:,} files.")
        if self.notebooks > MAX_NOTEBOOKS:
            raise RefusedError(f"It holds over {MAX_NOTEBOOKS} notebooks.")


def _is_skipped(part: str) -> bool:
    return is_ignored(part) or work_files.is_installed(part)


def _contents(opener: Callable[[], IO[bytes]], size: int) -> bytes | None:
    with suppress(*READ_ERRORS), opener() as file:
        return file.read(size)
    return None


def _open(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile  # Python cannot bound what the other methods unpack to.
    return archive.open(entry)
