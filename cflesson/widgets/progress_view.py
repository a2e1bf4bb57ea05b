"""The first lesson's view of the whole course."""

from cflesson.course.catalogue import installed_course
from cflesson.display import View, render
from cflesson.workspace import locate
from cflesson.workspace.check import check_workspace


def progress() -> View:
    """Show how far you have come in each lesson, and what to do next.

    Exercises are judged from your saved notebooks, as `cflesson check` judges them.
    """
    checkup = check_workspace(installed_course(), locate.find() or locate.current())
    html = render("widgets/overview.html", progress=checkup.progress, problems=checkup.problems)
    return View(html, "\n".join([str(checkup.progress), *checkup.problems]))
