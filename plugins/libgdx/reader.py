"""From the regions of an atlas to sprites, their notes and animations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from spritewright.core import (
    Animation,
    Annotations,
    Atlas,
    Circle,
    Frame,
    Limits,
    Marker,
    NineSlice,
    Notes,
    Page,
    Point,
    Problem,
    Rectangle,
    Region,
    Rotation,
    Sheet,
    Sprite,
    SpritewrightError,
    beside,
    listed,
    quoted,
)
from spritewright.plugins.libgdx.syntax import BLANKS, MARKER_PREFIX, AtlasText, Block, Entry, parse_atlas
from spritewright.plugins.shared.animations import DEFAULT_FPS
from spritewright.plugins.shared.bad_frames import BadFrames
from spritewright.plugins.shared.distinct_names import with_repeats_numbered
from spritewright.plugins.shared.redrawn import mirrored, with_redrawn
from spritewright.plugins.shared.stated_pages import recoloured_page, stated_page

if TYPE_CHECKING:
    from spritewright.plugins.shared.pixels import Pixels

# libGDX counts degrees counter-clockwise. Spine also packs regions upside down, and those are redrawn.
_ROTATIONS: dict[str, Rotation] = {"false": 0, "0": 0, "true": 270, "90": 270, "180": 0, "270": 90}
_GEOMETRY_KEYS = {"bounds", "offsets", "xy", "size", "orig", "offset", "rotate"}
_READ_KEYS = _GEOMETRY_KEYS | {"index", "split", "pivot", "sprite", "fps", "loop"}


class Source(Struct, frozen=True):
    """An atlas as it was read. `repeats` are the regions that show a sprite again as a frame."""

    text: AtlasText
    blocks: Mapping[str, Block]
    repeats: Mapping[Block, str]
    annotations: Annotations


def index_of(text: AtlasText, block: Block) -> int:
    return text.numbers(block.keyed["index"], 1)[0] if "index" in block.keyed else -1


def unknown_lines(source: Source, path: str) -> list[str]:
    """The keys of a sprite that the model has no place for, such as a `pad` without a nine-slice."""
    insets = source.annotations.notes(path).slice
    read_keys = _READ_KEYS | {"pad"} if insets and insets.padding else _READ_KEYS
    entries = source.blocks[path].entries if path in source.blocks else []
    return [
        source.text.lines[entry.row].strip(BLANKS)
        for entry in entries
        if entry.key not in read_keys and not entry.key.startswith(MARKER_PREFIX)
    ]


def unknown_key_losses(source: Source, paths: Iterable[str]) -> tuple[str, ...]:
    keys = [line.partition(":")[0] for path in paths for line in unknown_lines(source, path)]
    return (f"keys that only libGDX has are left out: {listed(keys)}",) if keys else ()


def read_atlas(path: Path) -> Sheet:
    text = parse_atlas(path)
    page_of = {block: number for number, (_, regions) in enumerate(text.pages) for block in regions}
    indexes = {block: index_of(text, block) for block in page_of}
    own = [block for block in page_of if not _is_repeat(block)]
    Limits.require(path, sprites=len(own))
    blocks = _by_path(text, own, indexes)
    sprites = _sprites(text, blocks, page_of)
    notes = {name: _notes(text, block, sprites[name]) for name, block in blocks.items()}
    repeats = dict(_repeats(text, page_of, list(sprites.values())))
    shown = {block: name for name, block in blocks.items()} | repeats
    annotations = Annotations(
        {name: found for name, found in notes.items() if found != Notes()},
        tuple(_animations(text, shown, indexes)),
    )
    regions = defaultdict(list)
    for sprite in sprites.values():
        regions[sprite.regions[0].page].append(sprite.regions[0])
    pages = tuple(_page(text, page, regions[number]) for number, (page, _) in enumerate(text.pages))
    inputs = tuple(beside(path, page.name) for page in pages if page.picture.path is None)
    source = Source(text, blocks, repeats, annotations)
    upside_down = [name for name, block in blocks.items() if _is_upside_down(block)]
    atlas = with_redrawn(Atlas(pages, sprites), dict.fromkeys(upside_down, mirrored(True, True)), path)
    return Sheet(atlas, annotations, tuple(text.problems), source, inputs)


def _is_upside_down(block: Block) -> bool:
    return "rotate" in block.keyed and block.keyed["rotate"].text == "180"


def _is_repeat(block: Block) -> bool:
    return "sprite" in block.keyed and "index" in block.keyed


def _by_path(text: AtlasText, regions: list[Block], indexes: Mapping[Block, int]) -> dict[str, Block]:
    """The regions by sprite path. `walk` with index 3 is `walk_3`, as its image was called before packing."""
    names = [f"{block.name}_{indexes[block]}" if indexes[block] >= 0 else block.name for block in regions]
    blocks: dict[str, Block] = {}
    for name, path, block in zip(names, with_repeats_numbered(names), regions, strict=True):
        if path != name:
            message = f"{quoted(name)} is named again, and listed as {quoted(path)}; libGDX finds the first"
            text.problems.append(Problem(message, code="repeated-name", path=text.path, line=block.row + 1))
        blocks[path] = block
    return blocks


def _pair_of_pairs(text: AtlasText, block: Block, joint: str, first: str, second: str) -> list[int]:
    """Four numbers from the new syntax's one key or the old syntax's two; 0 where they are absent."""
    keyed = block.keyed
    if joint in keyed:
        return text.numbers(keyed[joint], 4)
    return [n for key in (first, second) for n in (text.numbers(keyed[key], 2) if key in keyed else (0, 0))]


def _sprites(text: AtlasText, blocks: Mapping[str, Block], page_of: Mapping[Block, int]) -> dict[str, Sprite]:
    sprites, bad = {}, BadFrames()
    for name, block in blocks.items():
        try:
            sprites[name] = _sprite(text, name, block, page_of[block])
        except SpritewrightError as error:
            sprites[name] = bad.blank(name, error, page_of[block])
    text.problems.extend(bad.warnings(len(blocks)))
    return sprites


def _sprite(text: AtlasText, path: str, block: Block, page: int) -> Sprite:
    if "bounds" not in block.keyed and "size" not in block.keyed:
        raise text.error(f"the region {quoted(block.name)} has no size", block.row)
    x, y, w, h = _pair_of_pairs(text, block, "bounds", "xy", "size")
    left, bottom, width, height = _pair_of_pairs(text, block, "offsets", "offset", "orig")
    if min(x, y, w, h, width, height) < 0:
        raise text.error(f"the region {quoted(block.name)} has a negative position or size", block.row)
    if not width and not height:
        width, height = w, h
    rotation = _rotation(text, block.keyed["rotate"]) if "rotate" in block.keyed else 0
    stored = (h, w) if rotation else (w, h)
    return Sprite(path, width, height, Region(page, x, y, *stored, rotation, left, height - h - bottom))


def _rotation(text: AtlasText, entry: Entry) -> Rotation:
    spelling = entry.text.lower()
    if spelling not in _ROTATIONS:
        raise text.error(
            f"expected true, false, 0, 90, 180 or 270, found {quoted(entry.text)}", entry.row, "rotate"
        )
    if spelling != entry.text:
        text.misread(f"libGDX reads {quoted(entry.text)} only in lower case", entry.row)
    return _ROTATIONS[spelling]


def _notes(text: AtlasText, block: Block, sprite: Sprite) -> Notes:
    pivot = None
    if "pivot" in block.keyed:
        x, y = text.numbers(block.keyed["pivot"], 2)
        pivot = x, y
    markers = tuple(_marker(text, entry) for entry in block.entries if entry.key.startswith(MARKER_PREFIX))
    return Notes(pivot, markers, _slice(text, block, sprite) if "split" in block.keyed else None)


def _marker(text: AtlasText, entry: Entry) -> Marker:
    name = entry.key.removeprefix(MARKER_PREFIX)
    x, y, *extent = text.numbers(entry, 2, 3, 4)
    if len(extent) == 2:
        return Rectangle(name, x, y, extent[0], extent[1])
    return Circle(name, x, y, extent[0]) if extent else Point(name, x, y)


def _slice(text: AtlasText, block: Block, sprite: Sprite) -> NineSlice | None:
    entry = block.keyed["split"]
    left, right, top, bottom = text.numbers(entry, 4)
    if "pad" in block.keyed and "xy" in block.keyed and not any((left, right, top, bottom)):
        # The old syntax has no pad without a split.
        return None
    stated = NineSlice(left, top, right, bottom, padding=_padding(text, block, (left, right, top, bottom)))
    insets = stated.fitted(sprite.width, sprite.height)
    if insets != stated or not can_be_patch(sprite):
        fault = "has splits that do not fit it" if insets != stated else "is trimmed or rotated"
        message = f"libGDX draws the nine-patch {quoted(sprite.path)} wrongly, because it {fault}"
        text.problems.append(
            Problem(message, "warning", "libgdx-patch", text.path, entry.row + 1, 0, sprite.path)
        )
    return insets


def _padding(
    text: AtlasText, block: Block, split: tuple[int, int, int, int]
) -> tuple[int, int, int, int] | None:
    """The content padding that `pad` states, where a side of -1 takes the split.

    None for a pad that says nothing else or is negative, which then stays an unknown key.
    """
    try:
        pad = text.numbers(block.keyed["pad"], 4, least=-1) if "pad" in block.keyed else [-1]
    except SpritewrightError:
        return None
    if max(pad) < 0:
        return None
    left, right, top, bottom = (inset if side < 0 else side for side, inset in zip(pad, split, strict=True))
    return (left, top, right, bottom) if min(left, top, right, bottom) >= 0 else None


def can_be_patch(sprite: Sprite) -> bool:
    return not sprite.is_trimmed and not sprite.regions[0].rotation


def _repeats(
    text: AtlasText, page_of: Mapping[Block, int], sprites: list[Sprite]
) -> Iterator[tuple[Block, str]]:
    """Each region that shows a sprite again, with that sprite's path.

    The bounds decide. The number only tells duplicates apart, since removing a region by hand makes it stale.
    """
    by_region = {sprite.region: sprite for sprite in reversed(sprites)}
    for block in filter(_is_repeat, page_of):
        entry = block.keyed["sprite"]
        number, region = int(entry.text), _sprite(text, "", block, page_of[block]).region
        if region not in by_region:
            raise text.error("this frame repeats a sprite, but none has its bounds", entry.row, "sprite")
        is_current = number < len(sprites) and sprites[number].region == region
        yield block, (sprites[number] if is_current else by_region[region]).path


def _animations(
    text: AtlasText, shown: Mapping[Block, str], indexes: Mapping[Block, int]
) -> Iterator[Animation]:
    groups = defaultdict(list)
    for block, index in indexes.items():
        if index >= 0:
            groups[block.name].append(block)
    for name, group in groups.items():
        group.sort(key=indexes.__getitem__)
        keyed = group[0].keyed
        if len(group) == 1 and "fps" not in keyed and not _is_repeat(group[0]):
            continue
        fps = text.numbers(keyed["fps"], 1)[0] if "fps" in keyed else DEFAULT_FPS
        loops = text.numbers(keyed["loop"], 1)[0] if "loop" in keyed else 1
        yield Animation(name, tuple(Frame(shown[block]) for block in group), fps, "loop" if loops else "once")


def _page(text: AtlasText, block: Block, regions: list[Region]) -> Page:
    width, height = text.numbers(block.keyed["size"], 2, least=0) if "size" in block.keyed else (0, 0)
    page = stated_page(text.path, block.name, (width, height), regions)
    is_premultiplied = "pma" in block.keyed and block.keyed["pma"].text.lower() == "true"
    return recoloured_page(page, _with_straight_alpha) if is_premultiplied else page


def _with_straight_alpha(pixels: Pixels) -> Pixels:
    import numpy as np
    from PIL import Image

    height, width = pixels.shape[:2]
    return np.asarray(Image.frombytes("RGBa", (width, height), pixels.tobytes()).convert("RGBA"))
