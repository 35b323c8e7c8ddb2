"""Reading Aseprite's JSON."""

import re
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from spritewright.core import (
    Annotations,
    Atlas,
    Limits,
    Notes,
    Problem,
    Sheet,
    Sprite,
    SpritewrightError,
    beside,
    convert_json,
    counted,
    listed,
    parse_json,
    quoted,
    tidy,
)
from spritewright.plugins.aseprite.slices import Slices
from spritewright.plugins.aseprite.tags import DEFAULT_DURATION_MS, Step, Tag
from spritewright.plugins.aseprite.track import SliceShape, spans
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
_MAX_MARKERS = 2_000_000
"""A small file can put every slice, and every tag, on every frame."""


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
    _require_bounded(meta, slices, len(timeline), keys_hold, path)

    warnings = _warnings(meta, len(timeline), path)
    if isinstance(frames := document["frames"], dict) and _is_shuffled(list(frames)):
        message = (
            "the frames are not in the order of their numbers, so tags and slices may be on the wrong ones"
        )
        warnings.append(Problem(f"{message}; were the keys sorted?", code="frame-order", path=path))
    page = read_page(meta, list(sprites.values()), path, path.stem.removesuffix(".aseprite"), warnings)
    is_untagged = not meta.frame_tags and len(timeline) > 1 and meta.app != APP
    tags = (Tag(path.stem, 0, len(timeline) - 1),) if is_untagged else meta.frame_tags
    notes = _read_notes(Slices(slices, len(timeline), keys_hold), timeline, sprites, path, warnings)
    annotations = Annotations(notes, tuple(tag.to_animation(timeline) for tag in tags))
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


def _read_notes(
    slices: Slices, timeline: list[Step], sprites: dict[str, Sprite], path: Path, warnings: list[Problem]
) -> dict[str, Notes]:
    notes: dict[str, Notes] = {}
    crowded = []
    for position, (name, _) in enumerate(timeline):
        if name not in notes:
            notes[name] = slices.notes(position, sprites[name])
            if slices.is_crowded(position):
                crowded.append(name)
    if crowded:
        message = f"a sprite has one pivot and one nine-slice, so only one slice's show on {listed(crowded)}"
        warnings.append(Problem(message, "note", "several-slices", path, sprite=crowded[0]))
    return {name: its for name, its in notes.items() if its != Notes()}


def _require_bounded(meta: _Meta, slices: list[Document], length: int, keys_hold: bool, path: Path) -> None:
    tagged = sum(
        len(range(length)[tag.start : tag.end + 1]) * (1 if tag.is_too_long(length) else tag.passes or 1)
        for tag in meta.frame_tags
    )
    Limits.require(path, frames=tagged)
    if len(slices) * length > _MAX_MARKERS:
        shown = sum(len(frames) for its in slices for _, frames in spans(its, length, keys_hold))
        if shown > _MAX_MARKERS:
            raise SpritewrightError(f"the slices make more markers than the limit of {_MAX_MARKERS:,}", path)


def _warnings(meta: _Meta, length: int, path: Path) -> list[Problem]:
    warnings = []
    frames = counted(length, "frame")
    for tag in meta.frame_tags:
        if not tag.start <= tag.end < length:
            message = f"the tag {quoted(tag.name)} runs from {tag.start} to {tag.end} in a file of {frames}"
            warnings.append(Problem(message, code="tag-range", path=path, animation=tag.name))
        elif tag.is_too_long(length):
            message = f"the tag {quoted(tag.name)} repeats {tag.passes:,} times, and is played as a loop"
            warnings.append(Problem(message, "note", "tag-repeat", path, animation=tag.name))
    if beyond := [its.name for its in meta.slices if any(key.frame >= length for key in its.keys)]:
        message = (
            f"slices have keys beyond the file's {frames}, as when Aseprite exports a single tag, "
            f"so their markers may be on the wrong frames: {listed(beyond)}"
        )
        warnings.append(Problem(message, code="slice-range", path=path, marker=beyond[0]))
    return warnings
