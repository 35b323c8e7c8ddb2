"""Running background jobs to their end, as the window's loop does."""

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
