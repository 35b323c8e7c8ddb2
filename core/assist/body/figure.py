"""The visible part of a sprite as coarse colours, and the box around the bulk of some of its pixels."""

import numpy as np
from numpy.typing import NDArray

from spritewright.core.imaging.sprites import opaque_bounds
from spritewright.core.model.markers import Box
from spritewright.core.storage.image_codec import Pixels

Weights = NDArray[np.float64]
"""A number for each pixel of a figure, or for each colour."""

Mask = NDArray[np.bool_]

# Sixteen levels of red, green and blue, so that the shades of smooth art count as one colour.
COLOURS = 16**3
# A column or a row belongs to the bulk while it holds this share of what the fullest one does. Rows need
# less, because a head or a leg is narrow and still body, while a blade held out is not.
_COLUMN_SHARE = 0.22
_ROW_SHARE = 0.1


class Figure:
    """The visible part of a sprite, in coarse colours.

    `colours` and `alpha` cover the sprite's opaque bounds, whose corner is at `left`, `top`.
    """

    def __init__(self, pixels: Pixels) -> None:
        self.cell = pixels.shape[1], pixels.shape[0]
        self.left, self.top, right, bottom = opaque_bounds(pixels) or (0, 0, 0, 0)
        visible = pixels[self.top : bottom, self.left : right]
        levels = visible[..., :3].astype(np.uint16) >> 4
        self.colours = levels[..., 0] << 8 | levels[..., 1] << 4 | levels[..., 2]
        self.alpha = visible[..., 3] / np.float32(255)
        self.counts = self.count(1)

    @property
    def is_blank(self) -> bool:
        return not self.alpha.size

    def count(self, weights: Weights | Mask | float) -> Weights:
        """How much there is of each colour, with each pixel counted by its opacity and its weight."""
        return np.bincount(self.colours.ravel(), (self.alpha * weights).ravel(), COLOURS).astype(np.float64)

    def painted(self, by_colour: Weights) -> Weights:
        """Each pixel's opacity, times the number for its colour."""
        painted: Weights = by_colour[self.colours] * self.alpha
        return painted

    def inside(self, box: Box) -> Mask:
        """The pixels whose middles lie in a box of the sprite."""
        height, width = self.alpha.shape
        x, y = np.arange(width) + self.left + 0.5, np.arange(height)[:, None] + self.top + 0.5
        return (x >= box[0]) & (x < box[2]) & (y >= box[1]) & (y < box[3])

    def bounds_of(self, mask: Mask) -> Box | None:
        columns, rows = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
        if not rows.size:
            return None
        return self._on_sprite(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)

    def bulk_of(self, weights: Weights) -> Box | None:
        """The box around most of the weight, without what sticks out thinly or lies apart."""
        if not weights.any():
            return None
        left, right = _fullest_stretch(weights.sum(axis=0), _COLUMN_SHARE)
        top, bottom = _fullest_stretch(weights[:, left:right].sum(axis=1), _ROW_SHARE)
        left, right = _fullest_stretch(weights[top:bottom].sum(axis=0), _COLUMN_SHARE)
        return self._on_sprite(left, top, right, bottom)

    def _on_sprite(self, left: int, top: int, right: int, bottom: int) -> Box:
        return left + self.left, top + self.top, right + self.left, bottom + self.top


def _fullest_stretch(amounts: Weights, share: float) -> tuple[int, int]:
    """The start and end of the stretch that most exceeds this share of the greatest amount, in sum."""
    totals = np.concatenate(([0], np.cumsum(amounts - share * amounts.max())))
    end = int((totals - np.minimum.accumulate(totals)).argmax())
    return int(totals[: end + 1].argmin()), end
