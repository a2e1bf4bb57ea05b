"""The system calls that confined code may make, enforced through libseccomp."""

import ctypes
import errno
import fcntl
import mmap
import os
import socket
import termios
from collections.abc import Iterable, Iterator
from functools import cache

OPEN_FLAGS_ARGUMENT = {"open": 1, "openat": 2}
_ALLOW, _NOTIFY, _FAIL, _MASKED_EQUALS = 0x7FFF0000, 0x7FC00000, 0x50000, 7
_CLONE_THREAD, _SOCKET_TYPE, _INT = 0x10000, 0xF, 0xFFFFFFFF

# Enough to compute, import, await, and use files and threads. There is no way here to connect to
# anything, start or trace a process, link a file or change its permissions, or reach a keyring.
_UNCONDITIONAL = """
    brk mremap munmap mprotect madvise mbind
    close read readv pread64 write pwrite64 lseek fsync fdatasync ftruncate
    stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat umask
    dup dup2 dup3 flock pipe2 poll ppoll select pselect6 sendto recvfrom
    epoll_create1 epoll_ctl epoll_wait epoll_pwait
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times setitimer
    getpid gettid getppid getuid geteuid getgid getegid getrandom getrusage sysinfo uname
"""


class Condition(ctypes.Structure):
    """libseccomp's test of one argument of a call."""

    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    )


Rule = tuple[str, list[Condition]]  # A call's name, and conditions that must all hold.


def equals(argument: int, value: int, mask: int = _INT) -> Condition:
    return Condition(argument, _MASKED_EQUALS, mask, value)


def has(argument: int, flags: int) -> Condition:
    return equals(argument, flags, mask=flags)


def filter_system_calls() -> None:
    """Make every system call that is not listed fail, for good."""
    rules: list[Rule] = [(name, []) for name in _UNCONDITIONAL.split()]
    # "Not implemented" sends the C library to the older calls, where it tries a newer one first.
    _load([*rules, *_conditional_rules()], _ALLOW, otherwise=_FAIL | errno.ENOSYS)


def notify(rules: Iterable[Rule]) -> int:
    """Make each of these calls wait for a response. Gives the descriptor that reports them."""
    listener = int(_library().seccomp_notify_fd(_load(rules, _NOTIFY, otherwise=_ALLOW)))
    if listener < 0:
        raise OSError("seccomp: this kernel or libseccomp cannot report system calls")
    return listener


def call_number(name: str) -> int:
    return int(_library().seccomp_syscall_resolve_name(name.encode()))


def _conditional_rules() -> Iterator[Rule]:
    """Calls that, with other arguments, would reach other processes or other people's files."""
    yield "clone", [has(0, _CLONE_THREAD)]
    # asyncio wakes itself through a pair of stream sockets, which can reach only each other.
    yield "socketpair", [equals(0, socket.AF_UNIX), equals(1, socket.SOCK_STREAM, _SOCKET_TYPE)]
    yield "kill", [equals(0, os.getpid())]
    yield "tgkill", [equals(0, os.getpid())]
    yield "prlimit64", [equals(0, 0)]
    yield "renameat2", [equals(4, 0)]
    # Memory that is both shared and anonymous can be kept without counting towards the cap.
    for flag in mmap.MAP_SHARED, mmap.MAP_ANONYMOUS:
        yield "mmap", [equals(3, 0, mask=flag)]
    # Before its version 3, Landlock lets O_TRUNC empty a file that is not opened for writing.
    for name, flags in OPEN_FLAGS_ARGUMENT.items():
        yield name, [equals(flags, os.O_RDONLY, mask=os.O_ACCMODE | os.O_TRUNC)]
        yield name, [equals(flags, os.O_WRONLY, mask=os.O_ACCMODE)]
        yield name, [equals(flags, os.O_RDWR, mask=os.O_ACCMODE)]
    # Other commands can have a signal sent to any process, or change a file's attributes.
    for command in "DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK", "SETLK":
        yield "fcntl", [equals(1, getattr(fcntl, f"F_{command}"))]
    for command in "FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD":
        yield "ioctl", [equals(1, getattr(termios, command))]


def _load(rules: Iterable[Rule], action: int, otherwise: int) -> ctypes.c_void_p:
    library = _library()
    context = ctypes.c_void_p(library.seccomp_init(otherwise))
    for name, conditions in rules:  # A call that this processor lacks gets no rule.
        array = (Condition * len(conditions))(*conditions)
        library.seccomp_rule_add_array(context, action, call_number(name), len(array), array)
    if failure := -library.seccomp_load(context):
        raise OSError(failure, f"seccomp: {os.strerror(failure)}")
    return context


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    return library
