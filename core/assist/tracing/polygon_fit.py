"""Fitting a polygon with few, whole-pixel vertices to a mask, by local search on the area that they share."""

from collections.abc import Callable

import numpy as np
import shapely
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Corners = NDArray[np.int64]
"""A row of x and y for each vertex, clockwise on screen."""
Gains = NDArray[np.float64]

_CLEAR_PIXEL_COST = 0.9
"""Intersection over union is greatest where covering a clear pixel costs about that ratio itself."""
_ROW_SAMPLES = (0.25, 0.75)
_NO_GAIN = 1e-6
_MAX_ROUNDS = 24
_MOVES = np.array(
    [(x, y) for x in range(-2, 3) for y in range(-2, 3) if np.gcd(x, y) == 1],
)


class Fit:
    """An optimiser that fits rings to one mask.

    Every step keeps a ring simple, and convex if that is asked for.
    """

    def __init__(self, mask: Mask, convex: bool) -> None:
        self._height, self._width = mask.shape
        self._convex = convex
        self._opaque_before = np.zeros((self._height, self._width + 2), np.int16)
        np.cumsum(mask, axis=1, dtype=np.int16, out=self._opaque_before[:, 1:-1])
        self._opaque_before[:, -1] = self._opaque_before[:, -2]

    def reduced(self, ring: Corners, budget: int) -> Corners:
        """Drops vertices a few at a time, so that their neighbours can make up for them in between."""
        while len(ring) > budget:
            ring = self._thinned(ring, max(budget, len(ring) * 4 // 5))
            if len(ring) < 2 * budget:
                ring = self._nudged(ring, 1, rounds=2)
        step = max(self._height, self._width) // (4 * budget)
        while step > 1:
            ring = self._nudged(ring, step)
            step //= 2
        return self._nudged(ring, 1)

    def _thinned(self, ring: Corners, count: int) -> Corners:
        """Drops the vertices that matter least, down to `count` at most. A simple ring always has an ear."""
        before, after = np.roll(ring, 1, axis=0), np.roll(ring, -1, axis=0)
        gains = self._edge_scores(before, after) - self._corner_scores(ring)
        order = np.argsort(-gains, kind="stable").tolist()
        wanted = len(ring) - count

        def without(indexes: list[int]) -> Corners:
            return np.delete(ring, indexes, axis=0)

        dropped = self._allowed(_apart(order[:wanted], len(ring)), without)
        return without(dropped or next([index] for index in order if self._is_allowed(without([index]))))

    def _nudged(self, ring: Corners, step: int, rounds: int = _MAX_ROUNDS) -> Corners:
        for _ in range(rounds):
            nudged = self._nudged_once(ring, step)
            if np.array_equal(nudged, ring):
                break
            ring = nudged
        return ring

    def _nudged_once(self, ring: Corners, step: int) -> Corners:
        before, after = np.roll(ring, 1, axis=0)[:, None], np.roll(ring, -1, axis=0)[:, None]
        options = (ring[:, None] + _MOVES * step).clip(0, (self._width, self._height))
        gains = self._edge_scores(before, options) + self._edge_scores(options, after)
        gains -= self._corner_scores(ring)[:, None]
        if self._convex:
            earlier, later = np.roll(before, 1, axis=0), np.roll(after, -1, axis=0)
            corners = (earlier, before, options), (before, options, after), (options, after, later)
            for corner in corners[1:2] if len(ring) == 3 else corners:
                gains[_turns(*corner) < 0] = 0
        targets, best = options[np.arange(len(ring)), gains.argmax(axis=1)], gains.max(axis=1)
        order = np.argsort(-best, kind="stable")[: np.count_nonzero(best > _NO_GAIN)].tolist()

        def moving(indexes: list[int]) -> Corners:
            moved = ring.copy()
            moved[indexes] = targets[indexes]
            return moved

        return moving(self._allowed(_apart(order, len(ring)), moving))

    def _allowed(self, indexes: list[int], change: Callable[[list[int]], Corners]) -> list[int]:
        """As many of the vertices as can be changed together, favouring the first."""
        if self._is_allowed(change(indexes)):
            return indexes
        allowed: list[int] = []
        for index in indexes:
            if self._is_allowed(change([*allowed, index])):
                allowed.append(index)
        return allowed

    def _is_allowed(self, ring: Corners) -> bool:
        if self._convex and (_turns(np.roll(ring, 1, axis=0), ring, np.roll(ring, -1, axis=0)) < 0).any():
            return False
        polygon = shapely.Polygon(ring)
        return polygon.is_valid and polygon.exterior.is_ccw

    def _corner_scores(self, ring: Corners) -> Gains:
        leaving = self._edge_scores(ring, np.roll(ring, -1, axis=0))
        return leaving + np.roll(leaving, 1)

    def _edge_scores(self, starts: Corners, ends: Corners) -> Gains:
        """Each edge's share of the opaque area inside the ring less the cost of the clear area.

        By Green's theorem that is a sum over edges of what lies to their left, row by row. So a change
        to one vertex is judged from two edges alone.
        """
        starts, ends = np.broadcast_arrays(starts, ends)
        (x0, y0), (x1, y1) = starts.reshape(-1, 2).T, ends.reshape(-1, 2).T
        rows = np.abs(y1 - y0)
        slope = (x1 - x0) / np.where(rows, y1 - y0, 1)
        edge = np.repeat(np.arange(rows.size), rows)
        y = np.arange(edge.size) + (np.minimum(y0, y1) + rows - np.cumsum(rows))[edge]
        row_slope, row_start = slope[edge], y * (self._width + 2)
        x_at_top = x0[edge] + (y - y0[edge]) * row_slope
        opaque = np.zeros(edge.size)
        for sample in _ROW_SAMPLES:
            x = x_at_top + sample * row_slope
            column = x.astype(np.int64)
            whole = self._opaque_before.take(row_start + column)
            opaque += whole + (x - column) * (self._opaque_before.take(row_start + column + 1) - whole)
        covered = np.sign(y1 - y0) * np.bincount(edge, opaque, rows.size) / len(_ROW_SAMPLES)
        clear = (y1 - y0) * (x0 + x1) / 2 - covered
        scores: Gains = (covered - _CLEAR_PIXEL_COST * clear).reshape(starts.shape[:-1])
        return scores


def _turns(a: Corners, b: Corners, c: Corners) -> Corners:
    into, out = b - a, c - b
    return into[..., 0] * out[..., 1] - into[..., 1] * out[..., 0]


def _apart(indexes: list[int], count: int) -> list[int]:
    """Leaves out the neighbours of earlier vertices, whose gains would no longer hold."""
    chosen: dict[int, None] = {}
    for index in indexes:
        if (index - 1) % count not in chosen and (index + 1) % count not in chosen:
            chosen[index] = None
    return list(chosen)
