"""Expressing uneven frame durations with one frame rate and repeated frames."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

MAX_FPS = 100
_EXACT_MS = 0.5
"""Durations are stored in whole milliseconds by most tools, so 83 ms is 12 fps."""


class EvenTiming(Struct, frozen=True):
    """Uneven durations expressed as one frame rate, with a number of repeats for each frame.

    `error_ms` is the most by which any one frame is too long or too short; 0 when none is noticeably.
    """

    fps: int
    repeats: tuple[int, ...]
    error_ms: float


def even_timing(durations_ms: Sequence[float]) -> EvenTiming:
    """The whole frame rate with the least error, and of those the lowest, which repeats frames least."""
    distinct = Counter(durations_ms)

    def ticks(duration: float, fps: int) -> int:
        return max(1, round(duration * fps / 1000))

    def error(fps: int) -> float:
        worst = max((abs(ticks(ms, fps) * 1000 / fps - ms) for ms in distinct), default=0)
        return 0 if worst <= _EXACT_MS else round(worst, 6)

    fps = min(range(1, MAX_FPS + 1), key=error)
    return EvenTiming(fps, tuple(ticks(duration, fps) for duration in durations_ms), error(fps))
