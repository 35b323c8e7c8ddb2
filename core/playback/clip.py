"""An animation with its aliases resolved and its timing worked out."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.animation import Animation, Flip, Frame, Loop, combine_flips
from spritewright.core.model.annotations import Annotations
from spritewright.core.text import quoted, suggestion


class Clip(Struct, frozen=True, dict=True):
    """An animation that is ready to play, with its aliases resolved.

    A *position* indexes `frames`. A *step* indexes one pass, which for ping-pong goes there and back.
    """

    name: str
    frames: tuple[Frame, ...]
    fps: float
    loop: Loop
    flip: Flip

    @cached_property
    def durations_ms(self) -> tuple[float, ...]:
        return tuple(frame.duration_ms or 1000 / self.fps for frame in self.frames)

    @cached_property
    def steps(self) -> tuple[int, ...]:
        """The position shown at each step of one pass."""
        forward = tuple(range(len(self.frames)))
        if self.loop == "pingpong":
            return forward + forward[-2:0:-1]
        if self.loop == "once-pingpong":
            return forward + forward[-2::-1]
        return forward

    @property
    def repeats(self) -> bool:
        return self.loop in ("loop", "pingpong")

    @cached_property
    def _tick_rate(self) -> float:
        """Ticks in a second.

        Time is counted in frames where they are even, else in milliseconds, to keep boundaries exact.
        """
        return self.fps if all(frame.duration_ms is None for frame in self.frames) else 1000

    @cached_property
    def _step_ends(self) -> tuple[float, ...]:
        if all(frame.duration_ms is None for frame in self.frames):
            return tuple(range(1, len(self.steps) + 1))
        return tuple(accumulate(self.durations_ms[position] for position in self.steps))

    @property
    def seconds(self) -> float:
        """The length of one pass."""
        return self._step_ends[-1] / self._tick_rate if self.frames else 0

    def step_start(self, step: int) -> float:
        """Seconds into the pass."""
        return self._step_ends[step - 1] / self._tick_rate if step else 0

    def step_at(self, seconds: float, reverse: bool = False) -> int | None:
        """The step that shows at a time, or None without frames.

        On a boundary it is the step about to be played in that direction.
        """
        ticks = seconds * self._tick_rate
        if not self.frames or not math.isfinite(ticks):
            return None
        ends = self._step_ends
        if self.repeats:
            ticks %= ends[-1]
            if reverse and ticks == 0:
                ticks = ends[-1]
        return min((bisect_left if reverse else bisect_right)(ends, ticks), len(ends) - 1)

    def position_at(self, seconds: float, reverse: bool = False) -> int | None:
        step = self.step_at(seconds, reverse)
        return None if step is None else self.steps[step]


def clip_of(annotations: Annotations, name: str) -> Clip:
    by_name = _first_by_name(annotations.animations)
    if name not in by_name:
        raise SpritewrightError(f"there is no animation {quoted(name)}{suggestion(name, by_name)}")
    return _resolve(by_name[name], by_name, {})


def clips_of(annotations: Annotations) -> tuple[Clip, ...]:
    """One clip for each animation, in order."""
    by_name = _first_by_name(annotations.animations)
    known: dict[str, tuple[Animation, Flip]] = {}
    return tuple(_resolve(animation, by_name, known) for animation in annotations.animations)


def own_clip(animation: Animation) -> Clip:
    """The clip of an animation that is no alias."""
    return Clip(animation.name, animation.frames, animation.fps, animation.loop, animation.flip)


def frame_count(annotations: Annotations) -> int:
    """The number of frames in all animations, with those of an alias counted again."""
    return sum(len(clip.frames) for clip in clips_of(annotations))


def _first_by_name(animations: Iterable[Animation]) -> dict[str, Animation]:
    by_name: dict[str, Animation] = {}
    for animation in animations:
        by_name.setdefault(animation.name, animation)
    return by_name


def _resolve(
    animation: Animation, by_name: Mapping[str, Animation], known: dict[str, tuple[Animation, Flip]]
) -> Clip:
    """The clip of one animation. An alias whose chain is broken or circular gives a clip with no frames.

    `known` remembers the source and flip of each name passed, so that long chains are walked once.
    """
    chain: dict[str, Animation] = {}
    name = animation.alias_of
    while name is not None and name in by_name and name not in chain and name not in known:
        chain[name] = by_name[name]
        name = chain[name].alias_of
    flip: Flip = ""
    if name is None:
        source = next(reversed(chain.values()), animation)
    else:
        source, flip = known.get(name, (Animation(name), flip))
    for link in reversed(chain.values()):
        flip = combine_flips(flip, link.flip)
        known[link.name] = source, flip
    return Clip(animation.name, source.frames, source.fps, source.loop, combine_flips(flip, animation.flip))
