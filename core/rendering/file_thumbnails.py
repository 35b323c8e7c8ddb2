"""Small pictures of image files, for choosing among them."""

from pathlib import Path

from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.sprites import opaque_bounds
from spritewright.core.model.picture import FilePicture
from spritewright.core.rendering.art import Art, resized_art, thumbnail_zoom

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
    shown = picture.pixels()[top:bottom, left:right]
    box = 0, 0, right - left, bottom - top
    return resized_art(shown, box, thumbnail_zoom(box, room)), f"{width}×{height}"
