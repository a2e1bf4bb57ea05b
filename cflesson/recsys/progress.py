"""A progress bar for someone who is watching. It leaves nothing behind."""

import sys
import time
from collections.abc import Iterator, Sequence
from types import ModuleType

PATIENCE = 1.0  # seconds before a bar appears in a notebook


def tracked(steps: Sequence[str]) -> Iterator[str]:
    """Each of `steps`, with a bar in a terminal or a live notebook, and silently anywhere else."""
    if ipython := _live_notebook():
        yield from _in_notebook(steps, ipython)
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(steps, "Comparing", console=Console(stderr=True), transient=True)
    else:
        yield from steps


def _live_notebook() -> ModuleType | None:
    """IPython, if a person ran this cell. Tools that run whole notebooks accept no typing."""
    ipython = sys.modules.get("IPython")  # The library works without it, so never imports it.
    kernel = getattr(ipython.get_ipython(), "kernel", None) if ipython else None
    return ipython if kernel and kernel.get_parent().get("content", {}).get("allow_stdin") else None


def _in_notebook(steps: Sequence[str], ipython: ModuleType) -> Iterator[str]:
    began, bar, shown = time.monotonic(), ipython.display.DisplayHandle(), False
    try:
        for done, step in enumerate(steps):
            if time.monotonic() - began > PATIENCE:
                text = f"{'█' * done}{'░' * (len(steps) - done)} {done} of {len(steps)}: {step}"
                (bar.update if shown else bar.display)({"text/plain": text}, raw=True)
                shown = True
            yield step
    finally:
        if shown:
            bar.update({}, raw=True)
