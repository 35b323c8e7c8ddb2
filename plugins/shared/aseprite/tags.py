"""Aseprite's one timeline of frames, and the tags that name stretches of it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from spritewright.core import Animation, Frame, Loop, Report, round_half_away, tidy
from spritewright.plugins.shared.animations import own_clip
from spritewright.plugins.shared.frame_json import Document
from spritewright.plugins.shared.json_values import Rate

DEFAULT_DURATION_MS = 100
MAX_UNROLLED_FRAMES = 1000

Step = tuple[str, float]
"""A frame of the timeline: its sprite's path and its duration in milliseconds."""

Position = Annotated[int, Meta(ge=0)]
_Count = Annotated[str, Meta(pattern=r"^[0-9]{0,9}\Z")]


class Tag(Struct):
    """A named range of frames.

    `fps` is a key of our own, for a rate that whole milliseconds cannot express.
    """

    name: str
    start: Position = field(name="from")
    end: Position = field(name="to")
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"
    repeat: Position | _Count = 0
    fps: Rate | None = None

    @property
    def passes(self) -> int:
        """How many times the tag plays, or 0 for ever. For ping-pong, each direction is one pass."""
        return int(self.repeat or 0)

    def is_too_long(self, timeline_length: int) -> bool:
        """Whether its repeats are too many to be written out as frames."""
        length = min(self.end + 1, timeline_length) - self.start
        return self.passes > 2 and self.passes * length > MAX_UNROLLED_FRAMES

    def to_animation(self, timeline: Sequence[Step]) -> Animation:
        steps = list(timeline[self.start : self.end + 1])
        if self.direction.endswith("reverse"):
            steps.reverse()
        fps = tidy(self.fps) if self.fps else _usual_fps(steps)
        tick = _whole_ms(1000 / fps) if self.fps else 1000 / fps
        frames = tuple(Frame(sprite, None if duration == tick else duration) for sprite, duration in steps)
        passes = 0 if self.is_too_long(len(timeline)) else self.passes
        frames, loop = _played(frames, self.direction.startswith("pingpong"), passes)
        return Animation(self.name, frames, fps, loop)


def _played(frames: tuple[Frame, ...], is_pingpong: bool, passes: int) -> tuple[tuple[Frame, ...], Loop]:
    if not passes:
        return frames, "pingpong" if is_pingpong else "loop"
    if not is_pingpong:
        return frames * passes, "once"
    if passes == 2:
        return frames, "once-pingpong"
    legs = (frames[-2::-1] if leg % 2 else frames[1:] for leg in range(passes))
    return frames[:1] + sum(legs, ()), "once"


def _usual_fps(steps: Sequence[Step]) -> float:
    durations = Counter(duration for _, duration in steps)
    return tidy(1000 / max(durations, key=durations.__getitem__, default=DEFAULT_DURATION_MS))


def _whole_ms(duration: float) -> int:
    return max(1, round_half_away(duration))


class Timeline:
    """The frames of a file being written.

    An animation reuses frames that already follow one another, or else gets copies at the end.
    """

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = list(steps)
        self.kept = len(steps)
        """How many of the steps are frames that it started with."""
        self._claimed: set[int] = set()
        self._positions: defaultdict[str, list[int]] = defaultdict(list)
        for position, (sprite, _) in enumerate(steps):
            self._positions[sprite].append(position)

    def claim(self, tag: Tag) -> None:
        """Keeps the durations of these frames from being changed for another animation."""
        self._claimed.update(range(tag.start, min(tag.end + 1, len(self.steps))))

    def drop_unclaimed_copies(self) -> None:
        """Removes unused copies of frames from the end, where they would pile up with each save."""
        while self.steps and len(self.steps) - 1 not in self._claimed:
            positions = self._positions[self.steps[-1][0]]
            if len(positions) == 1:
                break
            positions.pop()
            self.steps.pop()
        self.kept = len(self.steps)

    def place(self, animation: Animation, report: Report, near: int = 0) -> Document:
        """The tag's fields, for an animation with frames. `near` is where its tag used to start."""
        wanted = _whole_steps(animation, report)
        is_pingpong = "pingpong" in animation.loop
        # Phaser plays `pingpong_reverse` forwards, so such an animation gets frames of its own.
        orders = [("pingpong", wanted)] if is_pingpong else [("forward", wanted), ("reverse", wanted[::-1])]
        found = ((way, steps, start) for way, steps in orders for start in self._starts(steps, near))
        direction, steps, start = next(found, (*orders[0], len(self.steps)))
        if start == len(self.steps):
            report.change("frames are listed again for tags whose frames or durations differ", animation.name)
            for position, (sprite, _) in enumerate(steps, start):
                self._positions[sprite].append(position)
        self.steps[start : start + len(steps)] = steps
        self._claimed.update(range(start, start + len(steps)))
        tag: Document = {"from": start, "to": start + len(steps) - 1, "direction": direction}
        if animation.loop.startswith("once"):
            tag["repeat"] = "2" if is_pingpong else "1"
        if animation.fps != _usual_fps(wanted):
            tag["fps"] = tidy(animation.fps)
        return tag

    def _starts(self, wanted: Sequence[Step], near: int) -> Iterator[int]:
        for start in sorted(self._positions[wanted[0][0]], key=lambda start: start != near):
            if start + len(wanted) <= len(self.steps) and all(
                self._can_show(position, step) for position, step in enumerate(wanted, start)
            ):
                yield start

    def _can_show(self, position: int, step: Step) -> bool:
        present = self.steps[position]
        return present == step or (present[0] == step[0] and position not in self._claimed)


def _whole_steps(animation: Animation, report: Report) -> list[Step]:
    durations = own_clip(animation).durations_ms
    whole = [_whole_ms(duration) for duration in durations]
    if any(frame.duration_ms not in (None, ms) for frame, ms in zip(animation.frames, whole, strict=True)):
        report.lose("frame durations are rounded to whole milliseconds", animation.name)
    elif any(abs(ms - exact) > 1e-6 for ms, exact in zip(whole, durations, strict=True)):
        report.change("frame rates are written as whole milliseconds", animation.name)
    return [(frame.sprite, ms) for frame, ms in zip(animation.frames, whole, strict=True)]
