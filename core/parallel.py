"""Doing image work on several cores. Pillow, zlib and numpy let other threads run while they work."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from spritewright.core.progress import Progress

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 4
"""Each thread may hold a whole page, so more would cost more memory than they save time."""


def in_parallel(work: Callable[[T], R], items: Sequence[T], progress: Progress, activity: str) -> list[R]:
    """The results in order. The first error in that order is raised, and work not yet begun is dropped.

    `progress` is called on this thread, so it can cancel as usual.
    """
    results: list[R] = []
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS), activity)
    try:
        progress(activity, 0, len(items))
        for result in (pool.map if len(items) > 1 else map)(work, items):
            results.append(result)
            progress(activity, len(results), len(items))
    finally:
        pool.shutdown(cancel_futures=True)
    return results
