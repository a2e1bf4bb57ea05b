"""The first lesson's view of the whole course."""

from cflesson.classroom import workspace
from cflesson.classroom.marking.checkup import check_workspace
from cflesson.display import View, render


def progress() -> View:
    """Show how far you have come in each lesson, and what to do next.

    Exercises are judged from your saved notebooks, as `cflesson check` judges them.
    """
    checkup = check_workspace(workspace.find() or workspace.current())
    html = render("widgets/overview.html", progress=checkup.progress, problems=checkup.problems)
    return View(html, "\n".join([str(checkup.progress), *checkup.problems]))
