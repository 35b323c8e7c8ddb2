"""Indexed PNG, which has at most 256 colours."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.core.storage.image_codec import Pixels

PALETTE_SIZE = 256


def count_colours(pixels: Pixels) -> int:
    """All clear pixels count as one colour."""
    return len(np.unique(_words(_cleared(pixels))))


def write_indexed_png(pixels: Pixels) -> bytes:
    """Exact where the colours fit, if need be without those under clear pixels. More are quantised."""
    for candidate in (pixels, _cleared(pixels)):
        words = _words(candidate)
        if len(colours := np.unique(words)) <= PALETTE_SIZE:
            return _encoded(np.searchsorted(colours, words).astype(np.uint8), colours.tobytes())
    # Only what is visible is quantised, so that clear pixels stay wholly clear.
    is_visible = pixels[:, :, 3] > 0
    reduced = Image.fromarray(pixels[is_visible][np.newaxis]).quantize(PALETTE_SIZE - 1)
    indexes = np.zeros(is_visible.shape, np.uint8)
    indexes[is_visible] = np.asarray(reduced)[0] + 1
    return _encoded(indexes, bytes(4) + bytes(reduced.getpalette("RGBA") or ())[: 4 * (PALETTE_SIZE - 1)])


def _cleared(pixels: Pixels) -> Pixels:
    cleared: Pixels = pixels * (pixels[:, :, 3:] > 0)
    return cleared


def _words(pixels: Pixels) -> NDArray[np.uint32]:
    return np.ascontiguousarray(pixels).view("<u4")[:, :, 0]


def _encoded(indexes: NDArray[np.uint8], palette: bytes) -> bytes:
    image = Image.fromarray(indexes)
    image.putpalette(palette, "RGBA")
    file = BytesIO()
    # Some engines read only whole bytes for each pixel.
    image.save(file, "PNG", bits=8)
    return file.getvalue()
