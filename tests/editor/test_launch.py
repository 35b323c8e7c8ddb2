"""Deciding whether the window should wait for its file."""

import pytest

from spritewright.core.progress import CancelledError
from spritewright.editor import launch


def read(monkeypatch, steps, seconds_each, sources=1):
    progress = launch._Impatience()
    for source in range(sources):
        for done in range(steps + 1):
            now = (source * steps + done) * seconds_each
            monkeypatch.setattr(launch.time, "process_time", lambda now=now: now)
            progress("Reading frames", done, steps)


def test_the_window_waits_for_a_short_reading_but_not_for_a_long_one(monkeypatch):
    read(monkeypatch, 2000, 0.0002)
    with pytest.raises(CancelledError):
        read(monkeypatch, 2000, 0.005)
    assert launch.time.process_time() < 0.2


def test_short_readings_of_many_sources_add_up_to_a_long_one(monkeypatch):
    with pytest.raises(CancelledError):
        read(monkeypatch, 100, 0.001, sources=30)
    assert launch.time.process_time() < 0.6
