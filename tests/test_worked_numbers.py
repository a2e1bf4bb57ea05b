"""nbval holds a lesson's outputs to its code. This holds its prose to those outputs."""

import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

LESSONS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
DECIMAL = r"(?<![\d.])-?\d+\.\d+"


def unsupported(notebook):
    """The decimals in bold that no output shows, to as many places as the prose gives."""
    prose = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    bold = " ".join(re.findall(r"\*\*(.+?)\*\*", prose, flags=re.DOTALL))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    text = " ".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)
    shown = [float(number) for number in re.findall(DECIMAL, text.replace("−", "-"))]
    shown += [100 * number for number in shown]  # The prose may give a share as a percentage.
    return [
        claim
        for claim in re.findall(DECIMAL, bold.replace("−", "-"))
        if all(abs(float(claim) - n) > 0.501 / 10 ** len(claim.partition(".")[2]) for n in shown)
    ]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_each_number_in_bold_is_one_that_the_lesson_computes(path):
    assert unsupported(nbformat.read(path, as_version=4)) == []


def test_a_wrong_number_in_the_prose_is_caught():
    result = new_code_cell(outputs=[new_output("stream", text="3.589 and -0.866")])
    prose = new_markdown_cell("**3.59**, **about 3.6** and **−0.87**, not **3.58** or **0.87**")
    assert unsupported(new_notebook(cells=[result, prose])) == ["3.58", "0.87"]
