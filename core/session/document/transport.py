"""The one clock that the timeline, the preview and the stage share."""

from dataclasses import dataclass

from spritewright.core.playback.clip import Clip
from spritewright.core.playback.player import Player

JUST_INSIDE = 1e-6
"""Seconds past a frame's start, so that the frame shows in either direction of play."""


@dataclass
class Transport:
    """The playback clock.

    With `following`, the canvas shows the frame being played; otherwise it stays on the one selected.
    """

    seconds: float = 0
    speed: float = 1
    playing: bool = False
    following: bool = True

    def play(self, clip: Clip | None) -> None:
        """A clip that plays once starts again if it stands on its last frame."""
        if clip and clip.frames and not clip.repeats:
            last = 0 if self.speed < 0 else len(clip.steps) - 1
            if clip.step_at(self.seconds) == last:
                self.seconds = Player(clip, speed=self.speed).restarted().time
        self.playing = self.following = True

    def advance(self, elapsed: float, clip: Clip | None) -> None:
        """Time wraps and ends with `clip`. Without one it runs on, as the stage needs."""
        if not self.playing:
            return
        if clip is None:
            self.seconds += elapsed * self.speed
            return
        player = Player(clip, self.seconds, self.speed).advanced(elapsed)
        self.seconds, self.playing = player.time, player.playing

    def seek(self, clip: Clip, position: int) -> None:
        self.seconds = clip.step_start(position) + JUST_INSIDE
