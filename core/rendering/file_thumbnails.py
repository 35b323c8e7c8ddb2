"""Small pictures of image files, for choosing among them."""

from pathlib import Path

import numpy as np
from PIL import Image

from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.sprites import opaque_bounds
from spritewright.core.model.picture import FilePicture
from spritewright.core.rendering.art import Art, thumbnail_zoom

_MOST_BYTES = 32 << 20
_MOST_PIXELS = 4096 * 4096


def file_thumbnail(path: Path, room: tuple[int, int]) -> tuple[Art | None, str]:
    """The image's visible pixels fitted into the room, and its size as text.

    Of a long strip only the start is shown. An image that is damaged, blank or very large has no picture.
    """
    try:
        if path.stat().st_size > _MOST_BYTES:
            return None, ""
        picture = FilePicture(path)
        width, height = picture.size()
        bounds = opaque_bounds(picture.pixels()) if width * height <= _MOST_PIXELS else None
    except (OSError, SpritewrightError):
        return None, ""
    if bounds is None:
        return None, f"{width}×{height}"
    left, top, right, bottom = bounds
    right = min(right, left + max((bottom - top) * room[0] // room[1], room[0]))
    zoom = thumbnail_zoom((left, top, right, bottom), room)
    size = max(round((right - left) * zoom), 1), max(round((bottom - top) * zoom), 1)
    method = Image.Resampling.NEAREST if zoom % 1 == 0 else Image.Resampling.HAMMING
    small = Image.fromarray(picture.pixels()[top:bottom, left:right]).resize(size, method)
    return Art(np.asarray(small)), f"{width}×{height}"
