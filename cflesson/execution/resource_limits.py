"""What a student's process may use."""

import sys
from contextlib import suppress

if sys.platform == "linux":
    import resource

STATEMENT_SECONDS = 10
MAX_CHECKS = 20  # How many times one answer is judged in one run of a notebook, before its end.
MAX_SLOWDOWN = 10  # On a busy machine, a time limit stretches up to this many times.
MEMORY_BYTES = 2 * 2**30
DISK_BYTES = 64 * 2**20
MAX_FILES = 2000
TOTAL_WRITE_BYTES = 2**30  # Under Landlock, in one run of a notebook, deleted files included.

# Thread pools and allocators reserve address space by the core, which would eat the memory cap.
ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONSAFEPATH": "1",
    "PYTHONUTF8": "1",
}


def cap_resources() -> None:
    """Have the kernel hold this process to the limits. Only Linux can."""
    if sys.platform == "linux":
        for kind, most in {
            resource.RLIMIT_AS: MEMORY_BYTES,
            resource.RLIMIT_FSIZE: DISK_BYTES,
            resource.RLIMIT_NOFILE: 256,
            resource.RLIMIT_NPROC: 8192,
            resource.RLIMIT_CORE: 0,
        }.items():
            with suppress(ValueError):  # It is held to less already.
                resource.setrlimit(kind, (most, most))
