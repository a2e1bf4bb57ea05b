"""Learners who run one cell, forget to save, and come back to a server that has been restarted."""

import io
import json
import shutil
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from cflesson.course.catalogue import installed_course
from cflesson.execution import notebook_file

ROOT = Path(__file__).parents[2]
EXERCISES = installed_course().exercises
LESSON, SHEET = "notebooks/01_rating_matrix.ipynb", "exercises/01_rating_matrix.ipynb"
MISTAKEN = "def user_means(matrix):\n    return matrix.fillna(0).mean(axis=1)"


def answer(lab, name, source, heading):
    lab.run(f"def {name}", typed=source)
    expect(lab.run(f'cf.check("{name}")')).to_contain_text(f"{heading}: {name}")


def sources(notebook):
    return "".join("".join(cell["source"]) for cell in json.loads(notebook)["cells"])


def download(lab):
    cell = lab.run("cf.hand_in()")
    cell.get_by_role("button", name="Pack my work").click()
    with lab.page.expect_download() as started:
        cell.get_by_role("link", name="Download").click()
    return cell, started.value.suggested_filename, started.value.path().read_bytes()


def test_unsaved_work_is_shown_and_handed_in_on_the_next_day(visit, tmp_path):
    with visit(tmp_path / "my course") as lab:
        lab.notebook.get_by_role("link", name="Read “The rating matrix”").click()
        lab.expect_tab("01_rating_matrix")
        lab.open(SHEET)
        expect(lab.run('cf.check("user_means")')).to_contain_text("Run All Cells")
        lab.run_all()
        answer(lab, "user_means", MISTAKEN, "✗ Not yet")
        for name in ("long_to_wide", "user_means"):
            answer(lab, name, EXERCISES[name].source, "✓ Correct")
    assert not notebook_file.is_typed_in(tmp_path / "my course" / SHEET)

    with visit(None) as lab:  # Plain `cflesson start`.
        assert lab.workspace == tmp_path / "my course"
        progress = lab.cell("cf.progress()")
        expect(progress.get_by_role("link")).to_have_text("Solve the exercise sparsity")
        expect(progress.get_by_text("✓")).to_have_count(2)
        expect(lab.run("cf.progress()")).to_contain_text("Checked, but not saved")
        expect(progress.get_by_text("✓")).to_have_count(2)

        cell, name, content = download(lab)
        expect(cell).to_contain_text("Included, though not saved: long_to_wide, user_means.")
        packed = zipfile.ZipFile(io.BytesIO(content)).read(SHEET)
        assert EXERCISES["user_means"].source in sources(packed)

        review = lab.run("cf.review()")
        expect(review).to_contain_text("Mistakes to review: 1.")
        review.get_by_role("button", name="Show the working").click()
        expect(review).to_contain_text("You count each blank as a rating of 0")
        lab.assert_nothing_is_broken()
        review.get_by_role("link").click()
        lab.expect_tab("01_rating_matrix")
        heading = lab.notebook.get_by_role("heading", name=EXERCISES["user_means"].section)
        expect(heading).to_be_in_viewport()

        lab.command("docmanager:open", path=name)
        expect(lab.page.locator(".jp-FileEditor")).to_contain_text("choose Download")
        assert (lab.workspace / name).read_bytes() == content


def test_notebooks_work_alone_and_reopen_on_a_server_without_our_settings(visit, tmp_path):
    shutil.copy(ROOT / LESSON, tmp_path / "lesson.ipynb")
    shutil.copy(ROOT / SHEET, tmp_path / "sheet.ipynb")

    def expect_question(lab, *, live):
        cell = lab.cell('cf.practise("mean_with_blanks")')
        expect(cell.get_by_role("button", name="Check")).to_have_count(int(live))
        still = cell.get_by_text("This is a still picture").locator("visible=true")
        expect(still).to_have_count(int(not live))
        lab.assert_nothing_is_broken()
        return cell

    with visit(tmp_path, plain=True) as lab:
        lab.open("lesson.ipynb")
        lab.run("mean_with_blanks")
        expect_question(lab, live=True)
        lab.run_all()  # Only a notebook whose outputs are all the learner's own is trusted.
        lab.restart_kernel()
        expect_question(lab, live=False)
        lab.save()
        lab.page.goto(lab.page.url.partition("/lab")[0] + "/lab/tree/lesson.ipynb")
        lab.wait_until_restored()
        lab.expect_tab("lesson")
        expect(lab.notebook.get_by_text("model not found").first).to_be_attached()
        expect_question(lab, live=False)
        lab.run("mean_with_blanks")
        expect_question(lab, live=True)

        lab.open("sheet.ipynb")
        lab.run_all()
        answer(lab, "sparsity", EXERCISES["sparsity"].source, "✓ Correct")
        _, name, content = download(lab)
        assert name == "sheet.ipynb"
        assert EXERCISES["sparsity"].source in sources(content)
