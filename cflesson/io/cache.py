"""The disk cache of what was read from a MovieLens download and fitted to it.

An entry is a joblib file, whose arrays are memory-mapped when it is loaded. Loading one can run
code, so entries are kept only in a folder that belongs to this user and that nobody else can
write to. An entry's name holds the format's version and a hash of the download, of the code that
made it and of the libraries' versions, so an outdated entry is never opened.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar, cast

from cflesson.files import open_atomically

FORMAT = 1
FOLDER_VARIABLE = "CFLESSON_CACHE"
MAX_ENTRIES = 6  # A download has two: what was read, and what was fitted.

_Value = TypeVar("_Value")


def cached(kind: str, fingerprint: str, compute: Callable[[], _Value]) -> _Value:
    """The stored result of `compute` for the download with this `fingerprint`, or else a new one.

    A second run that starts meanwhile waits for the first. If nothing can be stored, the result is
    still returned.
    """
    import joblib

    digest = hashlib.sha256(f"{fingerprint} {code_version()}".encode()).hexdigest()[:32]
    with ExitStack() as held:
        try:
            entry = _locked_folder(held) / f"{kind}-v{FORMAT}-{digest}.joblib"
        except OSError as error:
            _report_not_stored(error)
            return compute()
        with suppress(Exception):  # It is missing, or damaged in any way at all.
            os.utime(entry)
            return cast(_Value, joblib.load(entry, mmap_mode="c"))
        value = compute()
        try:
            _remove_old_entries(entry.parent)
            with open_atomically(entry) as file:
                joblib.dump(value, file)
        except OSError as error:
            _report_not_stored(error)
        return value


def cache_folder() -> Path:
    """Where the entries are. Deleting it loses nothing but time."""
    from platformdirs import user_cache_path

    root = os.environ.get(FOLDER_VARIABLE) or user_cache_path("cflesson", appauthor=False)
    return Path(root, "catalogues").resolve()


@cache
def code_version() -> str:
    """A hash of the source that reads and fits, with the versions of what it runs on."""
    package = Path(__file__).parents[1]
    files = [*package.glob("io/**/*.py"), *package.glob("recsys/**/*.py"), package / "recommend.py"]
    source = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(files)))).hexdigest()
    return " ".join([source, sys.version, *map(version, ("joblib", "numpy", "pandas", "scipy"))])


def _locked_folder(held: ExitStack) -> Path:
    """The cache folder, checked to be private, and locked until `held` closes or a kill."""
    from filelock import FileLock, Timeout

    folder = cache_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform != "win32":  # There, the mode 0o700 gives it a private access list.
        status = folder.stat()
        if status.st_uid != os.getuid() or status.st_mode & 0o022:
            raise PermissionError(f"other users can write to {folder}")
    lock = FileLock(folder / "lock")
    try:
        held.enter_context(lock.acquire(timeout=2))
    except Timeout:
        print("Waiting for another run that is preparing a catalogue.", file=sys.stderr)
        held.enter_context(lock.acquire())
    return folder


def _remove_old_entries(folder: Path) -> None:
    """Make room for one entry, and delete the drafts that a killed run left."""
    entries = sorted(folder.glob("*.joblib"), key=lambda entry: -entry.stat().st_mtime_ns)
    for file in [*entries[MAX_ENTRIES - 1 :], *folder.glob(".*.tmp")]:
        with suppress(OSError):  # Windows keeps a file that another run has mapped.
            file.unlink()


def _report_not_stored(error: OSError) -> None:
    print(
        f"This work cannot be saved for the next run ({error}). "
        f"To save it in another folder, set {FOLDER_VARIABLE}.",
        file=sys.stderr,
    )
