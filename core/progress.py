"""How long work reports its progress and is cancelled."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[str, int, int], None]
"""Called with what is being done, the steps done and the steps in all. It cancels by raising."""


class CancelledError(Exception):
    """The exception with which a `Progress` abandons the work. Nothing has been written by then."""


def no_progress(activity: str, done: int, total: int) -> None:
    """The `Progress` for callers who show none."""


def reporting(items: Collection[T], activity: str, progress: Progress) -> Iterator[T]:
    """Yields the items, and reports each as one step of the activity."""
    for done, item in enumerate(items):
        progress(activity, done, len(items))
        yield item
