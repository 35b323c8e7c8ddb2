"""The visible pixels of an atlas's sprites, without drawing the clear canvas around them."""

import hashlib
import math
from collections.abc import Iterable, Iterator

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.sprites import region_pixels, sprite_pixels
from spritewright.core.model.animation import FLIPS, Flip
from spritewright.core.model.atlas import Atlas, Sprite
from spritewright.core.model.records import Bounds, Content, Outline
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
    return Outline(size, bounds, _digest(colours)), colours


def _digest(colours: Colours) -> str:
    return hashlib.blake2b(np.ascontiguousarray(colours).data, digest_size=6).hexdigest()


def flipped(colours: Colours, flip: Flip) -> Colours:
    return colours[:: -1 if "v" in flip else 1, :: -1 if "h" in flip else 1]


def earlier_forms(colours: Colours) -> dict[Content, tuple[int, Flip]]:
    """What the picture would be without having been enlarged or mirrored, with that factor and flip.

    Only forms that give exactly these pixels count. The simplest explanation of each is kept.
    """
    forms: dict[Content, tuple[int, Flip]] = {}
    if not colours.size:
        return forms
    rows = np.flatnonzero((colours[1:] != colours[:-1]).any(axis=1)) + 1
    columns = np.flatnonzero((colours[:, 1:] != colours[:, :-1]).any(axis=0)) + 1
    block = math.gcd(*colours.shape, *rows.tolist(), *columns.tolist())
    for factor in (factor for factor in range(1, block + 1) if block % factor == 0):
        small = colours[::factor, ::factor]
        for flip in FLIPS:
            forms.setdefault((small.shape[1], len(small), _digest(flipped(small, flip))), (factor, flip))
    return forms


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
            broken_pages.update(region.page for region in sprite.regions if _is_broken(atlas, region.page))


def is_untouched(old: Atlas, new: Atlas, path: str) -> bool:
    """Whether the sprite lies on the same image as before, and in the same place. This decodes nothing."""
    before, after = old.sprites.get(path), new.sprites.get(path)
    if before is None or after is None:
        return False
    if (before.width, before.height, len(before.regions)) != (after.width, after.height, len(after.regions)):
        return False
    return all(
        old.pages[a.page].picture is new.pages[b.page].picture and replace(a, page=b.page) == b
        for a, b in zip(before.regions, after.regions, strict=True)
    )


def _is_broken(atlas: Atlas, page: int) -> bool:
    try:
        atlas.pages[page].picture.pixels()
    except SpritewrightError:
        return True
    return False
