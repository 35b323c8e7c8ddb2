"""Sprites and pages as the editor shows them, sampled without smoothing."""

import math
from functools import lru_cache
from itertools import count

import numpy as np
from PIL import Image

from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.sprites import opaque_bounds, region_pixels, sprite_pixels
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.markers import Box, Vec
from spritewright.core.model.transform import Affine
from spritewright.core.storage.image_codec import Pixels, blank

_serials = count()


class Art:
    """A block of pixels with its top-left corner at `left, top`. `serial` identifies it in caches."""

    def __init__(self, pixels: Pixels, left: int = 0, top: int = 0) -> None:
        self.pixels, self.left, self.top = pixels, left, top
        self.height, self.width = pixels.shape[:2]
        self.serial = next(_serials)

    @property
    def box(self) -> Box:
        return self.left, self.top, self.left + self.width, self.top + self.height

    def sample(self, to_art: Affine, x: int, y: int, width: int, height: int) -> Pixels:
        """A rectangle of the screen. Each pixel takes the colour that `to_art` finds under its centre."""
        if not self.width or not self.height:
            return blank(width, height)
        across = np.arange(x, x + width)[None, :] + 0.5
        down = np.arange(y, y + height)[:, None] + 0.5
        is_upright = not to_art.b and not to_art.c
        us = to_art.a * across + to_art.tx + (0 if is_upright else to_art.b * down)
        vs = to_art.d * down + to_art.ty + (0 if is_upright else to_art.c * across)
        columns, rows = np.floor(us).astype(np.intp) - self.left, np.floor(vs).astype(np.intp) - self.top
        kept_columns, kept_rows = columns.clip(0, self.width - 1), rows.clip(0, self.height - 1)
        colours = self.pixels.view(np.uint32)[:, :, 0]
        if is_upright and abs(to_art.a) <= 1:
            first, last = int(kept_columns.min()), int(kept_columns.max())
            sampled = colours[kept_rows[:, 0], first : last + 1].take(kept_columns[0] - first, axis=1)
        else:
            sampled = colours[kept_rows, kept_columns]
        if (outside := (columns != kept_columns) | (rows != kept_rows)).any():
            sampled[outside] = 0
        return np.ascontiguousarray(sampled).view(np.uint8).reshape(height, width, 4)


class Gallery:
    """The art of one atlas. Each method gives None where the image is missing or broken.

    `serial` stands for it in caches, which must not keep its pixels alive.
    """

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self.serial = next(_serials)
        self._pages: dict[int, Art | None] = {}
        self._sprites: dict[str, Art | None] = {}
        self._resized: dict[tuple[str, float], Art | None] = {}

    def page(self, index: int) -> Art | None:
        if index not in self._pages:
            try:
                self._pages[index] = Art(self.atlas.pages[index].picture.pixels())
            except SpritewrightError:
                self._pages[index] = None
        return self._pages[index]

    def sprite(self, path: str) -> Art | None:
        """Cut to its visible pixels."""
        if path not in self._sprites:
            self._sprites[path] = self._cut_out(path)
        return self._sprites[path]

    def bounds(self, path: str) -> Box | None:
        """The box of the sprite's visible pixels, if it has any. A missing image takes its whole cell."""
        if art := self.sprite(path):
            return art.box if art.width else None
        sprite = self.atlas.sprites.get(path)
        return (0, 0, sprite.width, sprite.height) if sprite else None

    def thumbnail(self, path: str, side: int, scale: float = 1) -> Art | None:
        """The sprite's visible pixels, fitted into a square. `scale` is as for `thumbnail_zoom`."""
        art = self.sprite(path)
        return art and self.resized(path, thumbnail_zoom(art.box, (side, side), scale))

    def resized(self, path: str, zoom: float) -> Art | None:
        """The sprite at another size: crisp at a whole `zoom`, and smoothed at any other."""
        if (path, zoom) not in self._resized:
            art = self.sprite(path)
            if art and art.width and art.height:
                size = max(round(art.width * zoom), 1), max(round(art.height * zoom), 1)
                method = Image.Resampling.NEAREST if zoom % 1 == 0 else Image.Resampling.HAMMING
                pixels = np.asarray(Image.fromarray(art.pixels).resize(size, method))
                art = Art(pixels, round(art.left * zoom), round(art.top * zoom))
            self._resized[path, zoom] = art
        return self._resized[path, zoom]

    def _cut_out(self, path: str) -> Art | None:
        sprite = self.atlas.sprites.get(path)
        if sprite is None or any(self.page(region.page) is None for region in sprite.regions):
            return None
        try:
            if len(sprite.regions) == 1:
                [region] = sprite.regions
                pixels, x, y = region_pixels(self.atlas, region), region.left, region.top
            else:
                pixels, x, y = sprite_pixels(self.atlas, sprite), 0, 0
        except SpritewrightError:
            return None
        left, top, right, bottom = opaque_bounds(pixels) or (0, 0, 0, 0)
        return Art(pixels[top:bottom, left:right], x + left, y + top)


def thumbnail_zoom(box: Box, room: Vec, scale: float = 1) -> float:
    """The zoom at which a box fits the room: a whole number for small art, and exact for large art.

    `scale` is the interface's. Art is small if it still fits when enlarged by that much.
    """
    zoom = min(room[0] / max(box[2] - box[0], 1), room[1] / max(box[3] - box[1], 1))
    return math.floor(zoom) if zoom >= math.ceil(scale) else zoom


@lru_cache(maxsize=8)
def checkerboard(colour: tuple[int, int, int], side: int, cell: int) -> Pixels:
    """Squares of the colour and of a shade that is just enough lighter or darker."""
    shift = 12 if sum(colour) < 3 * 150 else -22
    shades = np.array([(*colour, 255), (*np.clip(np.add(colour, shift), 0, 255), 255)], np.uint8)
    cells = np.arange(side) // cell
    return shades[(cells[:, None] + cells[None, :]) % 2]
