"""Small sheets made in memory, with one page for each sprite, as a folder of frames has."""

import numpy as np

from spritewright.core.model.annotations import Annotations
from spritewright.core.model.atlas import Atlas, Page, Region, Sprite
from spritewright.core.model.picture import DrawnPicture
from spritewright.core.model.sheet import Sheet


def noise(width, height, seed=0):
    """Opaque, and different in every pixel, so that any turn or shift shows."""
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)
    pixels[:, :, 3] = 255
    return pixels


def solid(width, height, colour):
    return np.full((height, width, 4), colour, np.uint8)


def framed(pixels, left, top, right, bottom):
    """With a clear margin."""
    return np.pad(pixels, ((top, bottom), (left, right), (0, 0)))


def page_of(pixels, name=""):
    height, width = pixels.shape[:2]
    return Page(name, width, height, DrawnPicture(width, height, pixels.copy))


def loose_sheet(images, notes=None, animations=()):
    """`images` and `notes` are keyed by sprite path."""
    pages = tuple(page_of(pixels) for pixels in images.values())
    sprites = {
        path: Sprite(path, page.width, page.height, Region(number, 0, 0, page.width, page.height))
        for number, (path, page) in enumerate(zip(images, pages, strict=True))
    }
    return Sheet(Atlas(pages, sprites), Annotations(notes or {}, tuple(animations)))


def as_seen(pixels):
    """Without the colour under clear pixels, which a bleed changes."""
    return pixels * (pixels[:, :, 3:] > 0)
