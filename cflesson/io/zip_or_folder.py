"""Find the ratings file, and the files that go with it, in a zip, a folder or an upload."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import IO

from cflesson.io.options import PathLike

MAX_BYTES = 1_000_000_000
# MovieLens's names for its ratings, and for the titles that go with each.
TITLES_FILES = {"ratings.csv": "movies.csv", "ratings.dat": "movies.dat", "u.data": "u.item"}
LINKS_FILE, WATCHED_FILE = "links.csv", "watched.csv"
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_OTHER_FORMATS = (".xls", ".ods", ".numbers", ".json", ".parquet", ".pdf", ".gz")


@dataclass(frozen=True)
class UploadedFile:
    """A file that is held in memory only. It is accepted wherever a path is."""

    name: str
    content: bytes

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Source:
    """The file called `name` that holds the ratings, and the files beside it.

    `sizes` has the size of each by name, and `on_disk` the files that they are read from.
    """

    name: str
    sizes: Mapping[str, int]
    opener: Callable[[str], AbstractContextManager[IO[bytes]]]
    on_disk: tuple[Path, ...] = ()

    @property
    def titles_name(self) -> str | None:
        """The name of MovieLens's list of titles, if it is there."""
        return name if (name := TITLES_FILES.get(self.name)) in self.sizes else None

    def open(self, name: str) -> AbstractContextManager[IO[bytes]]:
        check_size(self.sizes[name], MAX_BYTES)
        return self.opener(name)

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read()

    def fingerprint(self) -> str:
        """A hash of the contents on disk, wherever they are and whenever they were written."""
        digests = []
        for path in self.on_disk:
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest())
        return " ".join(digests)


def find_source(path: PathLike | UploadedFile) -> Source:
    """The ratings at `path`: the file itself, or the one that a zip or a folder holds."""
    if isinstance(path, UploadedFile):
        if _is_zip(path.name):
            return _in_zip(io.BytesIO(path.content))
        return Source(path.name, {path.name: len(path.content)}, lambda _: io.BytesIO(path.content))
    file = Path(path).expanduser()
    if not file.exists():
        alike = get_close_matches(file.name, [other.name for other in file.parent.glob("*")], 1)
        hint = "".join(f". That folder has {name}" for name in alike)
        raise FileNotFoundError(f"There is no file at {file.absolute()}{hint}")
    if file.is_dir():
        file /= _choose([child.name for child in file.iterdir()])
    elif _is_zip(file.name):
        return _in_zip(file)
    found = [path for name in _names_beside(file.name) if (path := file.with_name(name)).exists()]
    sizes = {path.name: path.stat().st_size for path in found}
    return Source(file.name, sizes, lambda name: file.with_name(name).open("rb"), tuple(found))


def check_size(size: int, most: int) -> None:
    if size > most:
        raise ValueError(
            f"It holds {size / 1e6:,.0f} MB, which is past the limit of {most / 1e6:,.0f} MB. "
            "Take a part of it."
        )


def _is_zip(name: str) -> bool:
    """Is it named as a zip? A format that cannot be read at all is refused."""
    if (suffix := PurePosixPath(name).suffix).lower() in _OTHER_FORMATS:
        raise ValueError(f"A {suffix} file cannot be read. Save it as CSV or .xlsx.")
    return suffix.lower() == ".zip"


def _names_beside(name: str) -> list[str]:
    return list(dict.fromkeys([name, TITLES_FILES.get(name, name), LINKS_FILE, WATCHED_FILE]))


def _in_zip(file: Path | IO[bytes]) -> Source:
    with _opened_zip(file) as archive:
        members = {PurePosixPath(member.filename): member for member in archive.infolist()}
        ratings = PurePosixPath(_choose(archive.namelist()))
    found = {path.name: member for path, member in members.items() if path.parent == ratings.parent}

    @contextmanager
    def opener(name: str) -> Iterator[IO[bytes]]:
        with _opened_zip(file) as archive, archive.open(found[name].filename) as member:
            yield member

    sizes = {name: member.file_size for name, member in found.items()}
    return Source(ratings.name, sizes, opener, (file,) if isinstance(file, Path) else ())


@contextmanager
def _opened_zip(file: Path | IO[bytes]) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise ValueError(f"The zip cannot be opened ({error}).") from error


def _choose(names: list[str]) -> str:
    """The usual name nearest the top, as a Letterboxd zip holds lists too; or the only table."""
    paths = [PurePosixPath(name) for name in names if not PurePosixPath(name).name.startswith(".")]
    usual = [path for path in paths if path.name in TITLES_FILES]
    found = [path for path in usual if len(path.parts) == min(len(p.parts) for p in usual)]
    found = found or [path for path in paths if path.suffix.lower() in TABLE_SUFFIXES]
    if len(found) != 1:
        shown = ", ".join(sorted(map(str, found))[:8]) or "no CSV or .xlsx file"
        raise ValueError(f"It holds {shown}. Give just the one file with the ratings.")
    return str(found[0])
