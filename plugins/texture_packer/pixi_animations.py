"""PixiJS's `animations`, which only list frames, and our `playback` beside them, which has the rest."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest

from msgspec import Struct

from spritewright.core import Animation, Frame, OneLine, Value, tidy
from spritewright.plugins.shared.animations import DEFAULT_FPS, flip_of
from spritewright.plugins.shared.frame_json import Document
from spritewright.plugins.shared.json_values import Rate


class Playback(Struct, rename="camel"):
    """How one animation plays: our own addition to the frames that PixiJS lists."""

    fps: Rate = DEFAULT_FPS
    loop: bool = True
    flip_x: bool = False
    flip_y: bool = False
    durations: tuple[Rate | None, ...] = ()
    values: tuple[Mapping[str, Value], ...] = ()

    def to_model(self, name: str, sprites: tuple[str, ...]) -> Animation:
        count = len(sprites)
        frames = tuple(
            Frame(str(sprite), duration and tidy(duration), tuple(values.items()) if values else ())
            for sprite, duration, values in zip_longest(sprites, self.durations[:count], self.values[:count])
        )
        flip = flip_of(self.flip_x, self.flip_y)
        return Animation(name, frames, tidy(self.fps), "loop" if self.loop else "once", flip)


def animations_document(animations: Iterable[Animation]) -> Document:
    by_name = {animation.name: animation for animation in animations}
    return {
        "animations": {name: OneLine([f.sprite for f in its.frames]) for name, its in by_name.items()},
        "playback": {name: OneLine(_playback_document(its)) for name, its in by_name.items()},
    }


def _playback_document(animation: Animation) -> Document:
    document: Document = {"fps": tidy(animation.fps), "loop": animation.loop == "loop"}
    if "h" in animation.flip:
        document["flipX"] = True
    if "v" in animation.flip:
        document["flipY"] = True
    if any(frame.duration_ms for frame in animation.frames):
        document["durations"] = [frame.duration_ms and tidy(frame.duration_ms) for frame in animation.frames]
    if any(frame.values for frame in animation.frames):
        document["values"] = [dict(frame.values) for frame in animation.frames]
    return document
