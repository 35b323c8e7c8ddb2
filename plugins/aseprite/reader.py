"""Reading Aseprite's JSON."""

import re
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from spritewright.core import (
    Annotations,
    Atlas,
    Problem,
    Sheet,
    Sprite,
    beside,
    convert_json,
    parse_json,
    tidy,
)
from spritewright.plugins.shared.aseprite.annotations import read_annotations
from spritewright.plugins.shared.aseprite.tags import DEFAULT_DURATION_MS, Step, Tag
from spritewright.plugins.shared.aseprite.track import SliceShape
from spritewright.plugins.shared.frame_json import (
    APP,
    Area,
    Document,
    Entry,
    PageHeader,
    distinct_name,
    read_entries,
    read_frame_file,
    read_page,
)
from spritewright.plugins.shared.json_values import decode_json

_FRAME_NUMBER = re.compile(r"([0-9]{1,6})[^0-9]*$")


class _TimedEntry(Entry, rename="camel", gc=False):
    """A frame with its duration.

    `sprite` is a key of our own: the sprite's path, for a frame that is named by a number or is a copy.
    """

    duration: Annotated[float, Meta(ge=0, le=1e12)] = DEFAULT_DURATION_MS
    sprite: str | None = None

    def unpadded(self) -> Entry:
        """Aseprite's inner padding enlarges `frame` on every side, and no other field."""
        frame, content = self.frame, self.sprite_source_size
        if content and frame.w - content.w == frame.h - content.h > 0:
            padding = (frame.w - content.w) // 2
            return replace(self, frame=Area(frame.x + padding, frame.y + padding, content.w, content.h))
        return self


class _Meta(PageHeader, rename="camel"):
    app: str = ""
    frame_tags: tuple[Tag, ...] = ()
    slices: tuple[SliceShape, ...] = ()


class Source(Struct, frozen=True):
    """An Aseprite file as it was read.

    `tags` has one tag for each animation. `is_untagged` says that the file has no tags, so that its one
    animation is implied.
    """

    data: bytes
    document: Document
    timeline: tuple[Step, ...]
    tags: tuple[Tag, ...]
    is_untagged: bool
    keys_hold: bool
    annotations: Annotations


def read_aseprite(path: Path, keys_hold: bool) -> Sheet:
    data = read_frame_file(path)
    document = decode_json(data, path, Document)
    meta = convert_json(document.get("meta", {}), path, _Meta, "meta")
    sprites, timeline = _read_frames(document.get("frames"), path)
    if data.count(b'"duration"') != len(timeline):
        # Tags count positions, so a frame lost to a repeated name would shift them all.
        parse_json(data, path, unique_keys=True)
    slices = document.get("meta", {}).get("slices", ())
    warnings: list[Problem] = []
    if isinstance(frames := document["frames"], dict) and _is_shuffled(list(frames)):
        message = (
            "the frames are not in the order of their numbers, so tags and slices may be on the wrong ones"
        )
        warnings.append(Problem(f"{message}; were the keys sorted?", code="frame-order", path=path))
    is_untagged = not meta.frame_tags and len(timeline) > 1 and meta.app != APP
    tags = (Tag(path.stem, 0, len(timeline) - 1),) if is_untagged else meta.frame_tags
    annotations = read_annotations(tags, slices, timeline, sprites, keys_hold, path, warnings)
    page = read_page(meta, list(sprites.values()), path, path.stem.removesuffix(".aseprite"), warnings)
    return Sheet(
        Atlas((page,), sprites, meta.scale_factor(path)),
        annotations,
        tuple(warnings),
        Source(data, document, tuple(timeline), tags, is_untagged, keys_hold, annotations),
        inputs=(beside(path, meta.image),) if meta.image else (),
    )


def _read_frames(frames: object, path: Path) -> tuple[dict[str, Sprite], list[Step]]:
    sprites: dict[str, Sprite] = {}
    timeline = []
    for name, entry in read_entries(frames, _TimedEntry, path):
        sprite = entry.unpadded().to_sprite(name if entry.sprite is None else entry.sprite, 0)
        if sprite.path in sprites and (entry.sprite is None or sprites[sprite.path] != sprite):
            sprite = replace(sprite, path=distinct_name(sprite.path, sprites))
        sprites[sprite.path] = sprite
        timeline.append((sprite.path, tidy(max(entry.duration, 1))))
    return sprites, timeline


def _is_shuffled(names: list[str]) -> bool:
    """Whether the names end in the numbers from 0 up, but in another order."""
    numbers = [int(found[1]) if (found := _FRAME_NUMBER.search(name)) else -1 for name in names]
    return numbers != sorted(numbers) == list(range(len(names)))
