"""Small operations on RGBA arrays. Import this only where pixels are needed, since numpy is slow to load."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]


def blank(width: int, height: int) -> Pixels:
    return np.zeros((height, width, 4), np.uint8)


def on_canvas(pixels: Pixels, x: int, y: int, width: int, height: int) -> Pixels:
    """A clear image of this size with `pixels` copied to `x, y`. What falls outside is cut off."""
    return np.asarray(Image.fromarray(pixels).crop((-x, -y, width - x, height - y)))


def opaque_bounds(pixels: Pixels) -> tuple[int, int, int, int] | None:
    """Left, top, right and bottom of the pixels that are not wholly clear, if there are any."""
    return Image.fromarray(pixels).getbbox(alpha_only=True)
