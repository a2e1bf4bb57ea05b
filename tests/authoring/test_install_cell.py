import importlib.util
from types import SimpleNamespace

import pytest
from IPython.core.inputtransformer2 import TransformerManager
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cflesson.authoring import install_cell
from cflesson.errors import CommandError

ADDRESS = "git+https://example.edu/a%20b/cflesson.git@v2#egg=cflesson&x=1"


@pytest.mark.parametrize("is_missing", [True, False])
def test_pip_runs_only_if_the_package_is_missing(is_missing, monkeypatch):
    calls = []
    shell = SimpleNamespace(run_line_magic=lambda *call: calls.append(call))
    code = TransformerManager().transform_cell(install_cell.install_source(ADDRESS))
    if is_missing:
        monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    exec(code, {"get_ipython": lambda: shell})
    assert calls == [("pip", f'install --quiet "{ADDRESS}"')] * is_missing


@pytest.mark.parametrize("address", ['a"; b', "$(b)", "`b`", "{b}", "a\nb", "-r b", "C:\\b.whl"])
def test_an_address_that_a_shell_would_misread_is_refused(address):
    with pytest.raises(CommandError, match="cannot have"):
        install_cell.install_source(address)


def test_a_new_address_replaces_the_cell(tmp_path, monkeypatch):
    monkeypatch.setattr(install_cell, "ADDRESS_FILE", tmp_path / "address.txt")
    lesson = new_notebook(cells=[new_markdown_cell("# A"), new_code_cell("import cflesson")])
    for address in ("", ADDRESS):
        install_cell.set_course_address(address)
        install_cell.put_install_cell(lesson)
    wanted = ["# A", install_cell.install_source(ADDRESS), "import cflesson"]
    assert [cell.source for cell in lesson.cells] == wanted
