"""Judging from the pixels how likely it is that an image is made of equal cells of some size.

Each axis is judged by itself. Cells are likely if their borders cut through no art, none is empty, each is
filled like the next, and the image repeats after exactly that many pixels. A multiple of the true size passes
all those tests too, so more cells score higher. The weights were fitted to the packs in docs/performance.md.
"""

import math

import numpy as np
from numpy.typing import NDArray

from spritewright.core.imaging.islands import Mask
from spritewright.core.storage.image_codec import Pixels

Size = tuple[int, int]
Colours = NDArray[np.uint32]
"""One number for each pixel, which is 0 for the background."""

_SMALLEST_CELL = 6
_MOST_LINES_COMPARED = 192
# What a cut has to score in order to beat leaving the axis whole.
_UNCUT = 0.7
_CROSSING_WEIGHT = 3
_EMPTY_WEIGHT = 2
_REPEAT_WEIGHT = 1.5
_DOUBLING_BONUS = 0.3
_SQUARE_BONUS = 0.2


def cell_scores(pixels: Pixels, opaque: Mask) -> dict[Size, float]:
    """A score for each cell size that divides the image. The whole image scores about 0; more is likelier."""
    colours = np.ascontiguousarray(pixels).view("<u4")[:, :, 0]
    if opaque.all():
        opaque = _foreground(colours)
    colours = colours * opaque
    widths, heights = _axis_scores(colours, opaque), _axis_scores(colours.T, opaque.T)
    return {
        (w, h): across + down + _SQUARE_BONUS * (w == h)
        for w, across in widths.items()
        for h, down in heights.items()
    }


def _foreground(colours: Colours) -> Mask:
    """For an image with nothing clear: what differs from the corner, if that colour is a plain backdrop."""
    differs: Mask = colours != colours[0, 0]
    return differs if 0 < differs.mean() < 0.7 else np.ones_like(differs)


def _axis_scores(colours: Colours, opaque: Mask) -> dict[int, float]:
    """By the width of the cell."""
    length = opaque.shape[1]
    filled = np.count_nonzero(opaque, axis=0)
    joined = np.count_nonzero(opaque[:, 1:] & opaque[:, :-1], axis=0)
    usual_join = float((joined**2).sum() / max(joined.sum(), 1)) or 1
    drawn = np.flatnonzero(opaque.any(axis=1))
    lines = colours[drawn[:: len(drawn) // _MOST_LINES_COMPARED + 1]]
    scores = {length: 0.0}
    for size in range(_SMALLEST_CELL, length // 2 + 1):
        if length % size:
            continue
        cells = filled.reshape(-1, size)
        mass = cells.sum(axis=1)
        profiles = cells[mass > 0] / mass[mass > 0, None]
        if len(profiles) < 2:
            continue
        likeness = np.minimum(profiles[1:], profiles[:-1]).sum(axis=1).mean()
        repeat = _repeat(lines, size)
        # Tiles and tightly packed frames touch their neighbours, which is no fault if they clearly repeat.
        crossing = joined[size - 1 :: size].mean() / usual_join * max(1 - 3 * repeat, 0)
        scores[size] = float(
            likeness
            + _REPEAT_WEIGHT * min(repeat, 0.1)
            - _CROSSING_WEIGHT * crossing
            - _EMPTY_WEIGHT * (mass == 0).mean()
            + _DOUBLING_BONUS * math.log2(len(profiles))
            - _UNCUT
        )
    return scores


def _repeat(lines: Colours, size: int) -> float:
    """From 0 to 1, how much better the art matches itself `size` pixels on than a little before or after."""

    def match(shift: int) -> float:
        left, right = lines[:, :-shift], lines[:, shift:]
        same = np.count_nonzero((left == right) & (left != 0))
        drawn = np.count_nonzero(left | right)
        return float(same / (drawn or 1))

    return max(match(size) - max(match(size - 2), match(size + 2)), 0)
