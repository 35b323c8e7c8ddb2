"""Drawing a packed page: exact copies, then extrusion, then alpha bleed or premultiplying."""

import math
from collections.abc import Iterable
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from spritewright.core.model.atlas import Atlas, Region
from spritewright.core.model.packing import Packing
from spritewright.core.packing.measuring import part_of
from spritewright.core.storage.image_codec import Pixels, blank

_COLOUR = np.uint32(0x00FFFFFF)
"""The bits of a pixel, read as a little-endian word, that are not its alpha."""
_STRIP_AREA = 256 * 1024
"""So many pixels are bled at once, which keeps numpy's intermediate arrays in the processor's cache."""


def draw_page(
    source: Atlas, moves: Iterable[tuple[Region, Region]], width: int, height: int, packing: Packing
) -> Pixels:
    """Each move is a region of `source` and the region of this page that it becomes."""
    page, is_drawn = blank(width, height), np.zeros(height, bool)
    reach = reach_of(packing)
    # Picture by picture, so that each is decoded once and none is held longer than it is needed.
    for index, own in groupby(sorted(moves, key=_source_page), _source_page):
        with source.pages[index].picture.borrowed():
            for old, new in own:
                content = part_of(source, old, new.left, new.top, *new.upright_size)
                stored = np.rot90(content, -new.rotation // 90) if new.rotation else content
                page[new.y : new.y + new.h, new.x : new.x + new.w] = stored
                if packing.extrude:
                    _extrude(page, new, packing.extrude)
                is_drawn[max(new.y - reach, 0) : new.y + new.h + reach] = True
    if packing.premultiply:
        return _premultiplied(page)
    if packing.bleed == "thin":
        return _thinly_bled(page, is_drawn)
    return bled(page) if packing.bleed else page


def reach_of(packing: Packing) -> int:
    """How far outside its region a sprite affects the page, unless the whole page is bled."""
    return packing.extrude + (packing.bleed == "thin")


def _source_page(move: tuple[Region, Region]) -> int:
    return move[0].page


def _premultiplied(page: Pixels) -> Pixels:
    for channel in range(3):
        page[:, :, channel] = (page[:, :, channel].astype(np.uint16) * page[:, :, 3] + 127) // 255
    return page


def _extrude(page: Pixels, region: Region, ring: int) -> None:
    left, top, right, bottom = region.x, region.y, region.x + region.w, region.y + region.h
    rows = page[top:bottom]
    rows[:, left - ring : left] = rows[:, left : left + 1]
    rows[:, right : right + ring] = rows[:, right - 1 : right]
    columns = page[:, left - ring : right + ring]
    columns[top - ring : top] = columns[top]
    columns[bottom : bottom + ring] = columns[bottom - 1]


def _thinly_bled(page: Pixels, is_drawn: NDArray[np.bool_]) -> Pixels:
    """Skips the rows that nothing was drawn in, which after a repaint are nearly all."""
    height, width = page.shape[:2]
    rows = max(_STRIP_AREA // width, 1)
    for top in range(0, height, rows):
        if is_drawn[top : top + rows].any():
            above = min(top, 1)
            page[top : top + rows] = bled(page[top - above : top + rows + 1], 1)[above : above + rows]
    return page


def bled(pixels: Pixels, distance: float = math.inf) -> Pixels:
    """A copy in which each clear pixel within `distance` of a visible one has the colour of a nearest.

    Alpha is unchanged.
    """
    height, width = pixels.shape[:2]
    # A border that never gets filled lets neighbours be found by adding to a flat index.
    bordered = np.zeros((height + 2, width + 2, 4), np.uint8)
    bordered[1:-1, 1:-1] = pixels
    colours, row = bordered.view("<u4").ravel(), width + 2
    is_visible = colours > _COLOUR
    unfilled = np.pad(~is_visible.reshape(-1, row)[1:-1, 1:-1], 1).ravel()
    across = unfilled[:-2] | unfilled[1:-1] | unfilled[2:]
    beside_clear = across[: -2 * row] | across[row:-row] | across[2 * row :]
    front = np.flatnonzero(beside_clear & is_visible[row + 1 : -row - 1]) + row + 1
    while front.size and distance > 0:
        reached = []
        for step in (1, -1, row, -row, row + 1, row - 1, 1 - row, -1 - row):
            sources = front[unfilled[front + step]]
            targets = sources + step
            colours[targets] = colours[sources] & _COLOUR
            unfilled[targets] = False
            reached.append(targets)
        front, distance = np.concatenate(reached), distance - 1
    return bordered[1:-1, 1:-1].copy()
