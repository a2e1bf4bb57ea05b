"""Cutting large work into blocks, and running them on threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

# How many numbers one step works on: few enough to stay in the processor's cache.
BLOCK = 2**18
MAX_THREADS = 4  # Each holds a block of its own in memory.


def blocks(rows: int, width: int, least: int = 1) -> list[slice]:
    """Cut `rows` rows of `width` numbers each into slices of about `BLOCK` numbers."""
    height = max(least, BLOCK // max(1, width))
    return [slice(top, top + height) for top in range(0, rows, height)]


def on_each(work: Callable[[slice], None], parts: list[slice]) -> None:
    """Do `work` on every part, on a few cores at once: sparse products let other threads run."""
    threads = min(len(parts), os.cpu_count() or 1, MAX_THREADS)
    with ThreadPoolExecutor(threads) if threads > 1 else nullcontext() as pool:
        list((pool.map if pool else map)(work, parts))
