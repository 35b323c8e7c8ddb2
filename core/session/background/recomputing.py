"""The one way in which a result is kept up to date in the background."""

import time
from collections.abc import Callable
from functools import partial
from operator import is_
from typing import Generic, TypeVar

from spritewright.core.errors import SpritewrightError
from spritewright.core.progress import CancelledError, Progress
from spritewright.core.session.background.jobs import Job, Jobs

T = TypeVar("T")
Inputs = tuple[object, ...]


class Recomputed(Generic[T]):
    """A value that a worker thread computes again whenever its inputs change.

    `inputs` gives the objects that the value depends on, which are compared by identity. `prepare` gives the
    function for the worker. Both run on the document's thread, as does `take`, which gets each result.
    One job runs at a time, so inputs that change quickly leave no queue. A job whose inputs have changed is
    cancelled at its next report of progress; if it makes none, its result is still the newest `value`.

    With a `title` the job shows its progress. Once cancelled, it waits for other inputs or for `resume`.
    """

    def __init__(
        self,
        jobs: Jobs,
        lane: str,
        inputs: Callable[[], Inputs],
        prepare: Callable[[], Callable[[Progress], T]],
        take: Callable[[T], None] = lambda _: None,
        quiet_seconds: float = 0,
        title: str = "",
    ) -> None:
        self.value: T | None = None
        self._jobs, self._lane, self._title = jobs, lane, title
        self._inputs, self._prepare, self._take = inputs, prepare, take
        self._quiet_seconds = quiet_seconds
        self._wanted: Inputs | None = None
        self._finished: Inputs | None = None
        self._unfinished: tuple[Job, Inputs] | None = None
        self._due = 0.0

    @property
    def is_current(self) -> bool:
        return _are_same(self._inputs(), self._finished)

    @property
    def is_cancelled(self) -> bool:
        if self._unfinished is None:
            return False
        job, inputs = self._unfinished
        return job.cancelled and _are_same(self._inputs(), inputs)

    @property
    def is_pending(self) -> bool:
        return not self.is_current and not self.is_cancelled

    def resume(self) -> None:
        if self.is_cancelled:
            self._unfinished = None

    def update(self, may_start: bool = True, is_urgent: bool = False) -> None:
        """Call often. Starts a job once the inputs have rested for `quiet_seconds`, unless it `is_urgent`."""
        inputs, now = self._inputs(), time.monotonic()
        if not _are_same(inputs, self._wanted):
            self._wanted, self._due = inputs, now + self._quiet_seconds
        if (
            may_start
            and (is_urgent or now >= self._due)
            and self.is_pending
            and not self._jobs.is_busy(self._lane)
        ):
            self._start(inputs)

    def forget(self) -> None:
        """Drops a value that should not be shown while the next is computed."""
        self.value = self._finished = self._unfinished = None

    def _start(self, inputs: Inputs) -> None:
        compute = self._prepare()

        def progress(report: Progress, activity: str, done: int, total: int) -> None:
            if not _are_same(inputs, self._wanted):
                raise CancelledError
            report(activity, done, total)

        def done(value: T) -> None:
            self.value, self._finished, self._unfinished = value, inputs, None
            self._take(value)

        def failed(error: Exception) -> None:
            # The same inputs would fail again in every frame.
            self.value, self._finished, self._unfinished = None, inputs, None
            raise error

        job = self._jobs.start(
            self._lane, lambda report: compute(partial(progress, report)), done, self._title, failed
        )
        self._unfinished = job, inputs


def or_its_error(compute: Callable[[Progress], T]) -> Callable[[Progress], T | SpritewrightError]:
    """For a value whose bad input is shown in its place, and not reported as a failure."""

    def attempt(progress: Progress) -> T | SpritewrightError:
        try:
            return compute(progress)
        except SpritewrightError as error:
            return error.with_traceback(None)

    return attempt


def _are_same(inputs: Inputs, others: Inputs | None) -> bool:
    return others is not None and all(map(is_, inputs, others))
