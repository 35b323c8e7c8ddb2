"""Drawing a sliced sprite at any size, without filtering."""

import math

import numpy as np
from numpy.typing import NDArray

from spritewright.core.geometry.nine_slice import cuts
from spritewright.core.limits import require_image_size
from spritewright.core.model.annotations import FillMode, NineSlice
from spritewright.core.storage.image_codec import Pixels, blank

_CLEAR = -1
"""Indexes the clear row and column that are added after the sprite's own."""


def render_nine_slice(
    pixels: Pixels, insets: NineSlice | None, width: int, height: int, stretch_only: bool = False
) -> Pixels:
    """Draws a sliced sprite at this size.

    `pixels` is the upright, untrimmed sprite. `stretch_only` draws every fill mode as stretch. Repeat and
    mirror tile the middle from the left or top and cut the last tile short. Fixed draws the middle once, and
    leaves the rest clear.
    """
    require_image_size(width, height)
    if min(width, height, *pixels.shape) <= 0:
        return blank(max(width, 0), max(height, 0))
    source_height, source_width = pixels.shape[:2]
    insets = (insets or NineSlice(0, 0, 0, 0)).fitted(source_width, source_height)
    columns = _sources(
        source_width, insets.left, insets.right, width, "stretch" if stretch_only else insets.h_mode
    )
    rows = _sources(
        source_height, insets.top, insets.bottom, height, "stretch" if stretch_only else insets.v_mode
    )
    return np.pad(pixels, ((0, 1), (0, 1), (0, 0))).take(columns, axis=1).take(rows, axis=0)


def _sources(size: int, before: int, after: int, length: int, mode: FillMode) -> NDArray[np.intp]:
    """For each pixel along one axis of the result, the source pixel under its centre."""
    source, destination = (0, before, size - after, size), cuts(0, length, before, after)
    indexes = np.full(length, _CLEAR, np.intp)
    for part in range(3):
        start, end, span = destination[part], destination[part + 1], source[part + 1] - source[part]
        first, last = math.ceil(start - 0.5), math.ceil(end - 0.5)
        if not span or first == last:
            continue
        steps = np.arange(last - first)
        if part != 1 or mode == "stretch":
            steps = ((steps + first + 0.5 - start) * span / (end - start)).astype(np.intp).clip(0, span - 1)
        elif mode == "repeat":
            steps %= span
        elif mode == "mirror":
            steps = np.minimum(steps % (2 * span), (-1 - steps) % (2 * span))
        else:
            steps = steps[:span]
        indexes[first : first + len(steps)] = source[part] + steps
    return indexes
