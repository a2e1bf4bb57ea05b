"""The interface of a back end."""

import socket
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

# Starts a fresh process that runs `worker.serve`, and leaves nothing of it behind on exit.
Launch = Callable[[], AbstractContextManager[socket.socket]]


class Backend(ABC):
    """A way to run students' code. It is a context manager, which may be entered again.

    `start_method` is how `multiprocessing` must start the processes that are given its `Launch`.
    """

    start_method: str

    @abstractmethod
    def launcher(self, hidden: Iterable[Path] = ()) -> Launch:
        """A function that starts workers. If they are confined, `hidden` is out of their reach."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        return None
