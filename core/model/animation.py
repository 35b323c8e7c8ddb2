"""Animations as the author states them. `playback.clip` resolves aliases and works out the timing."""

from typing import Literal

from spritewright.core.model.markers import Flip as Flip
from spritewright.core.model.markers import Marker, Valued, Values, Vec

Loop = Literal["loop", "once", "pingpong", "once-pingpong"]

LOOPS: tuple[Loop, ...] = ("loop", "once", "pingpong", "once-pingpong")
FLIPS: tuple[Flip, ...] = ("", "h", "v", "hv")
DEFAULT_FPS = 10
BLANK = ""
"""The `sprite` of a frame that shows nothing. Files say null."""


class Frame(Valued, frozen=True, gc=False):
    """One use of a picture in an animation. `pose_of` gives what it amounts to.

    It shows the sprite with this path for `duration_ms` (above 0), or else for one tick of the fps.
    Its `markers` replace the sprite's of the same names, and `hide` names those of the sprite to leave out.
    Art and markers are mirrored about the pivot by `flip`, and then shifted by `offset`. The actor itself
    travels by `move` as the frame begins. With `new_swing`, what has been hit already can be hit again.
    """

    sprite: str
    duration_ms: float | None = None
    values: Values = ()
    markers: tuple[Marker, ...] = ()
    hide: tuple[str, ...] = ()
    offset: Vec = (0, 0)
    flip: Flip = ""
    move: Vec = (0, 0)
    new_swing: bool = False

    @property
    def own_names(self) -> set[str]:
        """The marker names for which the frame, and not its picture, decides."""
        return {*self.hide, *(marker.name for marker in self.markers)}


class Animation(Valued, frozen=True, gc=False):
    """A named sequence of frames. A loop returns to the frame `loop_from`, and those before it play once.

    With `alias_of`, the frames, fps and way of looping are that animation's. The alias's own flip and values
    are laid over that animation's.
    """

    name: str
    frames: tuple[Frame, ...] = ()
    fps: float = DEFAULT_FPS
    loop: Loop = "loop"
    flip: Flip = ""
    alias_of: str | None = None
    loop_from: int = 0
    values: Values = ()


def flipped(step: Vec, flip: Flip) -> Vec:
    return -step[0] if "h" in flip else step[0], -step[1] if "v" in flip else step[1]


def combine_flips(first: Flip, second: Flip) -> Flip:
    """Flipping twice about one axis cancels."""
    return FLIPS[FLIPS.index(first) ^ FLIPS.index(second)]
