"""Undo as a list of labelled values."""

from collections.abc import Callable, Hashable
from functools import partial
from operator import eq
from typing import Generic, TypeVar

T = TypeVar("T")


class History(Generic[T]):
    """The list of states that undo and redo step through.

    `position` indexes `labels`; the first entry is the state as opened.
    """

    def __init__(self, first: T, most_steps: int = 10_000) -> None:
        self.labels = ["Open"]
        self.position = 0
        self.current = first
        """Assigned in one step, so that another thread may read it at any time."""
        self._values = [first]
        self._most_steps = most_steps
        self._series: Hashable = None

    @property
    def can_undo(self) -> bool:
        return self.position > 0

    @property
    def can_redo(self) -> bool:
        return self.position < len(self._values) - 1

    def __getitem__(self, position: int) -> T:
        return self._values[position]

    def push(
        self, label: str, value: T, series: Hashable = None, is_same: Callable[[T], bool] | None = None
    ) -> None:
        """Consecutive edits of one `series` make one step, which is dropped if it ends where it began.

        `is_same` tells whether an earlier value says what this one does, where equality cannot.
        """
        is_same = is_same or partial(eq, value)
        if is_same(self.current):
            return
        if series is not None and series == self._series:
            self.position -= 1
        del self._values[self.position + 1 :], self.labels[self.position + 1 :]
        if self._values[-1] is not self.current and is_same(self._values[-1]):
            self.go_to(self.position)
            return
        self._values.append(value)
        self.labels.append(label)
        if len(self._values) > self._most_steps + 1:
            del self._values[0], self.labels[0]
        self.go_to(len(self._values) - 1)
        self._series = series

    def amend(self, value: T) -> None:
        """Replaces the value of the current step, so that one undo takes back both changes."""
        self._values[self.position] = self.current = value

    def go_to(self, position: int) -> None:
        self.position = min(max(position, 0), len(self._values) - 1)
        self.current = self._values[self.position]
        self.end_series()

    def end_series(self) -> None:
        self._series = None
