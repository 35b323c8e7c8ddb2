"""Work that runs on another thread, and hands its result back to the thread that owns the document."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from spritewright.core.progress import CancelledError, Progress

T = TypeVar("T")


@dataclass(eq=False)
class Job:
    """One piece of background work. With a `title`, it is shown with its progress and a Cancel button."""

    title: str
    lane: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None] | None
    keeps_result: bool = False
    activity: str = ""
    fraction: float = 0
    cancelled: bool = False
    started: float = math.inf
    """By the monotonic clock. A job that waits in its lane has not started."""

    def report(self, activity: str, done: int, total: int) -> None:
        if self.cancelled:
            raise CancelledError
        self.activity, self.fraction = activity, done / max(total, 1)


class Jobs:
    """Runs jobs on worker threads, and hands their results to the thread that calls `run_pending`.

    The jobs of one lane run one after another, each after the result of the last has been handled.
    Except for `post`, use it from one thread.
    """

    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        self._on_error = on_error
        self._inbox: deque[Callable[[], None]] = deque()
        self._has_post = threading.Event()
        self._lanes: dict[str, deque[Job]] = {}
        self._held: list[threading.Thread] | None = None

    @property
    def active(self) -> list[Job]:
        return [job for lane in self._lanes.values() for job in lane]

    def is_busy(self, lane: str) -> bool:
        return lane in self._lanes

    def start(
        self,
        lane: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        title: str = "",
        failed: Callable[[Exception], None] | None = None,
        keeps_result: bool = False,
    ) -> Job:
        """A cancelled job calls neither `done` nor `failed`, even if its work had already ended.

        With `keeps_result`, cancelling only stops the work at its next report of progress. That is for work
        that writes files, since what it has written must be taken note of.
        """
        job = Job(title, lane, work, done, failed, keeps_result)
        queue = self._lanes.setdefault(lane, deque())
        queue.append(job)
        if len(queue) == 1:
            self._launch(job)
        return job

    def cancel(self, lane: str) -> None:
        for job in self._lanes.get(lane, ()):
            job.cancelled = True

    def post(self, call: Callable[[], None]) -> None:
        self._inbox.append(call)
        self._has_post.set()

    def wait(self, seconds: float) -> None:
        """Returns early if something arrives."""
        self._has_post.wait(max(seconds, 0))

    def run_pending(self) -> bool:
        """Returns whether anything had arrived."""
        self._has_post.clear()
        calls = [self._inbox.popleft() for _ in range(len(self._inbox))]
        for call in calls:
            try:
                call()
            except Exception as error:
                self._on_error(error)
        return bool(calls)

    @contextmanager
    def held_back(self) -> Iterator[None]:
        """Jobs that fall due begin only afterwards, so that they do not slow this thread down."""
        held = self._held = []
        try:
            yield
        finally:
            self._held = None
            for thread in held:
                thread.start()

    def _launch(self, job: Job) -> None:
        job.started = time.monotonic()
        thread = threading.Thread(target=self._run, args=(job,), name=job.lane, daemon=True)
        if self._held is None:
            thread.start()
        else:
            self._held.append(thread)

    def _run(self, job: Job) -> None:
        outcome: Callable[[], None] | None = None
        try:
            job.report(job.title, 0, 1)
            outcome = partial(job.done, job.work(job.report))
        except CancelledError:
            pass
        except Exception as error:
            outcome = partial(job.failed or self._on_error, error)
        self.post(partial(self._finish, job, outcome))

    def _finish(self, job: Job, outcome: Callable[[], None] | None) -> None:
        try:
            # Only this thread can tell, as a job may be cancelled while its result waits in the inbox.
            if outcome and (job.keeps_result or not job.cancelled):
                outcome()
        finally:
            queue = self._lanes[job.lane]
            queue.popleft()
            if queue:
                self._launch(queue[0])
            else:
                del self._lanes[job.lane]
