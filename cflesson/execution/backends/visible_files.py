"""Which files confined code may read: Python, its libraries and this package, less any secrets."""

import mimetypes
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import cflesson
from cflesson.errors import CommandError

PACKAGE = Path(cflesson.__file__).parent
PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
_SYSTEM = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo"]
_SYSTEM += ["/etc/ld.so.cache", "/etc/alternatives", *map(str, mimetypes.knownfiles)]


def package_folders() -> list[str]:
    """The entries of `sys.path` that hold installed packages."""
    return [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]


def visible_paths() -> list[Path]:
    """The files and folders that can be read, but for their `hidden_parts`."""
    libraries = [Path(sys.base_prefix, name).resolve() for name in ("lib", sys.platlibdir)]
    paths = map(Path, map(str, [*_SYSTEM, PYTHON, *libraries, *package_folders(), PACKAGE]))
    return [path for path in dict.fromkeys(paths) if path.exists()]


def hidden_parts(visible: list[Path], secrets: Iterable[Path]) -> list[Path]:
    """Each place under `visible` that holds one of `secrets`, or this package's own solutions."""
    roots = {root: root.resolve() for root in visible}
    parts = set()
    for secret in {path.resolve() for path in [*secrets, *_bundled_solutions(roots.values())]}:
        for root, real in roots.items():
            if secret.is_relative_to(real):
                if any(other.is_relative_to(secret) for other in roots.values()):
                    raise CommandError(
                        f"{secret} cannot be kept from students' code, which needs the Python "
                        "packages in it. Use a folder of its own."
                    )
                parts.add(root / secret.relative_to(real))
    return sorted(parts)


def _bundled_solutions(roots: Iterable[Path]) -> Iterator[Path]:
    """The course in each copy of this package, loaded or not, and the rest of a checkout."""
    others = Path(sys.base_prefix).glob("lib*/python*/*-packages")
    for folder in [PACKAGE.parent, *map(Path, package_folders()), *others]:
        yield from folder.glob(f"{PACKAGE.name}/course")
    if (PACKAGE.parent / "solutions").is_dir() and str(PACKAGE.parent) not in package_folders():
        needed = {folder for root in roots for folder in [root, *root.parents]}
        yield from (path for path in PACKAGE.parent.iterdir() if path.resolve() not in needed)
