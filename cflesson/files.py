"""File helpers: atomic writes, and decoding the text and the names of users' files."""

import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

USUAL_ENCODINGS = ("UTF-8", "UTF-16", "Windows-1252")


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` with `data` in one step, as `open_atomically` does."""
    with open_atomically(path) as file:
        file.write(data)


@contextmanager
def open_atomically(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` in one step once it is written. Its folder is made if need be.

    A file that is there keeps its permissions, and a link to it stays a link.
    """
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # There may be no such file, or a disk with no permissions.
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_if_changed(path: Path, data: bytes) -> None:
    """`write_atomically`, unless the file holds `data` already."""
    if not path.is_file() or path.read_bytes() != data:
        write_atomically(path, data)


def name_as_text(name: str) -> str:
    """A file's name with its accents, which Python leaves as raw bytes in an ASCII locale."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def decode_text(content: bytes, encodings: Sequence[str] = USUAL_ENCODINGS) -> str | None:
    """The text of a file, or None if it is not text in any of `encodings`."""
    from charset_normalizer import from_bytes  # Here, as most commands decode nothing.

    # The shortest reading is UTF-8 where that is valid. `best()` can turn "−" into three letters.
    text = min(map(str, from_bytes(content, cp_isolation=list(encodings))), key=len, default="\0")
    return None if "\0" in text else text
