"""Keeping Python's cycle collector out of the way while many small objects are built."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Parsed files hold no cycles, yet searching them again and again can take as long as parsing.

    A thread that turns the collector off always turns it on again, and no other thread touches it, so it
    ends up on however threads interleave. If the host program has turned it off, it stays off.
    """
    if not gc.isenabled():
        yield
        return
    try:
        gc.disable()
        yield
    finally:
        gc.enable()
