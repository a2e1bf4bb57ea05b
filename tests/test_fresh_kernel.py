"""A cell that a learner is asked to run works with nothing run before it, in an empty folder."""

import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

from cflesson.authoring.install_cell import course_address, install_source

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted(path for name in ("notebooks", "exercises") for path in (ROOT / name).glob("0*"))
each_notebook = pytest.mark.parametrize(
    "path", NOTEBOOKS, ids=lambda p: f"{p.parent.name}/{p.stem}"
)
ASKS = re.compile(r"(?i)\brun (?:this|the (?:next )?cell|the `cf\.check`)|shift\+enter")
RUN_ALONE = """
import sys
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
for source in sys.argv[1:]:
    shell.reset()
    shell.run_cell(source).raise_error()
"""


def invited_cells(path):
    """Those whose output, or the paragraph before them, asks for it, and the checker's own."""
    cells = nbformat.read(path, 4).cells
    return [
        cell.source
        for before, cell in pairwise(cells)
        if cell.cell_type == "code"
        and (
            ASKS.search(str([output.get("data", {}) for output in cell.outputs]))
            or (before.cell_type == "markdown" and ASKS.search(before.source.split("\n")[-1]))
            or re.search(r"cf\.(check|hint|review|hand_in)\(", cell.source)
        )
    ]


@each_notebook
def test_every_invited_cell_runs_alone(path, tmp_path):
    cells = invited_cells(path)
    assert len(cells) >= 4
    command = [sys.executable, "-X", "utf8", "-c", RUN_ALONE, *cells]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout[-2000:]


@each_notebook
def test_the_first_code_cell_installs_the_package(path):
    code = (cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
    assert next(code) == install_source(course_address())
