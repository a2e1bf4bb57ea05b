import nbformat
import pytest

from cflesson.authoring.generate_notebooks import exercise_notebook
from cflesson.course.catalogue import installed_course
from cflesson.errors import CommandError
from cflesson.workspace import locate as workspace

COURSE = installed_course()


@pytest.fixture
def own(tmp_path, monkeypatch):
    """The usual workspace, not made yet, in a home folder that is also the current one."""
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cflesson-workspace"


@pytest.fixture
def checkout(own, tmp_path, monkeypatch):
    for name in workspace.FOLDERS:
        (tmp_path / "checkout" / name).mkdir(parents=True)
    nbformat.write(
        exercise_notebook(COURSE, COURSE.lessons[0]), tmp_path / "checkout/exercises/01.ipynb"
    )
    monkeypatch.chdir(tmp_path / "checkout/exercises")
    return tmp_path / "checkout"


def test_a_workspace_is_found_from_anywhere_inside_it(checkout):
    assert workspace.find() == workspace.find(checkout / "exercises/01.ipynb") == checkout
    assert workspace.find(checkout.parent) is None


def test_outside_any_workspace_the_usual_one_is_meant(own):
    assert workspace.default() == own
    with pytest.raises(CommandError, match="cflesson start"):
        workspace.current()
    (own / ".cflesson").mkdir(parents=True)
    assert workspace.current() == own


def test_a_checkout_gives_way_to_the_learners_own_folder_until_it_is_worked_in(checkout, own):
    assert (workspace.default(), workspace.current()) == (own, checkout)
    (own / ".cflesson").mkdir(parents=True)
    assert workspace.current() == own
    path = checkout / "exercises/01.ipynb"
    path.write_bytes(path.read_bytes().replace(b"    ...", b"    return 1"))
    assert workspace.default() == workspace.current() == checkout


def test_another_courses_folders_are_not_taken_over(checkout, own):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("print('physics')")])
    nbformat.write(notebook, checkout / "exercises/01.ipynb")
    assert workspace.default() == own
