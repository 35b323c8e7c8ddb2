"""Running background jobs to their end, as the window's loop does."""

import threading
import time

from spritewright.core.session.background.jobs import Jobs


def strict_jobs():
    """An error in a job fails the test."""

    def reraise(error):
        raise error

    return Jobs(reraise)


def run_out(jobs, update=lambda: None):
    """`update` is called after each result, and may start more jobs."""
    give_up = time.monotonic() + 30
    update()
    while jobs.active:
        assert time.monotonic() < give_up, "the jobs never end"
        jobs.wait(0.05)
        jobs.run_pending()
        update()


def wait_for_result(jobs):
    """Returns once the work of every running job has ended, with its result not yet handled."""
    lanes = {job.lane for job in jobs.active}
    for thread in threading.enumerate():
        if thread.name in lanes:
            thread.join()
