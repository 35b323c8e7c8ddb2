"""When an attack can hurt, over one pass of its animation."""

from itertools import pairwise

from msgspec import Struct

from spritewright.core.collisions.hit_table import Track
from spritewright.core.model.markers import Vec, tidy
from spritewright.core.playback.time_units import MILLISECONDS, TimeUnit
from spritewright.core.text import number_text


class FrameData(Struct, frozen=True):
    """The start-up, active and recovery times of an attack.

    The four times add up to one pass. Each active window is a swing, which can hit once, and `gap_ms` lies
    between them. `travel` is how far the attacker has come by the end of the pass.
    """

    startup_ms: float
    active_ms: float
    gap_ms: float
    recovery_ms: float
    windows_ms: tuple[tuple[float, float], ...]
    travel: Vec = (0, 0)

    def text(self, unit: TimeUnit = MILLISECONDS) -> str:
        times = {"start-up": self.startup_ms, "active": self.active_ms, "recovery": self.recovery_ms}
        text = ", ".join(f"{name} {unit.text(time)}" for name, time in times.items())
        if len(self.windows_ms) > 1:
            text += f", {len(self.windows_ms):,} hits"
            text += f" with {unit.text(self.gap_ms)} between" if self.gap_ms else ""
        return f"{text}, travels {self.travel_text()}" if any(self.travel) else text

    def travel_text(self) -> str:
        x, y = map(number_text, self.travel)
        return f"{x},{y} px" if self.travel[1] else f"{x} px"

    __str__ = text


def frame_data(attack: Track) -> FrameData | None:
    """The timing of an attack.

    A frame is active if it has the marker, whether or not it hits. None if no frame has it.
    """
    clip = attack.clip
    windows: list[tuple[float, float]] = []
    time, was_active = 0.0, False
    for position, shapes in zip(clip.steps, attack.shapes, strict=True):
        start, time = time, time + clip.durations_ms[position]
        if shapes:
            goes_on = was_active and not clip.frames[position].new_swing
            windows.append((windows.pop()[0] if goes_on else start, time))
        was_active = bool(shapes)
    if not windows:
        return None
    active_ms = sum(end - start for start, end in windows)
    gap_ms = sum(later[0] - earlier[1] for earlier, later in pairwise(windows))
    startup, active, gap, recovery = map(_rounded, (windows[0][0], active_ms, gap_ms, time - windows[-1][1]))
    x, y = map(_rounded, attack.axes.turned(clip.travel[-1]))
    rounded = tuple((_rounded(start), _rounded(end)) for start, end in windows)
    return FrameData(startup, active, gap, recovery, rounded, (x, y))


def _rounded(number: float) -> float:
    return tidy(round(number, 3))
