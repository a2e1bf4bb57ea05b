"""Checking changes nothing of the learner's, in memory or on disk."""

import linecache
import random

import numpy as np
import pandas as pd
import pytest

import cflesson as cf

MEANS = "def user_means(m):\n    "
RIGHT = "\n    return m.mean(axis=1)"


def run(cell):
    notebook = {"np": np, "pd": pd, "cf": cf, "__name__": "__main__"}
    notebook["matrix"] = cf.rating_matrix(cf.datasets.fitting_room())
    linecache.cache["<cell>"] = (len(cell), None, cell.splitlines(keepends=True), "<cell>")
    exec(compile(cell, "<cell>", "exec"), notebook)
    return notebook


def status(notebook):
    return eval("cf.check('user_means')", notebook).status


@pytest.mark.parametrize(
    "body",
    [
        "t = matrix.copy()\n    t.fillna(0, inplace=True)\n    return t.mean(axis=1) + m.size",
        "matrix.fillna(0, inplace=True)" + RIGHT,
        "matrix.iloc[0, 0] = 0" + RIGHT,
        "global matrix, added\n    matrix = added = m" + RIGHT,
        "[matrix.drop(index=user, inplace=True) for user in matrix.index]" + RIGHT,
    ],
)
def test_the_notebooks_matrix_is_left_alone(body):
    notebook = run(MEANS + body)
    before, original = dict(notebook), notebook["matrix"].copy()
    status(notebook)
    assert notebook.keys() == before.keys()
    assert notebook["matrix"] is before["matrix"]
    pd.testing.assert_frame_equal(notebook["matrix"], original)


@pytest.mark.parametrize(
    ("before", "call", "log"),
    [
        ("log = []", "log.append(1)", "log"),
        ("box = {'log': []}", "box['log'].append(1)", "box['log']"),
        ("def note(log=[]): log.append(1)", "note()", "note.__defaults__[0]"),
        ("log = []\nnote = (lambda l: lambda: l.append(1))(log)", "note()", "log"),
        ("log = []\nnotes = [lambda: log.append(1)]", "notes[0]()", "log"),
        ("class A:\n log = []\n def __init__(s): s.log.append(1)", "A()", "A.log"),
        ("log = []\nclass A:\n def note(s): log.append(1)\na = A()", "a.note()", "log"),
        ("import functools\nlog = []\n@functools.cache\ndef f(): log.append(1)", "f()", "log"),
    ],
)
def test_so_is_whatever_the_answer_can_reach(before, call, log):
    notebook = run(f"{before}\n{MEANS}{call}{RIGHT}")
    assert status(notebook) == "correct"
    assert eval(log, notebook) == []


def test_two_names_for_one_object_are_still_one_object():
    helper = "NONE = object()\ndef given(value=NONE): return value is not NONE\n"
    assert status(run(helper + MEANS + "assert not given()" + RIGHT)) == "correct"


def test_the_learners_random_numbers_are_not_moved():
    notebook = run("import random\n" + MEANS + "random.random(), np.random.rand()" + RIGHT)
    drawn = []
    for step in str, status:
        random.seed(1), np.random.seed(1)
        step(notebook)
        drawn.append((random.random(), np.random.rand()))
    assert drawn[0] == drawn[1]


@pytest.mark.parametrize("ending", [RIGHT, "\n    return m.max(axis=1)"], ids=["right", "wrong"])
@pytest.mark.parametrize(
    "line",
    [
        "m.to_csv('mine.csv')",
        "m.to_csv('new.csv'); pd.read_csv('new.csv')",
        "print(m, file=open('mine.csv', 'a'))",
        "Path('mine.csv').unlink(missing_ok=True)",
        "Path('a/b').mkdir(parents=True, exist_ok=True); Path('a/b/c').write_text('c')",
        "Path('new').write_text('c'); Path('new').replace('mine.csv')",
        "if m.size < 0: m.to_csv('mine.csv')",
    ],
)
def test_files_are_as_they_were(line, ending, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (mine := tmp_path / "mine.csv").write_text("my ratings")
    saved = mine.stat().st_mtime_ns
    notebook = run("from pathlib import Path\n" + MEANS + line + ending)
    assert status(notebook) == ("correct" if ending == RIGHT else "incorrect")
    assert list(tmp_path.iterdir()) == [mine]
    assert (mine.read_text(), mine.stat().st_mtime_ns) == ("my ratings", saved)
