"""`cf.progress`: the start page's view of the whole course."""

from cflesson.course.catalogue import installed_course
from cflesson.display import View, render
from cflesson.workspace import locate
from cflesson.workspace.check import update_progress
from cflesson.workspace.progress import progress_page

_ALONE = (
    "This notebook is not in a workspace, so it cannot see your other notebooks. That is normal on "
    "Colab. Each notebook of exercises keeps your work, and `cf.check` shows your results there."
)


def progress() -> View:
    """Show how far you have come in each lesson, and what to do next.

    Exercises are judged as `cflesson check` judges them: from your saved notebooks, and from the
    answers that you have checked since.

    Returns
    -------
    View
        A link to the next step, and a table with a row for each lesson.

    Examples
    --------
    In a folder with the course's `notebooks/` and `exercises/`, before any work:

    >>> import contextlib, pathlib, tempfile
    >>> import cflesson as cf
    >>> with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    ...     for name in ("notebooks", "exercises"):
    ...         pathlib.Path(name).mkdir()
    ...     print(cf.progress().text.splitlines()[-1])
    Next: Read “The rating matrix”: notebooks/01_rating_matrix.ipynb
    """
    workspace = locate.of_notebook()
    if workspace is None or not locate.holds_course(workspace):
        return View(
            render("note.html", heading="Your progress", paragraphs=[_ALONE], code=""), _ALONE
        )
    report = update_progress(installed_course(), workspace)
    assert report.progress
    return progress_page(report.progress, report.problems, report.unsaved)
