"""The images of a new tileset: one grid where the sprites are of one size, else an image for each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from spritewright.core import Atlas, DrawnPicture, FileNames, Limits, Page, Sprite, safe_name, sprite_pixels
from spritewright.plugins.shared.frame_grids import grid_picture
from spritewright.plugins.shared.xml_reading import Element
from spritewright.plugins.shared.xml_writing import NOT_XML

if TYPE_CHECKING:
    from spritewright.plugins.shared.pixels import Pixels


def image_element(page: Page) -> Element:
    return Element("image", {"source": page.name, "width": str(page.width), "height": str(page.height)})


def grid_page(atlas: Atlas, tiles: Sequence[Sprite]) -> tuple[int, Page] | None:
    """The number of columns and a page that has yet to be named, if the tiles can form a grid."""
    sizes = {(sprite.width, sprite.height) for sprite in tiles}
    if len(sizes) != 1:
        return None
    ((w, h),) = sizes
    columns = _columns(tiles)
    if not w or not h or max(columns * w, math.ceil(len(tiles) / columns) * h) > Limits.image_side:
        return None
    picture = grid_picture([partial(_draw_tile, atlas, sprite) for sprite in tiles], columns, w, h)
    return columns, Page("", *picture.size(), picture)


def _columns(tiles: Sequence[Sprite]) -> int:
    """The number of columns: the source's if it is a grid, so that the palette looks the same."""
    corners = [(region.y, region.x) for sprite in tiles for region in sprite.regions[:1]]
    columns = len({x for _, x in corners})
    rows = len({y for y, _ in corners})
    is_grid = corners == sorted(set(corners)) and (rows - 1) * columns < len(tiles) <= rows * columns
    return columns if is_grid else math.ceil(math.sqrt(len(tiles)))


def tile_pages(atlas: Atlas, tiles: Sequence[Sprite], folder: str) -> list[Page]:
    """A page for each tile, named after its sprite. Tiles that show one sprite share theirs."""
    names = FileNames(Path())
    pages: dict[str, Page] = {}
    for sprite in tiles:
        if sprite.path not in pages:
            name = NOT_XML.sub("_", f"{folder}/{safe_name(sprite.path)}")
            name = names.take(name if name.lower().endswith(".png") else name + ".png")
            size = max(sprite.width, 1), max(sprite.height, 1)
            pages[sprite.path] = Page(name, *size, DrawnPicture(*size, partial(_draw_tile, atlas, sprite)))
    return [pages[sprite.path] for sprite in tiles]


def _draw_tile(atlas: Atlas, sprite: Sprite) -> Pixels:
    from spritewright.plugins.shared.pixels import blank

    return sprite_pixels(atlas, sprite) if sprite.width and sprite.height else blank(1, 1)
