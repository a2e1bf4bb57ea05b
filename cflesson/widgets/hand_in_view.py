"""The button that packs a learner's work and offers it as a download."""

import base64
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import ipywidgets
from IPython.core.getipython import get_ipython

from cflesson.course.catalogue import installed_course
from cflesson.display import View, render
from cflesson.errors import CommandError
from cflesson.widgets.frame import Frame, box, button
from cflesson.workspace import locate, submit
from cflesson.workspace.checked_answers import CheckedAnswer
from cflesson.workspace.latest_work import read_lone_notebooks

_READY = "This packs all that you have saved, and every answer that you have checked since."


def hand_in(assignment: str = "") -> "HandInWidget":
    """Show a button that packs your work, saved or only checked, and gives a link to download it.

    In a workspace, the file is a zip of the whole course. Elsewhere it is the notebook itself.

    Parameters
    ----------
    assignment : str, optional
        The name of an assignment, such as "hw1", to hand in its notebook alone.

    Returns
    -------
    HandInWidget
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.hand_in().button.description
    'Pack my work'
    """
    return HandInWidget(assignment)


class HandInWidget(Frame):
    """The link holds the file's bytes, so it works wherever the server keeps its files."""

    def __init__(self, assignment: str) -> None:
        self._assignment = assignment
        self.result = ipywidgets.HTML()
        self.button = button("Pack my work", self.pack, _dom_classes=["cf-main"])
        super().__init__("Hand in", "Your work", [box("cf-buttons", [self.button]), self.result])
        self._show(waiting=_READY)
        if shell := get_ipython():  # A link that was made before a cell ran may be out of date.
            shell.events.register("pre_run_cell", lambda _: self._show(waiting=_READY))

    def pack(self) -> None:
        self.button.disabled = True
        self._show(waiting="Checking and packing your work. This can take a minute.")
        try:
            self._pack()
        except CommandError as error:
            self._show(problem=str(error))
        except OSError as error:
            self._show(problem=f"`{error.filename}` cannot be used: {error.strerror}.")
        finally:
            self.button.disabled = False

    def still(self) -> View:
        return self.plain_still("To get the button, run the cell above")

    def _pack(self) -> None:
        course, workspace = installed_course(), locate.of_notebook()
        if self._assignment or not (workspace and locate.holds_course(workspace)):
            files, unsaved = read_lone_notebooks(self._assignment or course.edition)
            if self._assignment and len(files) == 1:
                with suppress(CommandError):  # A notebook that cannot be scored is still offered.
                    return self._offer_assignment(next(iter(files.items())), unsaved)
            return self._show(files=files, unsaved=unsaved)
        receipt = submit.pack(course, workspace)
        submit.keep_copy(workspace / submit.FILE_NAME, receipt)
        self._show(files={submit.FILE_NAME: receipt.zip}, unsaved=receipt.unsaved, receipt=receipt)

    def _offer_assignment(self, file: tuple[str, bytes], unsaved: Sequence[CheckedAnswer]) -> None:
        """The notebook itself, or a zip if its answers need other files too."""
        path, content = Path(file[0]), file[1]
        receipt = submit.pack_assignment(installed_course(), path, content)
        files = {f"{path.stem}-submission.zip": receipt.zip} if receipt.files else dict([file])
        self._show(files=files, unsaved=unsaved, receipt=receipt)

    def _show(
        self,
        *,
        waiting: str = "",
        problem: str = "",
        files: Mapping[str, bytes] | None = None,
        unsaved: Sequence[CheckedAnswer] = (),
        receipt: submit.Receipt | None = None,
    ) -> None:
        downloads = {
            name: f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
            for name, content in (files or {}).items()
        }
        self.result.value = render(
            "widgets/hand_in.html",
            waiting=waiting,
            problem=problem,
            downloads=downloads,
            unsaved=[answer.id for answer in unsaved],
            receipt=receipt,
        )
