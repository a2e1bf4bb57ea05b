"""Cutting large work into blocks, and running them on threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from cflesson.recsys._progress import progress

# How many numbers one step works on: few enough to stay in the processor's cache.
BLOCK = 2**18
MAX_THREADS = 4  # Each holds a block of its own in memory.


def blocks(rows: int, width: int, least: int = 1) -> list[slice]:
    """Cut `rows` rows of `width` numbers each into slices of about `BLOCK` numbers."""
    height = max(least, BLOCK // max(1, width))
    return [slice(top, top + height) for top in range(0, rows, height)]


def on_each(work: Callable[[slice], None], parts: list[slice], description: str) -> None:
    """Do `work` on every part, on a few cores at once: NumPy and SciPy let other threads run.

    Long work shows its progress, under the `description`.
    """
    if len(parts) > 1:
        _keep_freed_memory()
    threads = min(len(parts), os.cpu_count() or 1, MAX_THREADS)
    pool = ThreadPoolExecutor(threads) if threads > 1 else None
    try:
        finished = (pool.map if pool else map)(work, parts)
        for _ in progress(parts, description):
            next(finished)
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)  # so that an interrupt does not wait for the rest


def _keep_freed_memory() -> None:
    """Spare each block the cost of getting its arrays afresh from the operating system.

    glibc keeps freed memory up to twice the largest allocation that it has seen freed, if that
    was under 32 MiB (mallopt(3), M_MMAP_THRESHOLD). This one is never touched, so costs nothing.
    """
    np.empty(30 * 2**20, dtype=np.uint8)
