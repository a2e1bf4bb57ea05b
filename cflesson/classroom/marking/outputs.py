"""The folder that `grade` writes. Nothing in it changes until the whole class has been marked."""

import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from itertools import chain, count
from pathlib import Path

from cflesson.classroom.files import write_atomically
from cflesson.classroom.marking.results import Result
from cflesson.course.catalogue import edition
from cflesson.errors import CannotError

FORMAT = 1
RECORD, GRADES, UPLOAD, REPORT = "results.json", "grades.csv", "upload.csv", "report.html"
_IGNORE = ".gitignore"
_LONGEST_NAME = 50


class Outputs:
    """`seed` is the one that an earlier run into `folder` used, or else a new one."""

    def __init__(self, folder: Path, students: Sequence[str]) -> None:
        self.folder, self.draft = folder, folder / f".draft-{secrets.token_hex(4)}"
        self.pages = _page_names(students)
        self.seed, self._earlier_pages = self._recall()

    @contextmanager
    def drafting(self) -> Iterator[dict[str, Path]]:
        """Where to write each student's page until it is published."""
        for left_by_a_kill in self.folder.glob(".draft-????????"):
            shutil.rmtree(left_by_a_kill, ignore_errors=True)
        # Marks and the seed must not be committed, but an instructor's own files may need to be.
        if is_new := not self.folder.exists():
            write_atomically(self.folder / _IGNORE, b"*\n")
        try:
            yield {student: self.draft / _path(page) for student, page in self.pages.items()}
        finally:
            shutil.rmtree(self.draft, ignore_errors=True)
            if is_new and list(self.folder.iterdir()) == [self.folder / _IGNORE]:
                shutil.rmtree(self.folder)  # A run that was refused leaves nothing behind.

    def publish(self, results: Sequence[Result], files: Mapping[str, bytes]) -> None:
        """Put the pages and `files` in place, each in one step, and the grade sheet last."""
        for sheet in (GRADES, UPLOAD):
            self._keep_earlier(self.folder / sheet, files.get(sheet))
        write_atomically(self.folder / RECORD, self._record(results))
        (self.folder / "feedback").mkdir(exist_ok=True)
        for path in (self.folder / "feedback").iterdir():
            if path.relative_to(self.folder) in self._earlier_pages:
                path.unlink()
        for page in map(_path, self.pages.values()):
            (self.draft / page).replace(self.folder / page)
        if UPLOAD not in files:
            (self.folder / UPLOAD).unlink(missing_ok=True)  # Its marks may no longer be right.
        for name in sorted(files, key=lambda name: name == GRADES):
            write_atomically(self.folder / name, files[name])

    def _keep_earlier(self, sheet: Path, new: bytes | None) -> None:
        """An instructor may have changed marks by hand."""
        if sheet.exists() and (old := sheet.read_bytes()) != new:
            saved = datetime.fromtimestamp(sheet.stat().st_mtime)
            name = f"{sheet.stem} {saved:%Y-%m-%d %H.%M.%S}.csv"
            write_atomically(self.folder / "earlier" / name, old)

    def _record(self, results: Sequence[Result]) -> bytes:
        students = [
            asdict(result) | {"total": result.total, "page": self.pages[result.student.label]}
            for result in results
        ]
        record = {"format": FORMAT, "seed": str(self.seed), "edition": edition()}
        return json.dumps(record | {"students": students}, indent=1).encode()

    def _recall(self) -> tuple[int, set[Path]]:
        """The seed, and the pages of students who are no longer in the class."""
        path = self.folder / RECORD
        if not path.exists():
            return secrets.randbits(128), set()
        try:
            record = json.loads(path.read_bytes())
            if record["format"] > FORMAT:
                raise CannotError(f"{path} was written by a newer cflesson. Upgrade to use it.")
            pages = {student["page"] for student in record["students"]}
            return int(record["seed"]), set(map(_path, pages - set(self.pages.values())))
        except (ValueError, TypeError, LookupError, AttributeError):
            raise CannotError(
                f"{path} is damaged, or is not from `cflesson grade`. Move it, or change --out."
            ) from None


def _path(page: str) -> Path:
    """Named in UTF-8 whatever the locale, as the report's links are, so that a rerun finds it."""
    return Path(os.fsdecode(page.encode()))


def _page_names(students: Sequence[str]) -> dict[str, str]:
    """A name for each that is safe on any system, and differs from the rest in more than case."""
    names: dict[str, str] = {}
    taken = {"con", "prn", "aux", "nul"}  # Windows keeps these for devices.
    for student in students:
        stem = re.sub(r"[^\w-]+", "_", student).strip("_-") or "student"
        if len(stem) > _LONGEST_NAME:  # What tells students apart may be at either end.
            stem = f"{stem[: _LONGEST_NAME // 2]}-{stem[-_LONGEST_NAME // 2 :]}"
        choices = chain([stem], (f"{stem}~{number}" for number in count(2)))
        name = next(choice for choice in choices if choice.casefold() not in taken)
        taken.add(name.casefold())
        names[student] = f"feedback/{name}.html"
    return names
