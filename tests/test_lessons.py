"""What every lesson has, and what none may give away."""

import re
from pathlib import Path

import nbformat
import pytest

from cflesson.course.catalogue import exercises, lessons

ROOT = Path(__file__).parents[1]
each_lesson = pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.name)


def cells(lesson, kind):
    notebook = nbformat.read(ROOT / "notebooks" / f"{lesson.name}.ipynb", as_version=4)
    return [cell for cell in notebook.cells if cell.cell_type == kind]


@each_lesson
def test_it_asks_each_of_its_questions(lesson):
    code = "\n".join(cell.source for cell in cells(lesson, "code"))
    asked = re.findall(r'cf\.practise\("(\w+)"\)', code)
    assert sorted(asked) == sorted(question.id for question in lesson.questions)
    assert len(asked) >= 3


@each_lesson
def test_it_defines_no_answer(lesson):
    code = "\n".join(cell.source for cell in cells(lesson, "code"))
    defined = {a or b for a, b in re.findall(r"^(?:def (\w+)|(\w+) =)", code, flags=re.MULTILINE)}
    assert not defined & exercises().keys()


@each_lesson
def test_it_has_four_figures_and_each_has_alt_text(lesson):
    outputs = [output for cell in cells(lesson, "code") for output in cell.outputs]
    figures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert len(figures) >= 4
    assert all(figure.metadata["image/png"]["alt"] for figure in figures)


@pytest.mark.parametrize(
    "path",
    [*ROOT.glob("*/0*.ipynb"), *ROOT.glob("*.md"), *ROOT.glob("docs/*.md")],
    ids=lambda p: f"{p.parent.name}/{p.name}",
)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []
