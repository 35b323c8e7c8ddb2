"""A limit on the memory that decoded frames take, however many a project has."""

import threading
from collections import deque
from collections.abc import Callable
from weakref import WeakMethod


class PixelBudget:
    """Counts decoded pictures, and releases those that were decoded first once they pass `most_bytes`."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes
        self._decoded: deque[tuple[WeakMethod[Callable[[], None]], int]] = deque()
        self._bytes = 0
        self._lock = threading.Lock()

    def spend(self, size: int, release: Callable[[], None]) -> None:
        """A picture that would crowd out all others, such as a very long strip, is not counted and stays."""
        if size > self.most_bytes // 4:
            return
        with self._lock:
            self._decoded.append((WeakMethod(release), size))
            self._bytes += size
            while self._bytes > self.most_bytes:
                oldest, freed = self._decoded.popleft()
                self._bytes -= freed
                if release_oldest := oldest():
                    release_oldest()


FRAME_BUDGET = PixelBudget(224 * 1024 * 1024)
"""For pictures that hold one frame or one strip.

The pages of an atlas are not budgeted. Their sprites are visited in any order, so a page that was released
could be decoded again for every one of them.
"""
