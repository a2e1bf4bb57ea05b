"""Ask the Linux kernel to restrict this process, for good."""

import ctypes
import errno
import os
import socket
from typing import Any

from cflesson.execution.limits import DISK_BYTES, MAX_FILES

_NEW_MOUNTS, _NEW_IPC, _NEW_PIDS, _THREAD = 0x20000, 0x8000000, 0x20000000, 0x10000
_NO_SUID_OR_DEVICES = 0b110
_SOCKET_TYPE = 0xF
_CAPABILITIES_V3 = 0x20080522
_ALLOW, _FAIL, _MASKED_EQUALS = 0x7FFF0000, 0x50000, 7

# Enough to compute, import, await, and use files and threads. There is no way here to connect to
# anything, start a process, change a file's permissions, reach a keyring or map uncounted memory.
_SYSTEM_CALLS = """
    brk mmap mremap munmap mprotect madvise mbind
    open openat close read readv pread64 write writev pwrite64 lseek fsync fdatasync ftruncate
    stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
    dup dup2 dup3 fcntl flock ioctl pipe2 poll ppoll select pselect6 sendto recvfrom
    epoll_create1 epoll_ctl epoll_wait epoll_pwait
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall kill tgkill
    futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times setitimer
    getpid gettid getppid getuid geteuid getgid getegid getrandom getrusage prlimit64 sysinfo uname
"""


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    )


def isolate(scratch: str) -> None:
    """Mount an empty, capped `scratch`, and let the next child see no process but itself."""
    _libc("unshare", _NEW_MOUNTS | _NEW_IPC | _NEW_PIDS)
    size = f"size={DISK_BYTES},nr_inodes={MAX_FILES}".encode()
    _libc("mount", b"tmpfs", scratch.encode(), b"tmpfs", ctypes.c_ulong(_NO_SUID_OR_DEVICES), size)


def drop_capabilities() -> None:
    _libc("capset", (ctypes.c_uint32 * 2)(_CAPABILITIES_V3, 0), (ctypes.c_uint32 * 6)())


def filter_system_calls() -> None:
    """Make every system call that is not listed fail, through libseccomp."""
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    # "Not implemented" sends the C library to the older calls, where it tries a newer one first.
    rules = ctypes.c_void_p(seccomp.seccomp_init(_FAIL | errno.ENOSYS))
    for name in _SYSTEM_CALLS.split():
        call = seccomp.seccomp_syscall_resolve_name(name.encode())
        seccomp.seccomp_rule_add_array(rules, _ALLOW, call, 0, None)
    for limited, only in {
        b"clone": _Comparison(0, _MASKED_EQUALS, _THREAD, _THREAD),
        # asyncio wakes itself through a pair of stream sockets, which can reach only each other.
        b"socketpair": _Comparison(1, _MASKED_EQUALS, _SOCKET_TYPE, socket.SOCK_STREAM),
    }.items():
        call = seccomp.seccomp_syscall_resolve_name(limited)
        seccomp.seccomp_rule_add_array(rules, _ALLOW, call, 1, ctypes.byref(only))
    if failure := -seccomp.seccomp_load(rules):
        raise OSError(failure, f"seccomp: {os.strerror(failure)}")


def _libc(function: str, *arguments: Any) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), function)(*arguments):
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
