"""Drawing a packed page: exact copies, then extrusion, then alpha bleed or premultiplying."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from spritewright.core.model.atlas import Atlas, Region
from spritewright.core.model.packing import Packing
from spritewright.core.packing.measuring import part_of
from spritewright.core.storage.image_codec import Pixels, blank


def draw_page(
    source: Atlas, moves: Iterable[tuple[Region, Region]], width: int, height: int, packing: Packing
) -> Pixels:
    """Each move is a region of `source` and the region of this page that it becomes."""
    page = blank(width, height)
    # Picture by picture, so that each is decoded once and none is held longer than it is needed.
    for index, own in groupby(sorted(moves, key=_source_page), _source_page):
        with source.pages[index].picture.borrowed():
            for old, new in own:
                content = part_of(source, old, new.left, new.top, *new.upright_size)
                stored = np.rot90(content, -new.rotation // 90) if new.rotation else content
                page[new.y : new.y + new.h, new.x : new.x + new.w] = stored
                if packing.extrude:
                    _extrude(page, new, packing.extrude)
    if packing.premultiply:
        return _premultiplied(page)
    return bled(page) if packing.bleed else page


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


def bled(pixels: Pixels) -> Pixels:
    """A copy in which each clear pixel has the colour of a nearest visible one. Alpha is unchanged."""
    height, width = pixels.shape[:2]
    # A border that never gets filled lets neighbours be found by adding to a flat index.
    bordered = np.pad(pixels, ((1, 1), (1, 1), (0, 0)))
    colours = bordered.view(np.uint32).ravel()
    is_clear = np.pad(pixels[:, :, 3] == 0, 1)
    beside_clear = np.zeros((height, width), bool)
    for dy, dx in np.ndindex(3, 3):
        beside_clear |= is_clear[dy : dy + height, dx : dx + width]
    front = np.flatnonzero(np.pad(beside_clear & (pixels[:, :, 3] > 0), 1))
    unfilled, row = is_clear.ravel(), width + 2
    while front.size:
        reached = []
        for step in (1, -1, row, -row, row + 1, row - 1, 1 - row, -1 - row):
            sources = front[unfilled[front + step]]
            targets = sources + step
            colours[targets] = colours[sources]
            unfilled[targets] = False
            reached.append(targets)
        front = np.concatenate(reached)
    result = bordered[1:-1, 1:-1].copy()
    result[:, :, 3] = pixels[:, :, 3]
    return result
