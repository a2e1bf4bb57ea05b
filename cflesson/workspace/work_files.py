"""Which files make up a piece of work: its notebooks, and the modules and data beside them.

`check`, `submit` and `grade` share these rules, so that an answer sees the same files in each.
Every path is from the top of the work, with forward slashes.
"""

import json
import os
import posixpath
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path

from cflesson.course.catalogue import Course
from cflesson.errors import CommandError
from cflesson.execution import notebook_file
from cflesson.execution import notebook_file as reading
from cflesson.execution.notebook_file import Notebook, read_notebook
from cflesson.execution.script import Script
from cflesson.files import name_as_text
from cflesson.workspace.locate import find, notebooks_in
from cflesson.workspace.update import material

MAX_NOTEBOOKS = 50
MAX_FILE_BYTES = 32 * 2**20  # For the files beside the notebooks, all together.
MAX_FILES = 1000
MAX_SEARCHED = 20_000
_PACKAGE_FOLDERS = {"__pycache__", "site-packages", "node_modules"}
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")


@dataclass(frozen=True)
class File:
    """A file that has not been read yet. `read` gives None if it cannot be."""

    size: int
    read: Callable[[], bytes | None]


@dataclass
class SavedWork:
    """A workspace as it was saved at one moment.

    `notebooks` may hold answers, and `contents` has their bytes. `problems` are sentences about
    exercise notebooks that cannot be read, and `remarks` about anything else that is passed over.
    """

    notebooks: dict[str, Notebook] = field(default_factory=dict)
    contents: dict[str, bytes] = field(default_factory=dict)
    paths: dict[str, Path] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def read_workspace(course: Course, top: Path) -> SavedWork:
    """The notebooks in `exercises/`, every other one that has a place for an answer, and files."""
    work = SavedWork(paths=list_files(top))
    if len(work.paths) >= MAX_SEARCHED:
        work.remarks.append(f"Only the first {MAX_SEARCHED:,} files were searched for answers.")
    for name, path in work.paths.items():
        if not name.endswith(".ipynb"):
            continue
        try:
            content = read_limited(path)
            notebook = read_notebook(name, content)
        except CommandError as error:
            (work.problems if name.startswith("exercises/") else work.remarks).append(str(error))
            continue
        notebook = _with_taught_cells(name, notebook)
        if notebook.assignment:
            work.remarks.append(
                f"{name} is an assignment, which is scored by itself. Give its path to "
                "`cflesson check`, and hand it in as its last cell says."
            )
        is_work = is_exercise_notebook(name) or notebook.assignment
        if is_work or Script(notebook, course.exercises).defined:
            work.notebooks[name], work.contents[name] = notebook, content
    work.notebooks = without_solutions(work.notebooks, work.contents)
    work.files, too_large = choose_files(work.notebooks.values(), unread(work.paths))
    work.remarks += [
        f"{name} is out of your code's reach when it is marked. The limit for files beside the "
        f"notebooks is {MAX_FILE_BYTES >> 20} MB and {MAX_FILES:,} files in all."
        for name in too_large
    ]
    return work


def read_alone(path: Path, content: bytes) -> SavedWork:
    """The notebook at `path`, with the files of its workspace or, outside one, of its folder."""
    notebook, folder = read_notebook(path.name, content), path.parent.resolve()
    top = find(folder) or folder
    name = name_as_text((folder / path.name).relative_to(top).as_posix())
    paths = list_files(top) | {name: path}
    files, _ = choose_files([notebook], unread(paths))
    return SavedWork({name: notebook}, {name: content}, paths, files)


def handouts_here() -> list[Path]:
    """The assignments in the current folder, unless that is in a workspace."""
    found = []
    for path in [] if find() else notebooks_in(Path.cwd()):
        with suppress(CommandError):
            found += [path] * bool(read_notebook(path.name, read_limited(path)).assignment)
    return found


def is_exercise_notebook(name: str) -> bool:
    return posixpath.dirname(name) == "exercises" and name.endswith(".ipynb")


def is_solutions_folder(folder: str) -> bool:
    return "solutions" in folder.casefold()


def is_lesson_cell(source: str) -> bool:
    """Is this the text of a cell in one of the lessons?"""
    return any(source.strip() in cells for cells in _lesson_code().values())


def is_installed(part: str) -> bool:
    """Is this the name of a folder that holds installed or compiled packages?"""
    return part in _PACKAGE_FOLDERS


