"""`cf.review`: fresh problems for the mistakes that this learner has made."""

import os
import secrets
from pathlib import Path
from urllib.parse import quote

import ipywidgets

from cflesson.checking.questions import ChoiceQuestion, Feedback
from cflesson.course.catalogue import Course, installed_course
from cflesson.display import View, render
from cflesson.widgets.frame import Frame, box, button
from cflesson.widgets.question import feedback_html, working_html
from cflesson.widgets.question_forms import form_for
from cflesson.workspace import locate, review_problems
from cflesson.workspace.mistake_log import VISITS_TO_RETIRE, LoggedMistake, MistakeLog


def review() -> "ReviewWidget":
    """Practise your own mistakes, on fresh problems in which each would give a wrong result.

    They are the mistakes that `cf.check` and the lessons' questions have named. One leaves the list
    when you have avoided it on two later visits. The list is never handed in.

    Returns
    -------
    ReviewWidget
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.review().title
    'Your own mistakes'
    """
    return ReviewWidget(installed_course(), locate.of_notebook())


class ReviewWidget(Frame):
    """One problem at a time. It takes the mistakes in turn, starting with those that are due.

    A problem is spoilt, and no longer counts, once its working is shown or a wrong option is tried.
    """

    def __init__(self, course: Course, workspace: Path | None) -> None:
        self._course, self._workspace, self._log = course, workspace, MistakeLog(workspace)
        self._shown: list[str] = []
        self.current: LoggedMistake | None = None
        self.summary, self.prompt, self.feedback = (ipywidgets.HTML() for _ in range(3))
        self.link = ipywidgets.Output()  # JupyterLab opens a link to a notebook only in an output.
        self.buttons = {
            "Check": button("Check", self.check, _dom_classes=["cf-main"]),
            "Show the working": button("Show the working", self.reveal),
            "Next problem": button("Next problem", self.next_problem),
        }
        self._body = box("cf-stack", [])
        super().__init__("Review", "Your own mistakes", [self.summary, self._body])
        self.next_problem()

    def next_problem(self) -> None:
        self.current, self._is_spoilt, self._body.children = None, False, []
        logged = self._known()
        for mistake in sorted(logged, key=self._turn):
            if mistake.is_retired:
                continue
            seed = secrets.randbits(48)
            if problem := review_problems.deal(self._course, mistake.source, mistake.name, seed):
                self._pose(mistake, problem)
                break
        self._summarise(logged)

    def check(self) -> None:
        assert self.current
        feedback = self.problem.question.mark(self.form.read())
        self._log.made(self.current.source, feedback.mistakes)
        if feedback.status == "correct" and not self._is_spoilt:
            self._log.avoided(self.current.key)
        elif feedback.status == "incorrect" and isinstance(self.problem.question, ChoiceQuestion):
            self._is_spoilt = True
        self._show(feedback)
        self._summarise(self._known())

    def reveal(self) -> None:
        self._is_spoilt = True
        self.feedback.value = working_html(self.problem.question)
        self._summarise(self._known())

    def still(self) -> View:
        return self.plain_still("To get your problems, run the cell above")

    def _known(self) -> list[LoggedMistake]:
        logged = self._log.all().values()
        return [m for m in logged if review_problems.is_known(self._course, m.source, m.name)]

    def _turn(self, mistake: LoggedMistake) -> tuple[bool, int]:
        return not mistake.is_due, self._shown.count(mistake.key)

    def _pose(self, mistake: LoggedMistake, problem: review_problems.ReviewProblem) -> None:
        self._shown.append(mistake.key)
        self.current, self.problem, self.form = mistake, problem, form_for(problem.question, 0)
        self.form.changed = self.check if self.form.marks_at_once else lambda: self._show(None)
        posed, note = problem.question.pose(), self.form.note
        self.prompt.value = render(
            "widgets/review_problem.html", problem=problem, posed=posed, note=note
        )
        html = render("widgets/review_link.html", problem=problem, address=self._address())
        self.link.outputs = (
            {"output_type": "display_data", "data": {"text/html": html}, "metadata": {}},
        )
        buttons = box("cf-buttons", list(self.buttons.values()))
        self._body.children = [self.prompt, self.form.widget, buttons, self.feedback, self.link]
        self._show(None)

    def _address(self) -> str:
        """The link to the lesson's section, or "" if the lesson is not at hand."""
        here = locate.kernel_folder() or Path.cwd().resolve()
        lesson = (self._workspace or here) / "notebooks" / f"{self.problem.lesson.name}.ipynb"
        if not lesson.is_file():
            return ""
        path = Path(os.path.relpath(lesson, here)).as_posix()
        return f"{quote(path)}#{self.problem.section.replace(' ', '-')}"

    def _show(self, feedback: Feedback | None) -> None:
        self.form.show(feedback)
        self.feedback.value = feedback_html(feedback)

    def _summarise(self, logged: list[LoggedMistake]) -> None:
        retired = sum(mistake.is_retired for mistake in logged)
        self.summary.value = render(
            "widgets/review_summary.html",
            active=len(logged) - retired,
            retired=retired,
            visits=VISITS_TO_RETIRE,
            current=next((m for m in logged if self.current and m.key == self.current.key), None),
            is_spoilt=self._is_spoilt,
            is_stored=self._log.file.is_stored,
        )
