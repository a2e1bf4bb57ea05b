import subprocess
import sys

import nbformat
import pytest

from cflesson.authoring import build as building
from cflesson.course.catalogue import Course
from cflesson.errors import CommandError
from cflesson.workspace.saved_answers import SavedAnswers

LESSON, EXERCISES, SOLUTIONS = (
    f"{folder}/01_sums.ipynb" for folder in ("notebooks", "exercises", "solutions")
)
TOTAL = "cflesson/course/l01_sums/e1_total.py"


def test_solutions_are_run_and_exercises_are_not(built):
    outputs = {cell.id: cell.get("outputs") for cell in built.read(SOLUTIONS).cells}
    assert outputs["total-example"][0].data["text/plain"] == "9"
    assert not any(cell.get("outputs") for cell in built.read(EXERCISES).cells)


def test_no_live_widget_is_stored(built):
    assert b"IntSlider(value=0)" in built.files()[LESSON]
    assert b"vnd.jupyter.widget" not in built.files()[LESSON]


def test_a_second_build_gives_the_same_bytes(built, checkout):
    (checkout.root / SOLUTIONS).unlink()
    left_behind = checkout.root / "exercises/09_gone.ipynb"
    left_behind.write_bytes(built.files()[EXERCISES])
    result = checkout.build()
    assert "[3/3]" in result.stdout
    assert checkout.files() == built.files()


def test_check_reports_stale_sources_and_text_and_writes_nothing(checkout):
    checkout.edit(TOTAL, 'why="So."', 'why="Here is why."')
    checkout.edit(LESSON, '"4.018"', '"4.02"')
    before = checkout.files()
    result = checkout.build("--check")
    stale = [line for line in result.stdout.splitlines() if line.startswith("Stale")]
    assert (result.returncode, stale) == (1, [f"Stale: {LESSON}", f"Stale: {SOLUTIONS}"])
    assert checkout.files() == before


def test_check_ignores_pictures():
    def drawn(pixels, caption="one"):
        data = {"image/png": pixels, "text/html": f'<img src="data:image/png,{pixels}">{caption}'}
        outputs = [nbformat.v4.new_output("display_data", data)]
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=outputs)])
        return building._words(nbformat.writes(notebook).encode())

    assert drawn("AAAA") == drawn("BBBB") != drawn("BBBB", "two")


def test_a_solution_that_fails_its_checker_stops_everything_even_a_new_edition(checkout):
    checkout.edit(TOTAL, "return sum(stars)", "stars.append(0)\n    return sum(stars)")
    before = checkout.files()
    result = checkout.build("--new-edition")
    assert result.returncode == 2
    assert f'In {SOLUTIONS}, cf.check("total") says' in result.stderr
    assert checkout.files() == before


def test_typed_in_work_is_overwritten_only_by_force(built, checkout):
    checkout.edit(EXERCISES, '"    ..."', '"    return 42"')
    refused = checkout.build("1")
    assert (refused.returncode, EXERCISES in refused.stderr) == (2, True)
    assert b"return 42" in checkout.files()[EXERCISES]
    assert checkout.build("1", "--force").returncode == 0
    assert checkout.files() == built.files()


def test_a_new_edition_changes_the_numbers_and_their_solution(built, checkout):
    assert checkout.build("--new-edition").returncode == 0
    edition = int(checkout.files()["cflesson/course/edition.txt"])
    assert checkout.read(EXERCISES).metadata.cflesson.edition == edition > 1
    old, new = ({c.id: c.source for c in each.read(SOLUTIONS).cells} for each in (built, checkout))
    assert {key for key in old if old[key] != new[key]} == {
        f"added-{part}" for part in ("prompt", "answer", "why")
    }


def test_nbval_passes_what_is_built_and_fails_a_wrong_worked_number(checkout):
    wrong = "notebooks/wrong.ipynb"
    (checkout.root / wrong).write_bytes(checkout.files()[LESSON])
    checkout.edit(wrong, "1.14 / 2.2", "1.14 / 2.3")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-rf", "notebooks"]
    result = subprocess.run(command, cwd=checkout.root, capture_output=True, text=True)
    assert "1 failed, 3 passed" in result.stdout
    assert f"FAILED {wrong}::Cell 0" in result.stdout


@pytest.fixture
def lessons_only(tmp_path):
    """Builds one lesson in this process, with no exercises."""
    empty = Course("cflesson.display", 1)  # A package with no lessons in it.
    (tmp_path / "notebooks").mkdir()

    def build(source, *chosen, report=print):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
        nbformat.write(notebook, tmp_path / LESSON)
        return building.build(empty, tmp_path, chosen, force=False, report=report)

    return build


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("1 / 0", "`1 / 0` raises ZeroDivisionError"),
        ("import warnings\nwarnings.warn('old')", "warns: .*old"),
        ("1;", "ends in `;`"),
        ("import os\nos._exit(1)", "never finishes"),
    ],
)
def test_a_cell_that_nbval_would_fail_is_named(lessons_only, source, complaint):
    with pytest.raises(CommandError, match=f"In {LESSON}, .*{complaint}"):
        lessons_only(source)


def test_a_lesson_saved_during_the_build_is_not_overwritten(lessons_only, tmp_path):
    with pytest.raises(CommandError, match="was saved during the build"):
        lessons_only("1", report=lambda _: (tmp_path / LESSON).write_bytes(b"newer"))
    assert (tmp_path / LESSON).read_bytes() == b"newer"


def test_a_build_touches_no_progress(lessons_only, tmp_path):
    source = (
        "from cflesson.workspace.saved_answers import Saved, SavedAnswers\n"
        "from cflesson.workspace.locate import find\n"
        "SavedAnswers(find()).save('blanks', Saved(['3']))"
    )
    assert lessons_only(source) == [LESSON]
    assert SavedAnswers(tmp_path).all() == {}
    assert not (tmp_path / ".cflesson").exists()


def test_an_unknown_lesson_lists_the_known_ones(lessons_only):
    with pytest.raises(CommandError, match=r"No lesson is called 9\. There are: 01_sums"):
        lessons_only("1", "9")
