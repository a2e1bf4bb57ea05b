"""Files written so that a crash leaves the old one or the new, and named alike in any locale."""

import os
import secrets
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` with `data` in one step, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def name_as_text(name: str) -> str:
    """A file's name with its accents, which Python leaves as raw bytes in an ASCII locale."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
