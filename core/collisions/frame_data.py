"""When an attack can hurt, over one pass of its animation."""

from itertools import groupby, pairwise

from msgspec import Struct

from spritewright.core.collisions.hit_table import Track
from spritewright.core.model.markers import tidy
from spritewright.core.playback.time_units import MILLISECONDS, TimeUnit


class FrameData(Struct, frozen=True):
    """The start-up, active and recovery times of an attack.

    The four times add up to one pass. `gap_ms` lies between the active windows, if there are several.
    """

    startup_ms: float
    active_ms: float
    gap_ms: float
    recovery_ms: float
    windows_ms: tuple[tuple[float, float], ...]

    def text(self, unit: TimeUnit = MILLISECONDS) -> str:
        times = {"start-up": self.startup_ms, "active": self.active_ms, "recovery": self.recovery_ms}
        text = ", ".join(f"{name} {unit.text(time)}" for name, time in times.items())
        if self.gap_ms:
            text += f", {unit.text(self.gap_ms)} between {len(self.windows_ms):,} windows"
        return text

    __str__ = text


def frame_data(attack: Track) -> FrameData | None:
    """The timing of an attack.

    A frame is active if it has the marker, whether or not it hits. None if no frame has it.
    """
    clip = attack.clip
    windows = []
    time = 0.0
    for is_active, positions in groupby(clip.steps, key=lambda position: bool(attack.shapes[position])):
        start, time = time, time + sum(clip.durations_ms[position] for position in positions)
        if is_active:
            windows.append((start, time))
    if not windows:
        return None
    active_ms = sum(end - start for start, end in windows)
    gap_ms = sum(later[0] - earlier[1] for earlier, later in pairwise(windows))
    startup, active, gap, recovery = map(_rounded, (windows[0][0], active_ms, gap_ms, time - windows[-1][1]))
    return FrameData(startup, active, gap, recovery, tuple((_rounded(a), _rounded(b)) for a, b in windows))


def _rounded(milliseconds: float) -> float:
    return tidy(round(milliseconds, 3))
