"""Find the ratings file, and the files that go with it, in a zip or a folder."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from cflesson.io.options import PathLike

MAX_BYTES = 1_000_000_000
# MovieLens's names for its ratings, and for the titles that go with each.
_TITLES = {"ratings.csv": "movies.csv", "ratings.dat": "movies.dat", "u.data": "u.item"}
_TABLES = (".csv", ".tsv", ".xlsx")
_OTHER_FORMATS = (".xls", ".ods", ".numbers", ".json", ".parquet", ".pdf", ".gz")


@dataclass(frozen=True)
class Source:
    ratings: bytes
    titles: bytes | None = None
    titles_name: str = ""


def load_source(path: PathLike) -> Source:
    file = Path(path).expanduser()
    if not file.exists():
        raise FileNotFoundError(f"There is no file at {file.absolute()}")
    if file.suffix.lower() in _OTHER_FORMATS:
        raise ValueError(f"A {file.suffix} file cannot be read. Save it as CSV or .xlsx.")
    if file.suffix.lower() == ".zip":
        return _from_zip(file)
    if file.is_dir():
        file /= _choose([child.name for child in file.iterdir()])
    titles = file.with_name(_TITLES.get(file.name, file.name))
    if titles != file and titles.is_file():
        return Source(_read(file), _read(titles), titles.name)
    return Source(_read(file))


def check_size(size: int, most: int) -> None:
    if size > most:
        raise ValueError(
            f"It holds {size / 1e6:,.0f} MB, which is past the limit of {most / 1e6:,.0f} MB. "
            "Take a part of it."
        )


def _read(file: Path) -> bytes:
    check_size(file.stat().st_size, MAX_BYTES)
    return file.read_bytes()


def _from_zip(file: Path) -> Source:
    try:
        with zipfile.ZipFile(file) as archive:
            ratings = PurePosixPath(_choose(archive.namelist()))
            titles = str(ratings.with_name(_TITLES.get(ratings.name, ratings.name)))
            if titles != str(ratings) and titles in archive.namelist():
                contents = _unzip(archive, str(ratings)), _unzip(archive, titles)
                return Source(*contents, _TITLES[ratings.name])
            return Source(_unzip(archive, str(ratings)))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, KeyError) as error:
        raise ValueError(f"The zip cannot be opened ({error}).") from error


def _unzip(archive: zipfile.ZipFile, name: str) -> bytes:
    check_size(archive.getinfo(name).file_size, MAX_BYTES)
    return archive.read(name)


def _choose(names: list[str]) -> str:
    """The usual name nearest the top, as a Letterboxd zip holds lists too; or the only table."""
    paths = [PurePosixPath(name) for name in names if not PurePosixPath(name).name.startswith(".")]
    usual = [path for path in paths if path.name in _TITLES]
    found = [path for path in usual if len(path.parts) == min(len(p.parts) for p in usual)]
    found = found or [path for path in paths if path.suffix.lower() in _TABLES]
    if len(found) != 1:
        shown = ", ".join(sorted(map(str, found))[:8]) or "no CSV or .xlsx file"
        raise ValueError(f"It holds {shown}. Give the path of the one file with the ratings.")
    return str(found[0])
