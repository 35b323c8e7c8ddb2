"""The visible pixels of an atlas's sprites, without drawing the clear canvas around them."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from spritewright.core.assist.art_changes.record import Bounds, Outline, recorded_outline
from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.frame_facts import known_facts, loose_frame
from spritewright.core.imaging.sprites import region_pixels, sprite_pixels
from spritewright.core.model.atlas import Atlas, Region, Sprite
from spritewright.core.model.picture import FilePicture
from spritewright.core.progress import Progress, no_progress
from spritewright.core.storage.image_codec import Pixels

Colours = NDArray[np.uint32]
"""One number for each pixel within a sprite's opaque bounds, and 0 for each clear one."""
Look = tuple[Outline, Colours]

_LEAST_OPAQUE = np.uint32(1 << 24)
_LARGE_AREA = 256 * 256


def look_of(pixels: Pixels, size: tuple[int, int] | None = None, left: int = 0, top: int = 0) -> Look:
    """The outline and colours of an upright sprite, or of a sprite of `size` trimmed at `left`, `top`."""
    if pixels.strides[1:] != (4, 1):
        pixels = pixels.copy()
    numbers = pixels.view("<u4")[:, :, 0]
    size = size or (numbers.shape[1], len(numbers))
    if numbers.size > _LARGE_AREA and len(rows := np.flatnonzero(numbers.max(axis=1) >= _LEAST_OPAQUE)):
        # Cutting the clear canvas away first saves making a mask of it.
        numbers = numbers[rows[0] : rows[-1] + 1]
        filled = np.flatnonzero(numbers.max(axis=0) >= _LEAST_OPAQUE)
        numbers, left, top = numbers[:, filled[0] : filled[-1] + 1], left + int(filled[0]), top + int(rows[0])
    # Searching bytes is several times quicker than numpy on arrays as small as most sprites.
    opaque = numbers >= _LEAST_OPAQUE
    cells, width = opaque.tobytes(), opaque.shape[1]
    bounds: Bounds | None = None
    colours = np.zeros((0, 0), "<u4")
    if (first := cells.find(1)) >= 0:
        y0, y1 = first // width, cells.rfind(1) // width + 1
        columns = np.logical_or.reduce(opaque[y0:y1]).tobytes()
        x0, x1 = columns.find(1), columns.rfind(1) + 1
        bounds = left + x0, top + y0, left + x1, top + y1
        colours = np.multiply(numbers[y0:y1, x0:x1], opaque[y0:y1, x0:x1], order="C")
    digest = hashlib.blake2b(colours.data, digest_size=6).hexdigest()
    return Outline(size, bounds, digest), colours


def sprite_look(atlas: Atlas, sprite: Sprite) -> Look:
    region = sprite.region
    if region and not sprite.layers:
        width, height = region.upright_size
        if 0 <= region.left <= sprite.width - width and 0 <= region.top <= sprite.height - height:
            size = sprite.width, sprite.height
            return look_of(region_pixels(atlas, region), size, region.left, region.top)
    return look_of(sprite_pixels(atlas, sprite))


def readable_looks(atlas: Atlas, paths: Iterable[str]) -> Iterator[tuple[str, Look]]:
    """The look of each sprite, apart from those that are absent or whose image cannot be read."""
    broken_pages: set[int] = set()
    for path in paths:
        sprite = atlas.sprites.get(path)
        if sprite is None or (broken_pages and any(r.page in broken_pages for r in sprite.regions)):
            continue
        try:
            yield path, sprite_look(atlas, sprite)
        except SpritewrightError:
            broken_pages.update(region.page for region in sprite.regions if is_broken(atlas, region.page))


def outlines_of(
    atlas: Atlas,
    paths: Iterable[str],
    records: Mapping[str, str] | None = None,
    progress: Progress = no_progress,
) -> dict[str, Outline]:
    """The outline of each sprite, apart from those that are absent or whose image cannot be read.

    A loose frame is not decoded if `records` has one of its very file.
    """
    outlines = {path: known_outline(atlas, path, (records or {}).get(path, "")) for path in paths}
    unknown = [path for path, outline in outlines.items() if outline is None]
    for done, (path, (outline, _)) in enumerate(readable_looks(atlas, unknown)):
        progress("Reading frames", done, len(unknown))
        outlines[path] = outline
    return {path: outline for path, outline in outlines.items() if outline}


def known_outline(atlas: Atlas, path: str, record: str = "") -> Outline | None:
    """The outline if it needs no decoding: the record is of this very file, or the frame has been studied."""
    if " #" in record and (word := file_word(atlas, path)) and word in record:
        return recorded_outline(record)
    facts = known_facts(atlas, path)
    return recorded_outline(facts.fingerprint) if facts else None


def file_word(atlas: Atlas, path: str) -> str:
    """The word of a record that names the file of a loose frame by its content. Other sprites have none.

    A sheet's hash would change the record of every sprite on it whenever one is repainted.
    """
    sprite = atlas.sprites.get(path)
    picture = sprite and loose_frame(atlas, sprite)
    return f" #{picture.key()[:12]}" if isinstance(picture, FilePicture) else ""


def have_same_shapes(first: Colours, second: Colours) -> bool:
    """Whether the two are clear in the same places, and change colour in the same places along each row."""
    return np.array_equal(first > 0, second > 0) and np.array_equal(
        first[:, 1:] != first[:, :-1], second[:, 1:] != second[:, :-1]
    )


def is_untouched(old: Atlas, new: Atlas, path: str) -> bool:
    """Whether the sprite lies on the same image as before, and in the same place. This decodes nothing."""
    return _all_regions(old, new, path, _is_same_place)


def has_same_pixels(old: Atlas, new: Atlas, path: str) -> bool:
    """Whether the sprite shows the same pixels as before, wherever it has been packed."""
    return _all_regions(old, new, path, _shows_the_same)


def _all_regions(
    old: Atlas, new: Atlas, path: str, agree: Callable[[Atlas, Region, Atlas, Region], bool]
) -> bool:
    before, after = old.sprites.get(path), new.sprites.get(path)
    if before is None or after is None:
        return False
    if (before.width, before.height, len(before.regions)) != (after.width, after.height, len(after.regions)):
        return False
    return all(agree(old, a, new, b) for a, b in zip(before.regions, after.regions, strict=True))


def _is_same_place(old: Atlas, before: Region, new: Atlas, after: Region) -> bool:
    is_same_image = old.pages[before.page].picture is new.pages[after.page].picture
    return is_same_image and replace(before, page=after.page) == after


def _shows_the_same(old: Atlas, before: Region, new: Atlas, after: Region) -> bool:
    return _is_same_place(old, before, new, after) or (
        (before.left, before.top) == (after.left, after.top)
        and np.array_equal(region_pixels(old, before), region_pixels(new, after))
    )


def is_broken(atlas: Atlas, page: int) -> bool:
    try:
        atlas.pages[page].picture.pixels()
    except SpritewrightError:
        return True
    return False