def list_files(top: Path) -> dict[str, Path]:
    """The files under `top`, the shallowest first, without hidden files and environments."""
    found = islice(_walk(top), MAX_SEARCHED)
    return {name_as_text(path.relative_to(top).as_posix()): path for path in found}


def read_limited(path: Path) -> bytes:
    """A notebook's bytes, or enough of them to show that there are too many."""
    try:
        with path.open("rb") as file:
            return file.read(reading.MAX_BYTES + 1)
    except OSError as error:
        raise CommandError(f"{path} cannot be opened: {error.strerror}.") from error


def unread(paths: Mapping[str, Path]) -> dict[str, File]:
    files = {}
    for name, path in paths.items():
        with suppress(OSError):
            files[name] = File(path.stat().st_size, _reader(path))
    return files


def choose_files(
    notebooks: Iterable[Notebook], files: Mapping[str, File]
) -> tuple[dict[str, bytes], list[str]]:
    """The files that the notebooks' code may open, and any that it names but that do not fit.

    Those that it names come first, then the smallest. A notebook or a zip has to be named.
    """
    code = "\n".join(cell for notebook in notebooks for cell in notebook.cells.values())
    words = set(re.findall(r"\w+", code))
    named = {name for name in files if words >= set(re.findall(r"\w+", _stem(name)))}
    chosen: dict[str, bytes] = {}
    too_large, room = [], MAX_FILE_BYTES
    for name in sorted(files, key=lambda name: (name not in named, files[name].size, name)):
        is_in_code = name in named and posixpath.basename(name) in code
        if name.lower().endswith((".ipynb", ".zip")) and not is_in_code:
            continue
        if files[name].size > room or len(chosen) == MAX_FILES:
            too_large += [name] * is_in_code
        elif (content := files[name].read()) is not None:
            chosen[name], room = content, room - len(content)
    return chosen, too_large


def with_files(notebooks: Mapping[str, Notebook], files: Mapping[str, bytes]) -> list[Notebook]:
    """Each notebook, knowing its own folder and the files beside it."""
    return [
        replace(_with_taught_cells(name, notebook), folder=posixpath.dirname(name), files=files)
        for name, notebook in notebooks.items()
    ]


def without_solutions(
    notebooks: Mapping[str, Notebook], contents: Mapping[str, bytes]
) -> dict[str, Notebook]:
    """`notebooks`, less any copy of the course's `solutions/` that lies beside the real work."""
    own = {name: one for name, one in notebooks.items() if not _is_solution(name, contents[name])}
    return own or dict(notebooks)


def _is_solution(name: str, content: bytes) -> bool:
    with suppress(ValueError, TypeError, LookupError):
        is_in_folder = is_solutions_folder(posixpath.dirname(name))
        return is_in_folder and notebook_file.is_worked(json.loads(content))
    return False


def _with_taught_cells(name: str, notebook: Notebook) -> Notebook:
    """A lesson's own cells are known by their ids, and here by their text if those were lost."""
    code = set() if notebook.lesson else _lesson_code().get(posixpath.basename(name), set())
    same = {place for place, text in notebook.cells.items() if text.strip() in code}
    return replace(notebook, taught=notebook.taught | same)


@cache
def _lesson_code() -> dict[str, set[str]]:
    return {
        path.name: {
            notebook_file.source(cell).strip() for cell in notebook_file.read(path)["cells"]
        }
        for path in notebooks_in(material() / "notebooks")
    }


def _stem(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name))[0]


def _reader(path: Path) -> Callable[[], bytes | None]:
    def read() -> bytes | None:
        with suppress(OSError):
            return path.read_bytes()
        return None

    return read


def _walk(top: Path) -> Iterator[Path]:
    """Links are followed, as a kernel would follow them, but no folder is entered twice."""
    waiting, seen = deque([top]), {top.resolve()}
    while waiting:
        with suppress(OSError):
            for path in sorted(waiting.popleft().iterdir()):
                if path.name.startswith(".") or is_installed(path.name):
                    continue
                if path.is_file():
                    yield path
                elif path.is_dir() and path.resolve() not in seen and not _is_environment(path):
                    seen.add(path.resolve())
                    waiting.append(path)


def _is_environment(folder: Path) -> bool:
    return any(os.path.lexists(folder / marker) for marker in _ENVIRONMENT_MARKERS)
