import json

import pytest

from cflesson.errors import CommandError
from cflesson.execution.notebook_file import MAX_CODE, read_notebook


def saved(source, **metadata):
    cells = [{"cell_type": "markdown", "source": "#"}, {"cell_type": "code", "source": source}]
    return json.dumps({"cells": cells, "metadata": metadata}, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_reads_what_windows_editors_save(encoding):
    notebook = read_notebook("a.ipynb", saved(["x = 1\n", "y = 2  # café"]).encode(encoding))
    assert notebook.cells[2].startswith("x = 1\ny = 2  # caf")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "is empty"),
        (saved("x = 1")[:-9], "is damaged"),
        ("[1, 2]", "is damaged"),
        ("[" * 100_000, "is damaged"),
        (saved(7), "is damaged"),
        (saved("#" * (MAX_CODE + 1)), "characters of code"),
        (saved("", cflesson={"format": 2}), "newer cflesson"),
    ],
    ids=range(7),
)
def test_says_why_a_file_cannot_be_read(content, reason):
    with pytest.raises(CommandError, match=f"a.ipynb .*{reason}"):
        read_notebook("a.ipynb", content.encode())
