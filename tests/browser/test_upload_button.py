"""Lesson 07's upload button, with real files sent from the browser."""

import nbformat
import pytest
from playwright.sync_api import expect

CLUB = "Name;Alien;<i>Brave</i> $1 or $2;Coco\nAda;4,5;5;1\nCarla;4;x;\n"


@pytest.fixture(scope="module")
def notebook(lab):
    sources = ["import cflesson as cf\n\ncf.upload_ratings()", 'cf.recommend_from("absent.csv")']
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata=kernel), lab.workspace / "u.ipynb"
    )
    lab.open("u.ipynb")
    lab.run_all()
    yield lab.notebook
    lab.close()
    (lab.workspace / "u.ipynb").unlink()


def send(frame, name, text):
    with frame.page.expect_file_chooser() as chooser:
        frame.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def test_a_file_with_a_slip_is_settled_by_menus_twice_over(lab, notebook):
    frame = notebook.locator(".cf-frame")
    for _ in range(2):
        send(frame, "club.csv", CLUB)
        expect(frame).to_contain_text("holds 'x', which is not a number")
        frame.get_by_label("Your choice").select_option(label="Not rated: x")
        frame.get_by_role("button", name="Continue").click()
        frame.get_by_label("Recommend for").select_option(label="Carla")
        expect(frame).to_contain_text("Recommended for Carla")
        expect(frame.locator("table")).to_contain_text("<i>Brave</i> $1 or $2")
    assert not list(lab.workspace.rglob("club.csv"))


def test_after_a_file_that_cannot_be_used_another_works(notebook):
    frame = notebook.locator(".cf-frame")
    send(frame, "export.zip", "not a zip")
    expect(frame).to_contain_text("export.zip: The zip cannot be opened")
    send(frame, "mine.csv", "Title,Year,Rating\nLife of Brian,1979,5\n")
    expect(frame).to_contain_text("Matched 1 of your 1 ratings")


def test_a_wrong_name_in_a_cell_gives_one_line(notebook):
    shown = notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']").inner_text()
    assert shown.startswith("There is no file at") and len(shown.strip().splitlines()) == 1
