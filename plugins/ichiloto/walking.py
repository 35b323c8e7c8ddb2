"""The engine's state machines for which frame a walking player shows."""

import math

from spritewright.plugins.ichiloto.fields import CHARACTER_STANDING, CHARACTER_WALK

_PIXELS_A_POSE = 30
_STANDS_AFTER_MS = 250


class Walk:
    """The walk cycle of the sheet form.

    It keeps running while each step starts before the previous one has expired.
    """

    def __init__(self, frame_ms: int, step_ms: int, idle_frame: int) -> None:
        self._frame_ms, self._step_ms, self._idle_frame = frame_ms, step_ms, idle_frame
        self.stop()

    def stop(self) -> None:
        self.direction: str | None = None
        self._phase_ms = self._left_ms = 0.0

    def step(self, direction: str, pixels: int = 0) -> None:
        if direction != self.direction:
            self.stop()
        self.direction, self._left_ms = direction, self._step_ms

    def pass_time(self, elapsed_ms: float) -> None:
        if elapsed_ms >= self._left_ms:
            self.stop()
        else:
            self._left_ms -= elapsed_ms
            self._phase_ms += elapsed_ms

    def frame(self, facing: str, frames: int) -> int:
        if facing != self.direction:
            return self._idle_frame
        return math.floor((self._phase_ms + 1e-6) / self._frame_ms) % frames


class CharacterWalk(Walk):
    """The walk cycle of the character form, whose poses change with the distance travelled."""

    def __init__(self) -> None:
        super().__init__(1, _STANDS_AFTER_MS, CHARACTER_STANDING)

    def stop(self) -> None:
        super().stop()
        self._travelled = self._last_step = 0

    def step(self, direction: str, pixels: int = 0) -> None:
        super().step(direction)
        self._travelled += self._last_step
        self._last_step = pixels

    def frame(self, facing: str, frames: int) -> int:
        if facing != self.direction:
            return CHARACTER_STANDING
        return CHARACTER_WALK[self._travelled // _PIXELS_A_POSE % len(CHARACTER_WALK)]
