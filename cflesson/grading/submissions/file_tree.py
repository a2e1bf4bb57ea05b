"""The files and folders of a class's download, listed alike from a folder and from a zip."""

import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from cflesson.files import name_as_text

_IGNORED = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
MAX_BYTES = 200 * 2**20
READ_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass
class Entry:
    """A file or folder. `members` are the paths to read for it, in the download's own spelling."""

    path: tuple[str, ...]
    is_file: bool
    members: list[str]
    list_children: Callable[[], list["Entry"]] = list

    @property
    def name(self) -> str:
        return self.path[-1]

    @cached_property
    def children(self) -> list["Entry"]:
        """What a folder or a zip holds. Damage is reported later, for that student alone."""
        try:
            return self.list_children()
        except READ_ERRORS:
            return []


def list_folder(folder: Path, within: tuple[str, ...] = ()) -> list[Entry]:
    entries = []
    for path in sorted(p for p in folder.joinpath(*within).iterdir() if not is_ignored(p.name)):
        steps = (*within, path.name)
        entry = Entry(tuple(map(normalise_name, steps)), not path.is_dir(), ["/".join(steps)])
        if not entry.is_file:
            entry.list_children = partial(list_folder, folder, steps)
        elif path.suffix.lower() == ".zip" and path.is_file():
            entry.list_children = partial(_list_file, path, entry.path)
        entries.append(entry)
    return entries


def list_zip(archive: ZipFile) -> list[Entry]:
    """`archive` must stay open for as long as the entries are looked into."""
    return _tree(_steps(archive.namelist(), ()), 0, archive)


def open_zip(path: Path) -> ZipFile:
    """Canvas and macOS write names in UTF-8 without setting the flag that says so."""
    try:
        return ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(path)


def parts(member: str) -> tuple[str, ...]:
    """The folders and file of a name in an archive, which Windows may join with backslashes."""
    return PurePosixPath(member.replace("\\", "/")).parts


def is_ignored(part: str) -> bool:
    """Hidden files, such as Jupyter's checkpoints, and what file managers leave about."""
    return part in _IGNORED or (part.startswith(".") and part != "..")


def normalise_name(name: str) -> str:
    """A file's name as text, with its accents composed: macOS stores them apart."""
    return unicodedata.normalize("NFC", name_as_text(name))


def _steps(names: Iterable[str], within: tuple[str, ...]) -> list[tuple[str, tuple[str, ...]]]:
    paths = {
        name: [normalise_name(p) for p in parts(name) if p not in ("/", "..")] for name in names
    }
    return [
        (name, (*within, *path))
        for name, path in sorted(paths.items())
        if not any(map(is_ignored, path))
    ]


def _tree(
    members: Sequence[tuple[str, tuple[str, ...]]], depth: int, archive: ZipFile | None
) -> list[Entry]:
    below = defaultdict(list)
    for name, path in members:
        if len(path) > depth:
            is_file = len(path) == depth + 1 and not name.endswith(("/", "\\"))
            below[path[: depth + 1], is_file].append((name, path))
    entries = []
    for (path, is_file), held in below.items():
        entry = Entry(path, is_file, [name for name, _ in held])
        if not is_file:
            entry.list_children = partial(_tree, held, depth + 1, archive)
        elif archive and entry.name.lower().endswith(".zip"):
            entry.list_children = partial(_list_member, archive, entry.members[0], path)
        entries.append(entry)
    return entries


def _list_file(file: Path, path: tuple[str, ...]) -> list[Entry]:
    if file.stat().st_size > MAX_BYTES:
        return []
    with open_zip(file) as inner:
        return _tree(_steps(inner.namelist(), path), len(path), None)


def _list_member(archive: ZipFile, member: str, path: tuple[str, ...]) -> list[Entry]:
    info = archive.getinfo(member)
    if info.file_size > MAX_BYTES or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return []
    with archive.open(info) as file, ZipFile(file) as inner:
        return _tree(_steps(inner.namelist(), path), len(path), None)
