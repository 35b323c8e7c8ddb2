"""How long work reports its progress and is cancelled."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the steps done and the steps in all. It cancels by raising."""


class CancelledError(Exception):
    """The exception with which a `Progress` abandons the work. Nothing has been written by then."""


def no_progress(activity: str, done: int, total: int) -> None:
    """The `Progress` for callers who show none."""
