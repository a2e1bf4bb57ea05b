"""What every lesson has, and what none may give away."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import cflesson as cf
from cflesson.course.catalogue import installed_course
from cflesson.widgets.upload import UPLOAD

COURSE = installed_course()
ROOT = Path(__file__).parents[1]
each_lesson = pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)


def cells(lesson, kind):
    notebook = nbformat.read(ROOT / "notebooks" / f"{lesson.name}.ipynb", as_version=4)
    return [cell for cell in notebook.cells if cell.cell_type == kind]


WATCH_WRITES = """
import os, sys, threading
import matplotlib.figure  # On a new machine, this writes matplotlib's cache of fonts.

sys.dont_write_bytecode, written = True, []

def watch(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    changes = event in {"os.remove", "os.rename", "os.truncate", "os.system", "subprocess.Popen"}
    if (writes or changes) and threading.current_thread() is threading.main_thread():
        written.append(str(arguments[0]))

sys.addaudithook(watch)
"""


def run(sources, folder):
    """Run cells in a fresh kernel. Give the last one's output, and the files that they changed."""
    report = "print(*written, sep='\\n', end='')"
    notebook = new_notebook(cells=[*map(new_code_cell, [WATCH_WRITES, *sources, report])])
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    *_, last, written = notebook.cells
    shown = "".join(output.get("data", {}).get("text/plain", "") for output in last.outputs)
    return shown, "".join(output.text for output in written.outputs).splitlines()


@each_lesson
def test_run_all_changes_no_file(lesson, tmp_path):
    _, written = run([cell.source for cell in cells(lesson, "code")], tmp_path)
    assert written == []


def test_a_cell_that_writes_a_file_is_caught(tmp_path):
    _, written = run(["import pandas as pd", "pd.DataFrame().to_csv('mine.csv')"], tmp_path)
    assert written == ["mine.csv"]


def test_lesson_07s_upload_cell_works_alone_and_has_the_button_that_it_names(tmp_path):
    lesson = next(each for each in COURSE.lessons if each.name == "07_your_recommender")
    (cell,) = (cell.source for cell in cells(lesson, "code") if "upload_ratings" in cell.source)
    shown, written = run([cell], tmp_path)
    assert "Matched 5 of your 6" in shown and written == []
    assert any(f"**{UPLOAD}**" in cell.source for cell in cells(lesson, "markdown"))


@each_lesson
def test_it_asks_each_of_its_questions_in_order(lesson):
    code = "\n".join(cell.source for cell in cells(lesson, "code"))
    asked = re.findall(r'cf\.practise\("(\w+)"\)', code)
    assert asked == [question.id for question in lesson.questions]
    assert len(asked) >= 3


@each_lesson
def test_it_defines_no_answer(lesson):
    code = "\n".join(cell.source for cell in cells(lesson, "code"))
    defined = {a or b for a, b in re.findall(r"^(?:def (\w+)|(\w+) =)", code, flags=re.MULTILINE)}
    assert not defined & COURSE.exercises.keys()


@each_lesson
def test_it_has_four_figures_and_each_has_alt_text(lesson):
    outputs = [output for cell in cells(lesson, "code") for output in cell.outputs]
    figures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert len(figures) >= 4
    assert all(figure.metadata["image/png"]["alt"] for figure in figures)


@pytest.mark.parametrize(
    "path",
    [*ROOT.glob("[!.]*/*.ipynb"), *ROOT.glob("*.md"), *ROOT.glob("docs/*.md")],
    ids=lambda p: f"{p.parent.name}/{p.name}",
)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("number", "explorer", "label"),
    [
        ("02", "generosity", "Reset"),
        ("02", "generosity", "Compare with"),
        ("02", "scatter", "Table"),
        ("03", "neighbours", "Fewest shared ratings"),
        ("05", "newcomer", "Newcomer"),
        ("07", "rate_films", "Clear the ratings"),
        ("09", "sequels", "Rocky films"),
    ],
)
def test_a_control_has_the_name_that_the_prose_gives_it(number, explorer, label):
    lesson = next(each for each in COURSE.lessons if each.name.startswith(number))
    prose = " ".join(cell.source for cell in cells(lesson, "markdown"))
    assert f'"{label}"' in prose or f"**{label}**" in prose
    assert label in labels(getattr(cf.explorers, explorer)().widget)


def labels(widget):
    inside = (label for child in getattr(widget, "children", ()) for label in labels(child))
    return {getattr(widget, "description", ""), *inside}


def test_the_code_that_the_start_page_offers_to_paste_runs_there(tmp_path):
    notebook = nbformat.read(ROOT / "notebooks/00_start_here.ipynb", as_version=4)
    (check,) = (c for c in notebook.cells if c.cell_type == "code" and "cf.check(" in c.source)
    feedback = "".join(output.data["text/plain"] for output in check.outputs)
    _, pasted = feedback.split("to paste into a new cell:\n")
    shown, _ = run([check.source, pasted], tmp_path)
    assert "Kai" in shown
