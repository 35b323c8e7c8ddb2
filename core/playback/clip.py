"""An animation with its aliases resolved and its timing worked out."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import asdict, replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.animation import Animation, Flip, Frame, Loop, combine_flips
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.markers import ExactValues, Values, Vec
from spritewright.core.text import quoted, suggestion


class Clip(Struct, frozen=True, dict=True):
    """An animation that is ready to play, with its aliases resolved.

    A *position* indexes `frames`. A *step* indexes the first pass, which for ping-pong goes there and back.
    Later passes begin at `loop_step`.
    """

    name: str
    frames: tuple[Frame, ...]
    fps: float
    loop: Loop
    flip: Flip
    loop_from: int = 0
    values: Values = ()

    @cached_property
    def durations_ms(self) -> tuple[float, ...]:
        return tuple(frame.duration_ms or 1000 / self.fps for frame in self.frames)

    @cached_property
    def steps(self) -> tuple[int, ...]:
        """The position shown at each step of one pass."""
        forward = tuple(range(len(self.frames)))
        if self.loop == "pingpong":
            return forward + forward[-2 : self.loop_step : -1]
        if self.loop == "once-pingpong":
            return forward + forward[-2::-1]
        return forward

    @property
    def repeats(self) -> bool:
        return self.loop in ("loop", "pingpong")

    @property
    def loop_step(self) -> int:
        """The step, and position, that a loop returns to: `loop_from` where that applies, and otherwise 0."""
        return self.loop_from if self.repeats and 0 < self.loop_from < len(self.frames) else 0

    def position_before(self, position: int) -> int | None:
        """The frame that plays before this one. The first has none, unless the animation loops back to it."""
        if position or self.loop != "loop" or self.loop_step or len(self.frames) < 2:
            return position - 1 if position else None
        return len(self.frames) - 1

    @cached_property
    def travel(self) -> tuple[Vec, ...]:
        """How far the actor has come on each step, before any flip or scale."""
        moves = (self.frames[position].move for position in self.steps)
        return tuple(accumulate(moves, lambda so_far, move: (so_far[0] + move[0], so_far[1] + move[1])))

    def travel_on(self, step: int, loops: float = 0) -> Vec:
        """How far the actor has come on a step, after its loop has returned so many times."""
        (x, y), (end_x, end_y) = self.travel[step], self.travel[-1]
        lead_x, lead_y = self.travel[self.loop_step - 1] if self.loop_step else (0, 0)
        return x + loops * (end_x - lead_x), y + loops * (end_y - lead_y)

    def travel_at(self, seconds: float) -> Vec:
        """How far the actor has come at a time since the start, over all passes."""
        step = self.step_at(seconds)
        return (0, 0) if step is None else self.travel_on(step, self._wrapped(seconds * self._tick_rate)[0])

    @property
    def loop_seconds(self) -> float:
        """The length of a later pass. It is never 0, even for a very short loop after a very long lead-in."""
        return max(self.seconds - self.step_start(self.loop_step), math.ulp(self.seconds))

    def _wrapped(self, ticks: float) -> tuple[float, float]:
        """How often a loop has returned by this time, and the time within the first pass that looks alike."""
        lead_in = self._step_ends[self.loop_step - 1] if self.loop_step else 0
        if not self.repeats or 0 <= ticks < lead_in:
            return 0, ticks
        passes, into_loop = divmod(ticks - lead_in, max(self._step_ends[-1] - lead_in, math.ulp(lead_in)))
        return passes, lead_in + into_loop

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
        """The length of the first pass."""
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
        ticks = self._wrapped(ticks)[1]
        if self.repeats and reverse and ticks in (0, ends[self.loop_step - 1]):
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
    known: dict[str, Clip] = {}
    return tuple(_resolve(animation, by_name, known) for animation in annotations.animations)


def own_clip(animation: Animation) -> Clip:
    """The clip of an animation that is no alias."""
    return Clip(*(getattr(animation, field) for field in Clip.__struct_fields__))


def as_animation(clip: Clip) -> Animation:
    """An animation that is no alias, and plays as the clip does."""
    return Animation(**asdict(clip))


def frame_count(annotations: Annotations) -> int:
    """The number of frames in all animations, with those of an alias counted again."""
    return sum(len(clip.frames) for clip in clips_of(annotations))


def _first_by_name(animations: Iterable[Animation]) -> dict[str, Animation]:
    by_name: dict[str, Animation] = {}
    for animation in animations:
        by_name.setdefault(animation.name, animation)
    return by_name


def _resolve(animation: Animation, by_name: Mapping[str, Animation], known: dict[str, Clip]) -> Clip:
    """The clip of one animation. An alias whose chain is broken or circular gives a clip with no frames.

    `known` remembers the clip of each name passed, so that long chains are walked once.
    """
    chain: dict[str, Animation] = {}
    name = animation.alias_of
    while name is not None and name in by_name and name not in chain and name not in known:
        chain[name] = by_name[name]
        name = chain[name].alias_of
    clip = None if name is None else known.get(name, own_clip(Animation(name)))
    for link in reversed(chain.values()):
        clip = known[link.name] = _through(link, clip)
    return _through(animation, clip)


def _through(animation: Animation, source: Clip | None) -> Clip:
    """The clip of an alias of `source`, or without one, of an animation that has its own frames."""
    if source is None:
        return own_clip(animation)
    values = ExactValues({**dict(source.values), **dict(animation.values)}.items())
    return replace(
        source, name=animation.name, flip=combine_flips(source.flip, animation.flip), values=values
    )
