"""Each notebook alone in an empty folder, in Notebook 6: the nearest to Colab that runs offline.

Only an environment made from `.ci/colab-versions.txt` has Notebook 6.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from cflesson.workspace.saved_answers import FOLDER_VARIABLE

CHECKOUT = Path(__file__).parents[2]
LESSONS = sorted(CHECKOUT.glob("notebooks/*.ipynb"))
SECONDS_TO_WAIT = 120

pytestmark = pytest.mark.skipif(
    not any(each.version.startswith("6.") for each in distributions(name="notebook")),
    reason="Notebook 6 is not installed; .ci/run runs this on Colab's versions",
)


@pytest.fixture(scope="module")
def notebook_6(chromium, tmp_path_factory):
    """The server's record of itself."""
    home = tmp_path_factory.mktemp("notebook6")
    (home / "content").mkdir()
    command = [sys.executable, "-m", "notebook", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    private = ("HOME", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    environment = os.environ | dict.fromkeys(private, str(home)) | {FOLDER_VARIABLE: ""}
    with socket.create_server(("127.0.0.1", 0)) as free:
        command.append(f"--port={free.getsockname()[1]}")
    with subprocess.Popen(command, env=environment, cwd=home / "content") as process:
        try:
            deadline, server = time.monotonic() + SECONDS_TO_WAIT, None
            while not server:
                assert process.poll() is None and time.monotonic() < deadline, "it never started"
                time.sleep(0.05)
                with suppress(StopIteration, json.JSONDecodeError):
                    server = json.loads(next(home.glob("nbserver-*.json")).read_bytes())
            yield server
        finally:
            process.terminate()


@pytest.fixture
def open_alone(chromium, notebook_6, tmp_path):
    """Gives a way to open a copy of a notebook in a folder of its own, with an idle kernel."""
    expect.set_options(timeout=SECONDS_TO_WAIT * 1000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(SECONDS_TO_WAIT * 1000)

        def open_alone(path):
            folder = Path(notebook_6["notebook_dir"], tmp_path.name)
            folder.mkdir()
            shutil.copy(path, folder)
            address = f"{notebook_6['url']}notebooks/{folder.name}/{path.name}"
            page.goto(f"{address}?token={notebook_6['token']}")
            page.wait_for_function(
                "!!window.Jupyter?.notebook?.kernel?.comm_manager.targets['jupyter.widget']"
            )
            page.wait_for_selector(".kernel_idle_icon")
            return page

        yield open_alone
        page.evaluate("new Promise(done => Jupyter.notebook.session.delete(done, done))")


def run_all(page):
    page.evaluate("Jupyter.notebook.execute_all_cells()")
    expect(page.locator(".input_prompt", has_text="*")).to_have_count(0)
    assert page.locator(".output_error, .output_stderr").all_inner_texts() == []


def answer_user_means(page, result):
    page.locator(".code_cell .CodeMirror", has_text="def user_means").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(f"def user_means(matrix): return {result}")
    run_all(page)


def move_and_reset(explorer):
    view = explorer.locator(".cf-view")
    before = view.text_content()
    control = explorer.locator(".ui-slider-handle, select").first
    if control.evaluate("control => control.tagName") == "SELECT":
        control.select_option(index=int(control.evaluate("menu => menu.selectedIndex") == 0))
    else:
        control.press("ArrowRight")
    expect(view).not_to_have_text(before)
    explorer.get_by_role("button", name="Reset").click()
    expect(view).to_have_text(before)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_widget_of_a_lesson_comes_alive(open_alone, lesson):
    page = open_alone(lesson)
    code = "\n".join(
        "".join(cell["source"])
        for cell in json.loads(lesson.read_bytes())["cells"]
        if cell["cell_type"] == "code"
    )
    run_all(page)
    explorers = page.locator(".cf-frame:has(.cf-view svg)")
    expect(explorers).to_have_count(len(re.findall(r"cf\.explorers\.", code)))
    questions = page.locator(".cf-frame:has(button:text-is('Show the working'))")
    expect(questions).to_have_count(len(re.findall(r"cf\.practise\(", code)))
    for explorer in explorers.all():
        move_and_reset(explorer)
    for question in questions.all():
        before = question.text_content()
        question.get_by_role("button", name="Show the working").click()
        expect(question).not_to_have_text(before)


def test_questions_are_marked(open_alone):
    page = open_alone(CHECKOUT / "notebooks/01_rating_matrix.ipynb")
    run_all(page)
    number = page.locator(".cf-frame", has_text="A mean with blanks")
    for typed, said in [("3", "You count each blank as a rating of 0"), ("3.75", "✓ Correct")]:
        number.get_by_label("mean of Hana").fill(typed)
        number.get_by_label("mean of Hana").press("Enter")
        expect(number).to_contain_text(said)

    order = page.locator(".cf-frame:has(.cf-placed)")
    first, second, *rest = order.locator(".cf-placed").all_inner_texts()
    order.get_by_role("button", name="↓").first.click()
    expect(order.locator(".cf-placed")).to_have_text([second, first, *rest])


def test_a_typed_answer_is_diagnosed(open_alone):
    page = open_alone(CHECKOUT / "exercises/01_rating_matrix.ipynb")
    answer_user_means(page, "matrix.fillna(0).mean(axis=1)")
    verdict = page.locator(".cf", has_text="✗ Not yet: user_means")
    expect(verdict).to_contain_text("You count each blank as a rating of 0")


def test_the_hand_in_is_the_notebook_with_the_answer_that_was_never_saved(open_alone):
    page = open_alone(CHECKOUT / "exercises/01_rating_matrix.ipynb")
    answer_user_means(page, "matrix.mean(axis=1)")
    expect(page.locator(".cf", has_text="✓ Correct: user_means")).to_have_count(1)
    page.get_by_role("button", name="Pack my work").click()
    with page.expect_download() as download:
        page.locator(".cf-frame a[download]").click()
    assert download.value.suggested_filename == "01_rating_matrix.ipynb"
    assert "return matrix.mean(axis=1)" in Path(download.value.path()).read_text("utf-8")
