"""Mark submissions on every core, in a pool of processes that each hold a judge."""

import gc
import multiprocessing
import signal
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cflesson.errors import CommandError
from cflesson.execution.backends.base import Backend
from cflesson.execution.backends.process import end_with_parent
from cflesson.grading.mark_submission import mark_submission
from cflesson.grading.results import Result
from cflesson.grading.submissions.collect import Submission
from cflesson.workspace.mark_notebooks import Marker

_marker: Marker  # In a process of the pool.


@contextmanager
def marking(
    submissions: Sequence[Submission],
    marker: Marker,
    *,
    backend: Backend,
    hidden: Iterable[Path],
    jobs: int,
) -> Iterator[Iterator[Result]]:
    """Each result as it is ready.

    `backend` runs students' code, with the files in `hidden` out of its reach.
    """
    with backend:
        marker = replace(marker, launch=backend.launcher(hidden))
        with _pool(min(jobs, len(submissions)), backend.start_method, marker) as pool:
            with _interrupt_delayed():
                tasks = [pool.submit(_mark, one) for one in submissions]
            yield (task.result() for task in as_completed(tasks))


@contextmanager
def _pool(size: int, start_method: str, marker: Marker) -> Iterator[ProcessPoolExecutor]:
    gc.freeze()  # Otherwise each forked process's first collection copies every page of this one.
    context, before = multiprocessing.get_context(start_method), multiprocessing.active_children()
    with ProcessPoolExecutor(size, context, _prepare_process, (marker,)) as pool:
        try:
            yield pool
        except BrokenProcessPool:
            raise CommandError("A marking process was killed. Try fewer, with --jobs.") from None
        finally:
            for worker in multiprocessing.active_children():
                if worker not in before:
                    worker.terminate()


@contextmanager
def _interrupt_delayed() -> Iterator[None]:
    """Hold back Ctrl-C until the end. Python drops one that arrives while it is forking."""
    received: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if received:
        signal.raise_signal(signal.SIGINT)


def _prepare_process(marker: Marker) -> None:
    global _marker
    _marker = marker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    end_with_parent()


def _mark(submission: Submission) -> Result:
    return mark_submission(submission, _marker)
