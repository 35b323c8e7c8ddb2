"""Playing a clip at any speed and in either direction."""

import math

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.playback.clip import Clip


class Player(Struct, frozen=True):
    """The state of playback of one clip.

    `time` is seconds into the pass. A negative speed plays in reverse.
    """

    clip: Clip
    time: float = 0
    speed: float = 1
    playing: bool = True

    @property
    def position(self) -> int | None:
        """The index of the frame shown; None if the clip has no frames."""
        return self.clip.position_at(self.time, reverse=self.speed < 0)

    @property
    def finished(self) -> bool:
        """Only a clip that plays once finishes, and only after its last frame has had its full time."""
        if self.clip.repeats or not self.clip.frames:
            return False
        return self.time <= 0 if self.speed < 0 else self.time >= self.clip.seconds

    def restarted(self) -> "Player":
        return replace(self, time=self.clip.seconds if self.speed < 0 else 0, playing=True)

    def advanced(self, seconds: float) -> "Player":
        time = self.time + seconds * self.speed
        if not self.playing or not self.clip.frames or not math.isfinite(time):
            return self
        if self.clip.repeats:
            # Once it has come to the loop it stays there, also when it is played backwards.
            start = self.clip.step_start(self.clip.loop_step)
            if self.time >= start or time >= start:
                time = start + (time - start) % self.clip.loop_seconds
            elif time < 0:
                time = start + time % self.clip.loop_seconds
            return replace(self, time=time)
        player = replace(self, time=min(max(time, 0), self.clip.seconds))
        return replace(player, playing=not (self.speed and player.finished))
