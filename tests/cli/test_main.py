import os
import subprocess
import sys

import nbformat
from nbformat.v4 import new_code_cell, new_notebook


def test_a_console_with_only_ascii_still_shows_minus_signs(tmp_path):
    answer = new_code_cell("def centre(matrix):\n    return matrix - matrix.mean()")
    nbformat.write(new_notebook(cells=[answer]), tmp_path / "mine.ipynb")
    command = [sys.executable, "-m", "cflesson", "check", tmp_path / "mine.ipynb"]
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    shown = subprocess.run(command, env=ascii_only, capture_output=True, text=True).stdout
    assert "x Not yet: centre" in shown
    assert " -1.5" in shown
