"""Between image files and RGBA arrays, keeping the colour under transparent pixels."""

from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.core.storage.image_header import image_errors, open_image
from spritewright.core.storage.png import write_png

Pixels = NDArray[np.uint8]
"""Shape (height, width, 4): red, green, blue and straight alpha."""

_STRIP_ROWS = 256


def blank(width: int, height: int) -> Pixels:
    return np.zeros((height, width, 4), np.uint8)


def to_pixels(image: Image.Image) -> Pixels:
    if image.mode.startswith("I"):
        # Pillow clips 16-bit grey to 255 where it should scale.
        deep = np.asarray(image)
        grey = (deep >> 8).astype(np.uint8)
        alpha = np.where(deep == image.info.get("transparency", -1), 0, 255).astype(np.uint8)
        return np.dstack((grey, grey, grey, alpha))
    if image.height <= 4 * _STRIP_ROWS:
        return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))
    # Taking an array from Pillow makes two more copies, so a large page goes a strip at a time.
    pixels = blank(*image.size)
    for top in range(0, image.height, _STRIP_ROWS):
        strip = image.crop((0, top, image.width, min(top + _STRIP_ROWS, image.height)))
        pixels[top : top + _STRIP_ROWS] = to_pixels(strip)
    return pixels


def decode(data: bytes, path: Path) -> Pixels:
    """The first frame of an image file. `path` is for messages."""
    image = open_image(data, path)
    with image_errors(path):
        return to_pixels(image)


def encode(pixels: Pixels, suffix: str = ".png") -> bytes:
    """Lossless WebP for that suffix, otherwise PNG."""
    if suffix.lower() != ".webp":
        return write_png(pixels)
    file = BytesIO()
    Image.fromarray(pixels).save(file, "WEBP", lossless=True, exact=True)
    return file.getvalue()


def optimize_png(data: bytes) -> bytes:
    """The same pixels in fewer bytes. Slow."""
    import oxipng

    return oxipng.optimize_from_memory(data, level=2, strip=oxipng.StripChunks.safe())
