"""The line to a student's process: pickles go out, and only bounded text ever comes back."""

import pickle
import socket
import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from cflesson.checking.asking import Reply, Request

MOST_REPLY_BYTES = 4 * 2**20
_SECONDS_TO_START = 120
# Starts a fresh process that runs `student.serve`, and leaves nothing of it behind on exit.
Launch = Callable[[], AbstractContextManager[socket.socket]]


class LostError(Exception):
    """The process gave no usable reply, and is of no more use. `reply` says what happened."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def greet(line: socket.socket) -> None:
    """Wait until the process is ready, so that its start is not timed as the student's work."""
    exchange(line, Request(""), _SECONDS_TO_START)


def exchange(line: socket.socket, message: object, seconds: float) -> Reply:
    """Send `message`, and wait no more than `seconds` for the whole of the reply."""
    try:
        return Reply.parse(_exchange(line, pickle.dumps(message), time.monotonic() + seconds))
    except TimeoutError:
        raise LostError(Reply("timeout")) from None
    except (EOFError, OSError):
        text = "Python stopped while this ran: the code exits, crashes or runs out of memory."
        raise LostError(Reply("error", message=text)) from None


def _exchange(line: socket.socket, message: bytes, deadline: float) -> bytes:
    _until(deadline, line).sendall(message)
    received = bytearray()
    while not received.endswith(b"\n"):
        if not (chunk := _until(deadline, line).recv(2**16)):
            raise EOFError
        received += chunk
        if len(received) > MOST_REPLY_BYTES:
            text = f"Your results take over {MOST_REPLY_BYTES >> 20} MB, far more than was asked."
            raise LostError(Reply("error", message=text))
    return bytes(received)


def _until(deadline: float, line: socket.socket) -> socket.socket:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    line.settimeout(left)
    return line
