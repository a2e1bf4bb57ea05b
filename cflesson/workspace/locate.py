"""Find a learner's workspace: a folder with `notebooks/`, `exercises/` and `.cflesson/` in it."""

import json
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from cflesson.errors import CommandError
from cflesson.execution import notebook_file
from cflesson.files import write_if_changed

FOLDERS = ("notebooks", "exercises")
PRIVATE = ".cflesson"
LAST_VERSION = 1


def find(path: Path | None = None) -> Path | None:
    """The workspace that holds `path`, by default the current folder. A checkout is one too."""
    start = (path or Path.cwd()).resolve()
    return next(filter(_is_workspace, [start, *start.parents]), None)


def kernel_folder() -> Path | None:
    """The running notebook's folder, whatever `%cd` has done since. None in a script."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return Path(shell.starting_dir).resolve() if shell and hasattr(shell, "kernel") else None


def of_notebook() -> Path | None:
    """Where the running notebook's records are kept: its workspace, or else its own folder."""
    return find(kernel_folder()) or kernel_folder()


def holds_course(folder: Path) -> bool:
    """Is it a copy of the whole course? A lone notebook's folder has only the private folder."""
    return (folder / PRIVATE / "workspace.json").is_file() or (folder / "exercises").is_dir()


def default() -> Path:
    """Where the learner works unless they say otherwise. It may not exist yet.

    Merely standing in a checkout does not count: someone who installed from there and works in
    their own folder must not hand in the checkout's blank notebooks.
    """
    here = find()
    if here and holds_course(here) and _is_in_use(here):
        return here
    return (
        known if (known := last()) and _is_workspace(known) else Path.home() / "cflesson-workspace"
    )


def last() -> Path | None:
    """The workspace that `cflesson start` last opened. It may have been moved since."""
    with suppress(OSError, ValueError):
        match json.loads(_last_file().read_bytes()):
            case {"version": int(version), "folder": str(folder)} if version <= LAST_VERSION:
                return Path(folder)
    return None


def remember(workspace: Path) -> None:
    """Make it the `last` workspace, unless the user's home cannot be written to."""
    content = json.dumps({"version": LAST_VERSION, "folder": str(workspace)})
    with suppress(OSError):
        write_if_changed(_last_file(), content.encode())


def _last_file() -> Path:
    return platformdirs.user_state_path("cflesson", appauthor=False) / "last-workspace.json"


def current() -> Path:
    """The workspace that a command acts on when it is given no path."""
    workspace = usual if _is_workspace(usual := default()) else find()
    if workspace is None:
        raise CommandError(
            "There is no workspace here. Go to the folder that holds your notebooks/ and "
            "exercises/, or make one with `cflesson start`."
        )
    return workspace


def notebooks_in(folder: Path) -> list[Path]:
    """Its notebooks in order of name, without the hidden files that editors and macOS leave."""
    return sorted(folder.glob("[!.]*.ipynb"))


def _is_workspace(folder: Path) -> bool:
    return (folder / PRIVATE).is_dir() or all((folder / name).is_dir() for name in FOLDERS)


def _is_in_use(workspace: Path) -> bool:
    """Has this course been worked on here? Other courses have folders of the same names."""
    return (workspace / PRIVATE).is_dir() or any(
        notebook_file.SEAL.encode() in path.read_bytes() and notebook_file.is_typed_in(path)
        for path in notebooks_in(workspace / "exercises")
    )
