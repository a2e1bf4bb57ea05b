"""The sandbox's fork server: it imports pandas once, and forks a confined worker for each run.

It never reads a student's code or a case, so a worker inherits nothing of another's. Its standard
input is a control socket, on which it sends one byte once confinement is shown to work, and another
once it is ready. For each worker, the grader sends a connection and a lease. A supervisor process
reads the policy from the lease, starts the worker, and kills it when the lease is closed.
"""

import gc
import json
import os
import select
import signal
import socket
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from cflesson.execution.backends import seccomp
from cflesson.execution.backends.bubblewrap import Namespaces
from cflesson.execution.backends.confinement import Confinement, Policy, call_libc
from cflesson.execution.backends.landlock import Landlock

_CONFINEMENTS: dict[str, Callable[[Policy], Confinement]] = {
    "bubblewrap": Namespaces,
    "landlock": Landlock,
}
_SET_PARENT_DEATH_SIGNAL = 1
Job = Callable[[str], None]  # It is given the scratch folder.


def main(method: str) -> None:
    gc.disable()
    control = socket.socket(fileno=os.dup(sys.stdin.fileno()))
    confine = _CONFINEMENTS[method]
    if os.waitpid(_fork(partial(_test, confine, control)), 0)[1]:
        sys.exit(1)
    control.sendall(b"+")

    from cflesson.execution.worker import serve

    gc.freeze()  # Otherwise a child's first collection copies every page of its parent.
    gc.enable()
    with suppress(OSError):
        control.sendall(b"+")
        while descriptors := socket.recv_fds(control, 1, 2)[1]:
            connection, lease = (socket.socket(fileno=one) for one in descriptors)
            with connection, lease:
                _fork(partial(_supervise, confine, serve, connection, lease, control))
            _reap_children(os.WNOHANG)
    _reap_children(0)  # Each supervisor removes its scratch folder first.
    os._exit(0)


def _reap_children(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def _test(confine: Callable[[Policy], Confinement], control: socket.socket) -> None:
    """Confine a process that does nothing. An exception says why that cannot be done."""
    with confine(_read_policy(control)) as confinement:
        _, failed = os.waitpid(_fork(partial(_run_confined, confinement, lambda _: None, [])), 0)
    os._exit(bool(failed))


def _supervise(
    confine: Callable[[Policy], Confinement],
    serve: Callable[[socket.socket, str], None],
    connection: socket.socket,
    lease: socket.socket,
    control: socket.socket,
) -> None:
    with confine(_read_policy(lease)) as confinement:
        job = partial(serve, connection)
        worker = _fork(partial(_run_confined, confinement, job, [lease, control]))
        try:
            connection.close()
            closed = select.poll()
            for one in lease, control:
                closed.register(one, select.POLLRDHUP)
            confinement.supervise(closed)
        finally:
            os.kill(worker, signal.SIGKILL)
            os.waitpid(worker, 0)


def _run_confined(confinement: Confinement, job: Job, inherited: list[socket.socket]) -> None:
    for one in inherited:
        one.close()
    os.setsid()  # A signal to its own process group must reach nobody else.
    os.environ.update(HOME=confinement.scratch, TMPDIR=confinement.scratch)
    _drop_capabilities()
    call_libc("prctl", _SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
    confinement.restrict()
    seccomp.filter_system_calls()
    job(confinement.scratch)


def _drop_capabilities() -> None:
    version_3 = 0x20080522
    call_libc("capset", struct.pack("Ii", version_3, 0), bytes(24))


def _read_policy(source: socket.socket) -> Policy:
    with source.makefile("rb") as lines:
        return Policy(**json.loads(lines.readline()))


def _fork(job: Callable[[], None]) -> int:
    if child := os.fork():
        return child
    try:
        job()
        os._exit(0)
    except BaseException as error:
        print(error, file=sys.stderr)  # The grader gives the last line as the reason.
    finally:
        os._exit(1)
