"""Inside the sandbox: import pandas once, then fork a confined process for each notebook.

This process never reads a student's code or a case, so a child inherits nothing of another's.
The grader sends a socket to have a child started on it, and then a byte to have that child killed.
"""

import gc
import os
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from functools import partial

from cflesson.execution.backends import linux_restrictions
from cflesson.execution.limits import SCRATCH
from cflesson.execution.worker import serve


def main() -> None:
    gc.freeze()  # Otherwise a child's first collection copies every page of its parent.
    control = socket.socket(fileno=os.dup(sys.stdin.fileno()))
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as connection:
            keeper = _fork(partial(_keep, control, connection))
        if os.waitpid(keeper, 0)[1]:
            sys.exit(1)


def _keep(control: socket.socket, connection: socket.socket) -> None:
    linux_restrictions.isolate(SCRATCH)
    student = _fork(partial(_study, control, connection))
    connection.close()
    control.recv(1)
    os.kill(student, signal.SIGKILL)
    os.waitpid(student, 0)


def _study(control: socket.socket, connection: socket.socket) -> None:
    control.close()
    os.setsid()  # A signal to its own process group must reach nobody else.
    linux_restrictions.drop_capabilities()
    linux_restrictions.filter_system_calls()
    serve(connection, SCRATCH)


def _fork(job: Callable[[], None]) -> int:
    if child := os.fork():
        return child
    try:
        job()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
