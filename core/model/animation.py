"""Animations as the author states them. `playback.clip` resolves aliases and works out the timing."""

from typing import Literal

from msgspec import Struct

from spritewright.core.model.markers import Valued, Values

Loop = Literal["loop", "once", "pingpong", "once-pingpong"]
Flip = Literal["", "h", "v", "hv"]

LOOPS: tuple[Loop, ...] = ("loop", "once", "pingpong", "once-pingpong")
FLIPS: tuple[Flip, ...] = ("", "h", "v", "hv")
DEFAULT_FPS = 10


class Frame(Valued, frozen=True, gc=False):
    """One frame of an animation.

    It shows the sprite with this path for `duration_ms` (above 0), or else for one tick of the fps.
    """

    sprite: str
    duration_ms: float | None = None
    values: Values = ()


class Animation(Struct, frozen=True):
    """A named sequence of frames.

    With `alias_of`, the frames, fps and loop mode are that animation's and only the flip is its own.
    """

    name: str
    frames: tuple[Frame, ...] = ()
    fps: float = DEFAULT_FPS
    loop: Loop = "loop"
    flip: Flip = ""
    alias_of: str | None = None


def combine_flips(first: Flip, second: Flip) -> Flip:
    """Flipping twice about one axis cancels."""
    return FLIPS[FLIPS.index(first) ^ FLIPS.index(second)]
