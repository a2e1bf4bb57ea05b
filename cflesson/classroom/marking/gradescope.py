"""Pack this copy of the course as a Gradescope autograder."""

import importlib.metadata
import io
import json
import re
import secrets
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import cflesson
from cflesson.display import render

SETTINGS = "settings.json"
_PACKAGE = Path(cflesson.__file__).parent
_SCRIPTS = ("setup.sh", "run_autograder")
_FILE, _EXECUTABLE = 0o100644, 0o100755


def autograder_zip(only: Collection[str], seconds: float | None) -> bytes:
    """It holds the solutions and a new seed, so it is not for students."""
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    settings = {"seed": secrets.randbits(128), "only": list(only), "seconds": seconds}
    files = {
        **{
            name: render(f"marking/{name}.txt", python=python).encode() + b"\n" for name in _SCRIPTS
        },
        SETTINGS: json.dumps(settings).encode(),
        "requirements.txt": "".join(_requirements()).encode(),
        **dict(_package()),
    }
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, or the permissions of a zip made on Windows are lost.
            entry.external_attr = (_EXECUTABLE if name in _SCRIPTS else _FILE) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return packed.getvalue()


def _requirements() -> Iterator[str]:
    """The versions installed here, so that the same work gets the same marks there."""
    for requirement in importlib.metadata.requires("cflesson") or []:
        name = re.split(r"[^\w.-]", requirement)[0]
        if "extra" not in requirement and name != "jupyterlab":
            yield f"{name}=={importlib.metadata.version(name)}\n"


def _package() -> Iterator[tuple[str, bytes]]:
    for path in sorted(_PACKAGE.rglob("*")):
        name = path.relative_to(_PACKAGE.parent)
        if path.is_file() and {"__pycache__", "material"}.isdisjoint(name.parts):
            yield name.as_posix(), path.read_bytes()
