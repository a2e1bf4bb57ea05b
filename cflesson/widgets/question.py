"""Ask one of a lesson's questions, mark it at once, and remember the answer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import ipywidgets

from cflesson.checking.questions import Answer, Feedback, LabelQuestion, NumberQuestion, Question
from cflesson.checking.verdict import HEADINGS
from cflesson.course.catalogue import installed_course
from cflesson.display import View, render
from cflesson.errors import CommandError
from cflesson.widgets.explorer import as_image
from cflesson.widgets.frame import Frame, box, button
from cflesson.widgets.question_forms import form_for
from cflesson.workspace import locate
from cflesson.workspace.mistake_log import MistakeLog
from cflesson.workspace.saved_answers import Saved, SavedAnswers

TURNS = {"← Previous": -1, "Next →": 1}


def practise(name: str) -> "QuestionWidget":
    """Ask the question called `name`. It carries no points, so try as often as you like.

    Parameters
    ----------
    name : str
        The question's name, as the lesson gives it.

    Returns
    -------
    QuestionWidget
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.practise("mean_with_blanks").title
    'A mean with blanks'
    """
    question = installed_course().question(name)
    return QuestionWidget(question, SavedAnswers(locate.of_notebook() or Path.cwd()))


def feedback_html(feedback: Feedback | None, notice: str = "") -> str:
    return render("widgets/feedback.html", feedback=feedback, notice=notice, headings=HEADINGS)


def working_html(question: Question, problem: int = 0) -> str:
    return render("widgets/working.html", lines=question.pose(problem).working, why=question.why)


class QuestionWidget(Frame):
    """A question, the form for its answer, and the feedback under them.

    It keeps the answer to each problem that it has shown, so the learner can go back to any.
    """

    def __init__(self, question: Question, store: SavedAnswers) -> None:
        self.question, self._store = question, store
        self.prompt, self.table, self.feedback = (ipywidgets.HTML() for _ in range(3))
        self._answers: dict[int, Answer] = {0: ()}
        self._holder = box("cf-wrap", [])
        self.buttons = {"Check": button("Check", self.check, _dom_classes=["cf-main"])}
        actions: dict[str, Callable[[], None]] = {"Show the working": self.reveal}
        if isinstance(question, NumberQuestion):
            actions["Another one"] = partial(self._another, question)
            actions |= {text: partial(self._turn, way) for text, way in TURNS.items()}
        self.buttons |= {text: button(text, action) for text, action in actions.items()}
        buttons = box("cf-buttons", list(self.buttons.values()))
        parts = [self.prompt, self._holder, buttons, self.feedback]
        super().__init__("Practise", question.title, parts)
        self._pose(0)
        self._still = self._picture()  # Taken now, so that it is the same for everyone.
        self._restore()

    def check(self) -> None:
        answer = self.form.read()
        feedback = self.question.mark(answer, self.problem)
        attempted = feedback.status != "not_attempted" or any(answer)
        erased = any(self._answers[self.problem]) and not attempted
        self._answers[self.problem] = answer
        source = (
            self.question.exercise if isinstance(self.question, LabelQuestion) else self.question
        )
        MistakeLog(locate.of_notebook()).made(source.id, feedback.mistakes)
        saved = Saved(list(answer), self.problem, feedback.status == "correct")
        self._show(feedback, notice=self._save(saved) if attempted or erased else "")

    def reveal(self) -> None:
        self.feedback.value = working_html(self.question, self.problem)

    def still(self) -> View:
        return self._still

    def _another(self, question: NumberQuestion) -> None:
        self._pose(question.fresh(sorted(self._answers)))

    def _turn(self, way: int) -> None:
        """Go to the problem before or after this one, among those already shown."""
        seen = sorted(self._answers)
        if 0 <= (place := seen.index(self.problem) + way) < len(seen):
            self._pose(seen[place])

    def _pose(self, problem: int) -> None:
        answer = self._answers.setdefault(problem, ())
        self.problem, self.form = problem, form_for(self.question, problem)
        self.form.write(answer)
        self.form.changed = self.check if self.form.marks_at_once else lambda: self._show(None)
        posed = self.question.pose(problem)
        place, count = sorted(self._answers).index(problem), len(self._answers)
        self.prompt.value = render(
            "widgets/prompt.html", text=posed.text, note=self.form.note, place=place, count=count
        )
        for text in TURNS.keys() & self.buttons.keys():
            self.buttons[text].disabled = not 0 <= place + TURNS[text] < count
            self.buttons[text].layout.display = None if count > 1 else "none"
        self.table.value = render("widgets/table.html", cells=posed.cells)
        beside = [] if self.form.holds_table or posed.table.empty else [self.table]
        self._holder.children = [*beside, self.form.widget]
        self._show(self.question.mark(self.form.read(), problem) if any(answer) else None)

    def _show(self, feedback: Feedback | None, notice: str = "") -> None:
        self.form.show(feedback)
        self.feedback.value = feedback_html(feedback, notice)

    def _restore(self) -> None:
        try:
            saved = self._store.get(self.question.id)
        except CommandError as error:
            return self._show(None, notice=str(error))
        if saved:
            self._answers |= saved.answers
            self._pose(saved.problem)

    def _save(self, saved: Saved) -> str:
        """Nothing if the answer was saved; otherwise, why not."""
        try:
            self._store.save(self.question.id, saved)
        except OSError as error:
            return f"This answer was not saved in `{self._store.folder}`: {error.strerror}."
        except CommandError as error:
            return f"This answer was not saved. {error}"
        return ""

    def _picture(self) -> View:
        posed, form = self.question.pose(), self.form
        image = as_image(form.picture) if form.picture else ""
        html = render(
            "widgets/practice_still.html", frame=self, posed=posed, form=form, image=image
        )
        return View(html, "\n".join([self.title, posed.text, *form.listed]))
