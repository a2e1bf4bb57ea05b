"""The files that were handed in with a notebook, as its code sees them."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path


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
