"""The version that a wheel is given. The build runs this file on its own.

pip will not replace a package with one of the same version. So the version ends in a fingerprint
of the course, and an instructor's mended copy installs over the last without a number to bump.
"""

import hashlib
from pathlib import Path

RELEASE = "0.2.0"


def version(checkout: Path) -> str:
    fingerprint = hashlib.sha256()
    for folder in "cflesson", "notebooks", "exercises":
        for path in sorted((checkout / folder).rglob("*")):
            parts = path.relative_to(checkout).parts
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
                fingerprint.update(path.read_bytes())
    return f"{RELEASE}+c{fingerprint.hexdigest()[:8]}"
