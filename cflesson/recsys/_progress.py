"""A progress bar for long work, shown only to someone who is watching. It leaves nothing behind."""

import io
import sys
from collections.abc import Collection, Iterator
from types import ModuleType
from typing import TypeVar

Step = TypeVar("Step")
DELAY = 1.0  # seconds before a bar appears


def progress(steps: Collection[Step], description: str) -> Iterator[Step]:
    """Each of `steps`, with a bar in a terminal or a live notebook, and silently anywhere else."""
    ipython = _live_notebook() if len(steps) > 1 else None
    if len(steps) < 2 or not (ipython or (sys.stderr and sys.stderr.isatty())):
        yield from steps
        return
    from tqdm import tqdm

    if not ipython:
        yield from tqdm(steps, description, leave=False, delay=DELAY)
        return
    with _NotebookLine(ipython) as line:
        yield from tqdm(steps, description, leave=False, delay=DELAY, file=line, position=0)


def _live_notebook() -> ModuleType | None:
    """IPython, if a person ran this cell. Tools that run whole notebooks accept no typing."""
    ipython = sys.modules.get("IPython")  # The library works without it, so never imports it.
    kernel = getattr(ipython.get_ipython(), "kernel", None) if ipython else None
    return ipython if kernel and kernel.get_parent().get("content", {}).get("allow_stdin") else None


class _NotebookLine(io.TextIOBase):
    """One line of a cell's output, which each write replaces and closing empties.

    tqdm's own notebook bar is a widget, which stays in the saved notebook as a broken link.
    """

    encoding = "utf-8"  # so that tqdm draws with block characters

    def __init__(self, ipython: ModuleType) -> None:
        self._handle, self._shown = ipython.display.DisplayHandle(), False

    def write(self, text: str) -> int:
        if bar := text.strip():
            show = self._handle.update if self._shown else self._handle.display
            show({"text/plain": bar}, raw=True)
            self._shown = True
        return len(text)

    def close(self) -> None:
        if self._shown and not self.closed:
            self._handle.update({}, raw=True)
        super().close()
