"""Polygon packing, where a mesh tells a frame from the parts of its neighbours within its rectangle."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from spritewright.core import Region
from spritewright.plugins.shared.model_terms import Vec
from spritewright.plugins.shared.redrawn import Redraw

if TYPE_CHECKING:
    from spritewright.plugins.shared.pixels import Pixels

# The boxes round a real mesh's triangles cover its frame a few times over at most.
_MOST_COVERINGS = 200


def on_page(vertices: Sequence[Vec], region: Region) -> list[Vec]:
    """The vertices on the page, for a file that gives them only on the upright, untrimmed sprite."""
    upright = [(x - region.left, y - region.top) for x, y in vertices]
    stored = [(region.w - y, x) for x, y in upright] if region.rotation else upright
    return [(region.x + x, region.y + y) for x, y in stored]


def mask(points: Sequence[Vec], triangles: Sequence[tuple[int, int, int]], region: Region) -> Redraw | None:
    """A redraw that clears what lies outside the triangles, or without any outside the outline.

    None for a broken mesh.
    """
    if len(points) < 3 or any(not 0 <= corner < len(points) for corners in triangles for corner in corners):
        return None
    local = [(x - region.x, y - region.y) for x, y in points]
    rings = [[local[corner] for corner in corners] for corners in triangles] or [local]
    boxes = (_box(ring, region.w, region.h) for ring in rings)
    if sum(len(across) * len(down) for across, down in boxes) > _MOST_COVERINGS * region.w * region.h:
        return None
    return partial(_masked, rings)


def _box(ring: Sequence[Vec], width: int, height: int) -> tuple[range, range]:
    xs, ys = zip(*ring, strict=True)
    return (
        range(max(math.floor(min(xs)), 0), min(math.ceil(max(xs)), width)),
        range(max(math.floor(min(ys)), 0), min(math.ceil(max(ys)), height)),
    )


def _masked(rings: Sequence[Sequence[Vec]], pixels: Pixels) -> Pixels:
    """The pixels whose middles are on the mesh, as a graphics card would draw them."""
    import numpy as np
    import shapely

    inside = np.zeros(pixels.shape[:2], bool)
    for ring in rings:
        across, down = _box(ring, pixels.shape[1], pixels.shape[0])
        if across and down:
            shape = shapely.Polygon(ring)
            shapely.prepare(shape)
            covered = shapely.intersects_xy(shape, np.array(across) + 0.5, np.array(down)[:, None] + 0.5)
            inside[down.start : down.stop, across.start : across.stop] |= covered
    return np.where(inside[:, :, None], pixels, np.uint8(0))
