"""What `cf.check` keeps of each verdict: the status, the answer's code and the named mistakes."""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cflesson.checking.by_hand import STUDENT_ID
from cflesson.checking.verdict import Verdict
from cflesson.course.catalogue import installed_course
from cflesson.workspace import locate
from cflesson.workspace.checked_answers import CheckedAnswer, CheckedAnswers, code_behind
from cflesson.workspace.mistake_log import MistakeLog
from cflesson.workspace.progress import KnownStatuses
from cflesson.workspace.work_files import is_lesson_cell, is_solutions_folder


def record_check(verdict: Verdict, namespace: Mapping[str, Any], assignment: str = "") -> None:
    """Record a verdict on the answer in `namespace`, if that is the learner's own work."""
    history, workspace = _cells_run(namespace), locate.of_notebook()
    if verdict.status == "not_attempted" or (history and is_lesson_cell(history[-1])):
        return
    folder = locate.kernel_folder() or Path.cwd().resolve()
    if workspace and is_solutions_folder(str(folder.relative_to(workspace))):
        return
    course = installed_course()
    if verdict.id in course.exercises:
        MistakeLog(workspace).made(verdict.id, verdict.mistakes)
    if code := code_behind(verdict.id, history):
        code = code_behind(STUDENT_ID, history) + code if verdict.student_id else code
        scope, is_correct = assignment or course.edition, verdict.status == "correct"
        answer = CheckedAnswer(scope, verdict.id, code, is_correct, time.time())
        if CheckedAnswers(workspace).save(answer) and not assignment:
            KnownStatuses(course, workspace).update({verdict.id: verdict.status})


def _cells_run(namespace: Mapping[str, Any]) -> list[str]:
    """The text of each cell that the kernel has run, or none outside a kernel."""
    with suppress(KeyError, AttributeError):
        return list(namespace["get_ipython"]().history_manager.input_hist_raw)
    return []
