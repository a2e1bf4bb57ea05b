"""The connection to a worker: pickles go out, and only bounded text ever comes back."""

import pickle
import socket
import time

from cflesson.checking.protocol import Reply
from cflesson.execution.messages import Start
from cflesson.execution.resource_limits import MAX_SLOWDOWN

MAX_REPLY_BYTES = 4 * 2**20
HEARTBEAT = b" "  # JSON may start with spaces, so these need not be taken out of a reply.
_SECONDS_TO_START = 120


class WorkerLostError(Exception):
    """Raised when a worker gives no usable reply. `reply` says what happened instead."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def handshake(connection: socket.socket, start: Start) -> None:
    """Send `start` and wait for the reply, so that starting is not timed as the student's work."""
    exchange(connection, start, _SECONDS_TO_START)


def exchange(connection: socket.socket, message: object, seconds: float) -> bytes:
    """Send `message`, and wait for the reply until `seconds` pass with no sign of work."""
    try:
        return _exchange(connection, pickle.dumps(message), seconds)
    except TimeoutError:
        raise WorkerLostError(Reply("timeout")) from None
    except (EOFError, OSError):
        text = "Python stopped while this ran: the code exits, crashes or runs out of memory."
        raise WorkerLostError(Reply("error", message=text)) from None


def _exchange(connection: socket.socket, message: bytes, seconds: float) -> bytes:
    deadline = time.monotonic() + seconds * MAX_SLOWDOWN
    connection.settimeout(seconds)
    connection.sendall(message)
    received = bytearray()
    while not received.endswith(b"\n"):
        if time.monotonic() > deadline:
            raise TimeoutError
        if not (chunk := connection.recv(2**16)):
            raise EOFError
        received += chunk
        if len(received) > MAX_REPLY_BYTES:
            text = f"Your results take over {MAX_REPLY_BYTES >> 20} MB, far more than was asked."
            raise WorkerLostError(Reply("error", message=text))
    return bytes(received)
