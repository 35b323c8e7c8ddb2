"""The file that Phaser's `load.animation` takes."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from spritewright.core import Animation, Frame, Loop, OneLine, Value, tidy
from spritewright.plugins.shared.animations import flip_of
from spritewright.plugins.shared.frame_json import Document
from spritewright.plugins.shared.json_values import Rate
from spritewright.plugins.shared.paths import in_any_case

_DEFAULT_FRAME_RATE = 24
_LOOPS: dict[tuple[bool, bool], Loop] = {
    (True, False): "loop",
    (False, False): "once",
    (True, True): "pingpong",
    (False, True): "once-pingpong",
}
_Milliseconds = Annotated[float, Meta(ge=0, le=1e12)]


class _Frame(Struct, gc=False):
    key: str | None = None
    frame: str | int = 0
    duration: _Milliseconds | None = None
    values: Mapping[str, Value] = {}

    def to_model(self) -> Frame:
        duration = tidy(self.duration) if self.duration else None
        return Frame(str(self.frame), duration, tuple(self.values.items()))


class _Animation(Struct, rename="camel"):
    key: str
    frames: tuple[_Frame, ...] = ()
    frame_rate: Rate | None = None
    duration: _Milliseconds | None = None
    repeat: float = 0
    yoyo: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def to_model(self) -> Animation:
        """The animation in the model. One that repeats a number of times counts as looping."""
        by_duration = len(self.frames) * 1000 / max(self.duration, 1) if self.duration else 0
        return Animation(
            self.key,
            tuple(frame.to_model() for frame in self.frames),
            tidy(self.frame_rate or by_duration or _DEFAULT_FRAME_RATE),
            _LOOPS[self.repeat != 0, self.yoyo],
            flip_of(self.flip_x, self.flip_y),
        )


class AnimationFile(Struct):
    """The content of an `.anims.json` file."""

    anims: tuple[_Animation, ...]

    def texture_key(self, sprites: Mapping[str, object]) -> str | None:
        """The key under which the game loads the atlas that has these sprites."""
        frames = (frame for animation in self.anims for frame in animation.frames)
        return next((frame.key for frame in frames if str(frame.frame) in sprites), None)


def animation_path(atlas: Path) -> Path:
    return in_any_case(atlas.with_name(f"{atlas.stem}.anims.json"))


def animations_document(animations: Iterable[Animation], texture_key: str) -> Document:
    return {"anims": [_animation_document(animation, texture_key) for animation in animations]}


def _animation_document(animation: Animation, texture_key: str) -> Document:
    return {
        "key": animation.name,
        "type": "frame",
        "frameRate": tidy(animation.fps),
        "repeat": -1 if animation.loop in ("loop", "pingpong") else 0,
        "yoyo": "pingpong" in animation.loop,
        "flipX": "h" in animation.flip,
        "flipY": "v" in animation.flip,
        "frames": [_frame_document(frame, texture_key) for frame in animation.frames],
    }


def _frame_document(frame: Frame, texture_key: str) -> OneLine:
    document: Document = {"key": texture_key, "frame": frame.sprite}
    if frame.duration_ms:
        document["duration"] = tidy(frame.duration_ms)
    if frame.values:
        document["values"] = dict(frame.values)
    return OneLine(document)
