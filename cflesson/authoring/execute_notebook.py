"""Run one notebook in a kernel of its own, so that the same sources give the same bytes."""

import os
import subprocess
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, from_dict

import cflesson
from cflesson.authoring.generate_notebooks import KERNEL
from cflesson.checking.verdict import HEADINGS, Status
from cflesson.errors import CommandError
from cflesson.execution import notebook_file
from cflesson.workspace.saved_answers import FOLDER_VARIABLE

_MAX_CELL_SECONDS = 600


def run(notebook: NotebookNode, name: str, folder: Path) -> None:
    """Fill in the outputs of `notebook`, with `folder` as its working folder."""
    metadata, started = notebook.metadata | KERNEL, []
    client = NotebookClient(
        notebook,
        # With no folders to search, the only kernel on offer is this very Python.
        km=AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[])),
        timeout=_MAX_CELL_SECONDS,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        on_cell_execute=lambda cell, cell_index: started.append(cell),
    )
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            environment, quiet = _environment(Path(scratch)), subprocess.DEVNULL
            client.execute(cwd=folder, env=environment, stdout=quiet, stderr=quiet, cleanup_kc=True)
    except CellExecutionError as error:
        raise _fault(name, started[-1], f"raises {error.ename}: {error.evalue}") from error
    except (CellTimeoutError, DeadKernelError) as error:
        raise _fault(name, started[-1], "never finishes") from error
    notebook.metadata = from_dict(metadata)
    notebook_file.drop_live_widgets(notebook)
    for cell in started:
        _require_repeatable(name, cell)


def require_statuses(allowed: Collection[Status], notebook: NotebookNode, name: str) -> None:
    """CommandError if a check in a notebook that was run shows a status that is not `allowed`."""
    for cell in notebook.cells:
        if cell.id.endswith("-check"):
            verdict = cell.outputs[-1].data["text/plain"]
            if not verdict.startswith(tuple(HEADINGS[status] for status in allowed)):
                said = " ".join(verdict.splitlines()[:2])
                raise CommandError(f"In {name}, {cell.source.splitlines()[-1]} says: {said}")


def tidy_lesson(notebook: NotebookNode) -> None:
    """Take out what an editor leaves in a lesson, and give each cell an id made from its text."""
    seen: Counter[str] = Counter()
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    notebook.nbformat_minor = 5  # The first with cell ids.
    for cell in notebook.cells:
        seen[key := notebook_file.lesson_key(cell)] += 1
        cell.id = f"{key}{seen[key]}"
        for leftover in ("execution", "ExecuteTime", "trusted"):
            cell.metadata.pop(leftover, None)


def _environment(scratch: Path) -> dict[str, str]:
    inherited = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    return inherited | {
        FOLDER_VARIABLE: str(scratch / "progress"),
        "IPYTHONDIR": str(scratch),  # None of the author's start-up files, and no history.
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": str(Path(cflesson.__file__).parent.parent),
    }


def _require_repeatable(name: str, cell: NotebookNode) -> None:
    """Refuse what nbval could never match."""
    for output in cell.outputs:
        if output.get("name") == "stderr":
            raise _fault(name, cell, f"warns: {output.text}")
    if cell.source.rstrip().endswith(";"):
        raise _fault(name, cell, "ends in `;`, which nbval ignores. Assign the value to `_`")


def _fault(name: str, cell: NotebookNode, what: str) -> CommandError:
    opening = cell.source.strip().splitlines()[0]
    if cell.id.endswith("-example"):
        return CommandError(f"The example of `{cell.id[:-8]}` {' '.join(what.split())}")
    return CommandError(f"In {name}, the cell that starts `{opening}` {' '.join(what.split())}")
