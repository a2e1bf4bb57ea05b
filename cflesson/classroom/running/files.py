"""The files that were handed in with a notebook, as its code sees them."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from cflesson.classroom.running.limits import DISK_BYTES, MOST_FILES

_BLOCK_BYTES = 4096


def fitting(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """As many of `files` as leave a quarter of the scratch folder free, the smallest first."""
    kept: dict[str, bytes] = {}
    entries: set[Path] = set()
    size = 0
    for name in sorted(files, key=lambda name: (len(files[name]), name)):
        size += len(files[name]) + _BLOCK_BYTES
        entries.update([Path(name), *Path(name).parents])
        if 4 * size > 3 * DISK_BYTES or 4 * len(entries) > 3 * MOST_FILES:
            break
        kept[name] = files[name]
    return kept


def write_files(scratch: Path, folder: str, files: Mapping[str, bytes]) -> None:
    """Write `files` under `scratch`, and change to `folder` there.

    A path that leads outside, or that this file system cannot hold, is passed over.
    """
    with suppress(OSError, ValueError):
        (working := _inside(scratch, folder)).mkdir(parents=True, exist_ok=True)
        os.chdir(working)
    for name, content in files.items():
        with suppress(OSError, ValueError):
            (path := _inside(scratch, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _inside(scratch: Path, name: str) -> Path:
    if Path(name).anchor or ".." in Path(name).parts:
        raise ValueError(f"{name} is outside the scratch folder")
    return scratch / name
