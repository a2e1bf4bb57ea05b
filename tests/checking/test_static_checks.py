"""Reading an answer finds no fault in a right one."""

import ast
from pathlib import Path

import pytest

from cflesson.checking.runner.static_checks import fault_texts

STYLES = sorted((Path(__file__).parents[1] / "course" / "styles").glob("*.py"))


@pytest.mark.parametrize("style", STYLES, ids=lambda path: path.stem)
def test_nothing_is_said_of_right_answers(style):
    tree = ast.parse(style.read_text(encoding="utf-8"))
    said = {f.name: fault_texts(f) for f in tree.body if isinstance(f, ast.FunctionDef)}
    assert said
    assert {name: texts for name, texts in said.items() if texts} == {}
