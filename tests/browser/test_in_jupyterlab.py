"""The course as a learner meets it."""

import re
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

LESSONS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
LABEL = "<b>$x$</b>"
LABELLED = f"""\
import cflesson as cf
from cflesson.widgets.controls import InputTable, menu, rating_menu
from cflesson.widgets.svg import Drawing
from cflesson.widgets.explorer import Explorer, Scene

label = {LABEL!r}
ratings = cf.datasets.fitting_room().replace("Alice", label)

def draw(**_):
    picture = Drawing(label, 20)
    picture.text(0, 10, label)
    return Scene(picture, {{"Sum": label}}, label)

sheet = InputTable(cf.rating_matrix(ratings), rating_menu, 60)
display(cf.UserKNN(k=2).fit(ratings).explain("Carla", "Satin Chemise"))
Explorer("Labels", draw, {{"sheet": sheet, "who": menu("Who", [label], label)}})"""


def calls(lesson, pattern):
    cells = nbformat.read(lesson, 4).cells
    return sum(len(re.findall(pattern, cell.source)) for cell in cells if cell.cell_type == "code")


def move_by_keyboard(explorer):
    """Move the first control, see the numbers change in place, and reset."""
    view = explorer.locator(".cf-view")
    before, height = view.text_content(), explorer.bounding_box()["height"]
    control = explorer.locator(".noUi-handle, select").first
    is_menu = control.evaluate("control => control.tagName") == "SELECT"
    at_top = is_menu and control.evaluate("menu => menu.selectedIndex") == 0
    control.press("ArrowRight" if not is_menu else "ArrowDown" if at_top else "ArrowUp")
    expect(view).not_to_have_text(before)
    assert explorer.bounding_box()["height"] == pytest.approx(height, abs=1)
    explorer.get_by_role("button", name="Reset").click()
    expect(view).to_have_text(before)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_reads_as_a_book_and_then_comes_alive(lab, lesson):
    explorers, questions = calls(lesson, r"cf\.explorers\."), calls(lesson, r"cf\.practise\(")
    others = calls(lesson, r"cf\.(?:review|hand_in|upload_ratings)\(")
    lab.open(f"notebooks/{lesson.name}")
    stills = lab.notebook.get_by_text("run the cell above: click its code")
    expect(stills).to_have_count(explorers + questions + others + calls(lesson, r"cf\.progress"))
    pictures = lab.notebook.locator(".cf img[src^='data:image/svg']")
    assert pictures.count() >= explorers
    assert pictures.evaluate_all("pictures => pictures.every(each => each.naturalWidth > 0)")
    lab.assert_nothing_is_broken()

    lab.run_all()
    expect(lab.notebook.locator(".cf-frame")).to_have_count(explorers + questions + others)
    live = lab.notebook.locator(".cf-frame:has(.cf-view svg)")
    expect(live).to_have_count(explorers)
    lab.assert_nothing_is_broken()
    for explorer in live.all():
        move_by_keyboard(explorer)


def test_an_answer_outlives_the_kernel(lab):
    lab.open("notebooks/01_rating_matrix.ipynb")
    lab.run_all()
    question = lab.notebook.locator(".cf-frame", has_text="A mean with blanks")
    box = question.get_by_label("mean of Hana")
    box.fill("3")
    box.press("Enter")
    expect(question).to_contain_text("You count each blank as a rating of 0")
    box.fill("3,75")
    question.get_by_role("button", name="Check").press("Enter")
    expect(question).to_contain_text("✓ Correct")

    lab.restart_kernel()
    lab.command("notebook:clear-all-cell-outputs")
    expect(question).to_have_count(0)
    lab.run_all()
    expect(box).to_have_value("3,75")
    expect(question).to_contain_text("✓ Correct")


def test_labels_stay_text_trusted_or_not(lab):
    def assert_plain(outputs, times):
        expect(lab.notebook.locator(".jp-MarkdownOutput mjx-container")).to_be_attached()
        expect(outputs).to_have_count(2)
        for output, least in zip(outputs.all(), times, strict=True):
            expect(output).to_contain_text(re.compile(f"({re.escape(LABEL)}.*){{{least}}}", re.S))
        expect(outputs.locator("mjx-container")).to_have_count(0)

    cells = [nbformat.v4.new_code_cell(LABELLED), nbformat.v4.new_markdown_cell("Maths: $x$")]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
    nbformat.write(notebook, lab.workspace / "labels.ipynb")
    lab.open("labels.ipynb")
    lab.run_all()
    outputs = lab.notebook.locator(".jp-OutputArea-output:not(:has(.cf-spare))")
    assert_plain(outputs, [1, 5])

    lab.save()
    notebook = nbformat.read(lab.workspace / "labels.ipynb", 4)
    notebook.cells[0].source += "\n"  # Changed outside JupyterLab, and so no longer trusted.
    nbformat.write(notebook, lab.workspace / "untrusted.ipynb")
    lab.open("untrusted.ipynb")
    expect(outputs.last).to_contain_text("This is a still picture")
    expect(
        lab.notebook.get_by_text("This is a still picture").locator("visible=true")
    ).to_have_count(1)
    assert_plain(outputs, [1, 4])


def test_a_lessons_tab_differs_from_its_exercises_tab(lab):
    lab.open("notebooks/02_similarity.ipynb")
    lab.command("docmanager:open", path="exercises/02_similarity.ipynb")
    labels = lab.page.locator(".lm-DockPanel-tabBar .lm-TabBar-tabLabel", has_text="02_similarity")
    expect(lab.page.locator(".lm-TabBar-tab[title*='/02_similarity']")).to_have_count(2)
    script = "labels => labels.map(label => getComputedStyle(label, '::before').content)"
    assert labels.evaluate_all(script) == ['"Lesson: "', '"Exercises: "']
