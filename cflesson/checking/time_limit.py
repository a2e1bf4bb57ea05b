"""Time limits on a learner's code, by the wall clock or by processor time."""

import ctypes
import signal
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

_TICK_SECONDS = 0.1
ANSWER_SECONDS = 5.0  # For one set of cases, unless the exercise gives its own `seconds`.


class OutOfTime(BaseException):
    """Raised in code that passes its limit. `except Exception` does not catch it."""


class Clock(ABC):
    """Enforces time limits, which may be nested, on the thread that sets them."""

    def __init__(self) -> None:
        self._deadlines: dict[type[BaseException], float] = {}

    @contextmanager
    def limit(self, seconds: float, alarm: type[BaseException] = OutOfTime) -> Iterator[None]:
        """Raise `alarm` after `seconds`, and again at each tick, as a bare `except:` may catch it.

        A limit inside another needs an `alarm` of its own.
        """
        outer = self._deadlines
        with nullcontext() if outer else self._ticking():
            try:
                self._deadlines = outer | {alarm: self._now() + seconds}
                yield
            finally:
                self._deadlines = outer

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the limits that are running, so that other work can be timed on its own."""
        stopped, self._deadlines, began = self._deadlines, {}, self._now()
        try:
            yield
        finally:
            pause = self._now() - began
            self._deadlines = {alarm: deadline + pause for alarm, deadline in stopped.items()}

    def _overdue(self) -> type[BaseException] | None:
        """The alarm of the outermost limit that has passed."""
        now = self._now()
        return next((alarm for alarm, deadline in self._deadlines.items() if now > deadline), None)

    @abstractmethod
    def _now(self) -> float: ...

    @abstractmethod
    def _ticking(self) -> AbstractContextManager[None]:
        """Look for an overdue limit at each tick, and raise its alarm."""


class WallClock(Clock):
    """Counts elapsed time, from a second thread. It works on Windows and in a Jupyter kernel."""

    def _now(self) -> float:
        return time.monotonic()

    @contextmanager
    def _ticking(self) -> Iterator[None]:
        thread, done = ctypes.c_ulong(threading.get_ident()), threading.Event()

        def watch() -> None:
            while not done.wait(_TICK_SECONDS):
                if alarm := self._overdue():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(alarm))

        # A loop over pandas calls lets go of the interpreter so often, and so briefly, that a
        # waiting thread never reaches the usual interval at which it may demand a turn.
        interval = sys.getswitchinterval()
        sys.setswitchinterval(1e-4)
        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            sys.setswitchinterval(interval)
            watcher.join()  # So that no alarm is raised in the code that follows.


class ProcessorClock(Clock):
    """Counts this process's processor time, so a busy machine costs no marks.

    It needs SIGPROF, and so the main thread of a Unix process. `on_tick` is called now and then
    while code runs within its limits.
    """

    def __init__(self, on_tick: Callable[[], object]) -> None:
        super().__init__()
        self._on_tick = on_tick

    def _now(self) -> float:
        return time.process_time()

    @contextmanager
    def _ticking(self) -> Iterator[None]:
        signal.signal(signal.SIGPROF, self._tick)
        signal.siginterrupt(signal.SIGPROF, False)  # A tick must not make a system call fail.
        before = signal.setitimer(signal.ITIMER_PROF, _TICK_SECONDS, _TICK_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, *before)

    def _tick(self, *_: object) -> None:
        if alarm := self._overdue():
            raise alarm
        if self._deadlines:
            self._on_tick()
