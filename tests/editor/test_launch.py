"""Deciding whether the window should wait for its file."""

import pytest

from spritewright.core.progress import CancelledError
from spritewright.editor import launch


def read(monkeypatch, steps, seconds_each):
    progress = launch._Impatience()
    for done in range(steps + 1):
        monkeypatch.setattr(launch.time, "process_time", lambda done=done: done * seconds_each)
        progress("Reading frames", done, steps)


def test_the_window_waits_for_a_short_reading_but_not_for_a_long_one(monkeypatch):
    read(monkeypatch, 2000, 0.0005)
    with pytest.raises(CancelledError):
        read(monkeypatch, 2000, 0.005)
    assert launch.time.process_time() < 0.2
