"""Sprites that are not a plain rectangle of their page, because the file mirrors, turns or masks them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from spritewright.core import Atlas, DrawnPicture, Limits, Page, Region, Sprite, replace, sprite_pixels

if TYPE_CHECKING:
    from spritewright.plugins.shared.pixels import Pixels

Redraw = Callable[["Pixels"], "Pixels"]
"""From the pixels of a region, as they lie on the page, to others of the same size."""

_PAGE_SIDE = 4096
_GAP = 2


def with_redrawn(atlas: Atlas, redraws: Mapping[str, Redraw], path: Path | None = None) -> Atlas:
    """Moves these sprites to further pages, which exist only in memory. An export then packs anew."""
    regions = {name: atlas.sprites[name].regions[0] for name in redraws}
    regions = {name: region for name, region in regions.items() if region.w and region.h}
    if not regions:
        return atlas
    Limits.require(path, pixels=sum(region.w * region.h for region in regions.values()))
    pages, sprites = list(atlas.pages), dict(atlas.sprites)
    for placed in _in_rows(regions, len(pages)):
        size = max(at.x + at.w for at in placed.values()), max(at.y + at.h for at in placed.values())
        pages.append(Page("", *size, DrawnPicture(*size, partial(_draw, atlas, placed, redraws, size))))
        sprites |= {name: replace(sprites[name], region=region) for name, region in placed.items()}
    return replace(atlas, pages=tuple(pages), sprites=sprites, needs_packing=True)


def _in_rows(regions: Mapping[str, Region], page: int) -> Iterator[dict[str, Region]]:
    """The new regions, page by page."""
    placed: dict[str, Region] = {}
    x = y = bottom = 0
    for name, region in regions.items():
        if x and x + region.w > _PAGE_SIDE:
            x, y = 0, bottom + _GAP
        if placed and y + region.h > _PAGE_SIDE:
            yield placed
            placed, page, x, y, bottom = {}, page + 1, 0, 0, 0
        placed[name] = replace(region, page=page, x=x, y=y)
        x, bottom = x + region.w + _GAP, max(bottom, y + region.h)
    yield placed


def _draw(
    atlas: Atlas, placed: Mapping[str, Region], redraws: Mapping[str, Redraw], size: tuple[int, int]
) -> Pixels:
    from spritewright.plugins.shared.pixels import blank

    page = blank(*size)
    for name, at in placed.items():
        old = atlas.sprites[name].regions[0]
        stored = sprite_pixels(
            atlas, Sprite(name, old.w, old.h, Region(old.page, old.x, old.y, old.w, old.h))
        )
        page[at.y : at.y + at.h, at.x : at.x + at.w] = redraws[name](stored)
    return page


def mirrored(left_right: bool, top_bottom: bool) -> Redraw:
    """A redraw that mirrors pixels. Both ways together make half a turn."""
    return lambda pixels: pixels[:: -1 if top_bottom else 1, :: -1 if left_right else 1]
