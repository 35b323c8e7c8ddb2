"""Judging from the pixels how likely it is that an image is made of equal cells of some size."""

import numpy as np
from numpy.typing import NDArray

from spritewright.core.imaging.islands import Mask
from spritewright.core.storage.image_codec import Pixels

Size = tuple[int, int]

_SMALLEST_CELL = 6
_UNCUT = 0.7


def cell_scores(pixels: Pixels, opaque: Mask) -> dict[Size, float]:
    """A score for each cell size that divides the image. The whole image scores 0, and more is likelier."""
    widths, heights = _axis_scores(opaque), _axis_scores(opaque.T)
    return {
        (w, h): across + down + 0.2 * (w == h) for w, across in widths.items() for h, down in heights.items()
    }


def _axis_scores(opaque: Mask) -> dict[int, float]:
    length = opaque.shape[1]
    filled: NDArray[np.float64] = opaque.sum(axis=0).astype(float)
    joined = (opaque[:, 1:] & opaque[:, :-1]).sum(axis=0).astype(float)
    usual = (joined**2).sum() / max(joined.sum(), 1) or 1
    scores = {length: 0.0}
    for size in range(_SMALLEST_CELL, length // 2 + 1):
        if length % size:
            continue
        cells = filled.reshape(-1, size)
        mass = cells.sum(axis=1)
        used = cells[mass > 0] / mass[mass > 0, None]
        if len(used) > 1:
            likeness = np.minimum(used[1:], used[:-1]).sum(axis=1).mean()
            crossing = joined[size - 1 :: size].mean() / usual
            scores[size] = (
                likeness - 3 * crossing - 2 * (mass == 0).mean() + 0.3 * np.log2(len(used)) - _UNCUT
            )
    return scores
