"""Mark submissions on every core. Each worker has a judge, and a sandbox for it to ask."""

import gc
import multiprocessing
import signal
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from cflesson.errors import CommandError
from cflesson.execution.backends.bubblewrap import Sandbox, bubblewrap
from cflesson.execution.backends.process import end_with_parent
from cflesson.files import write_atomically
from cflesson.grading.reports import feedback_page
from cflesson.grading.results import Result, mark_submission
from cflesson.grading.submissions.collect import Student, Submission
from cflesson.workspace.marker import Marker


@contextmanager
def marking(
    submissions: Sequence[Submission],
    pages: Mapping[Student, Path],
    marker: Marker,
    *,
    confined: bool,
    jobs: int,
) -> Iterator[Iterator[Result]]:
    """Each result as it is ready. Feedback goes straight to `pages`, so that none piles up."""
    if confined:
        bubblewrap()
    gc.freeze()  # Otherwise each forked worker's first collection copies every page of this one.
    context = multiprocessing.get_context("fork" if confined else "spawn")
    before = multiprocessing.active_children()
    with ProcessPoolExecutor(min(jobs, len(submissions)), context, _begin) as pool:
        try:
            tasks = [
                pool.submit(_mark, one, pages[one.student], marker, confined) for one in submissions
            ]
            yield (task.result() for task in as_completed(tasks))
        except BrokenProcessPool:
            raise CommandError("A marking process was killed. Try fewer, with --jobs.") from None
        finally:
            for worker in multiprocessing.active_children():
                if worker not in before:
                    worker.terminate()


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    end_with_parent()


@cache
def _sandbox() -> Sandbox:
    """It is a new program, so it inherits no seed or expected value. It ends with the worker."""
    return Sandbox()


def _mark(submission: Submission, page: Path, marker: Marker, confined: bool) -> Result:
    if confined:
        marker = replace(marker, launch=_sandbox().launch)
    result, marked = mark_submission(submission, marker)
    write_atomically(page, feedback_page(submission.name or result.student.label, result, marked))
    return result
