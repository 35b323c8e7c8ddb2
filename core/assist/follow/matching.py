"""Finding the places in a frame that look like the pixels around a marker, turned or partly hidden.

A *pose* is a row of x, y and a clockwise angle in radians.
"""

import math
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.lib.stride_tricks import sliding_window_view

from spritewright.core.assist.follow.patch import Art, Floats, Patch, difference
from spritewright.core.model.markers import Vec

# The least radius of a feature: in pixels, and as a share of the art's longer side.
_LEAST_RADIUS = 4
_LEAST_SHARE = 0.125
# Cells to a feature's radius. Large art is matched at a coarser scale, which bounds the work.
_SEARCH_CELLS = 6
_DETAIL_CELLS = 12

_ANGLES = np.radians(np.arange(-120, 121, 20, dtype=np.float32))
_STEPS = np.array([(x, y, turn) for x in (0, -1, 1) for y in (0, -1, 1) for turn in (0, -1, 1)], np.float32)
_CANDIDATES = 10
_LOOKALIKES = 3

_TURN_COST = 0.03
_LOOKALIKE_COST = 0.5
_POOR_MATCH = 0.5
# The lead over all other places that matching back must show, as a share of the match's mismatch.
_CLEAR_LEAD = 0.3


class Match(Struct, frozen=True):
    """A position and angle at which a feature was found.

    `mismatch` runs from 0, for the same pixels, to about 1.
    """

    point: Vec
    angle: float = 0
    mismatch: float = 0

    @property
    def pose(self) -> tuple[float, float, float]:
        return *self.point, self.angle


class Feature:
    """What the art looks like within an ellipse around a point."""

    def __init__(self, art: Art, point: Vec, radii: Vec) -> None:
        self.art, self.point, self._radii = art, point, radii
        self._radius = math.sqrt(radii[0] * radii[1])
        self.detail = self._patch(_DETAIL_CELLS)
        self._rough = self._patch(_SEARCH_CELLS)

    @property
    def leeway(self) -> float:
        """The distance within which two points count as the same place."""
        return max(2.5, self._radius / 3)

    @property
    def coverage(self) -> float:
        """How much of the ellipse is opaque."""
        return float(self.detail.colours[:, 3].mean())

    def matches(self, art: Art) -> list[Match]:
        """The likeliest places in the whole frame. There are none if it or the feature is blank."""
        if not art.extent or not self.coverage:
            return []
        poses = self._poses(art)
        costs = _costs(self.detail, art, poses)
        costs += _LOOKALIKE_COST * np.maximum(costs - self._lookalike_costs(art, poses), 0)
        rows = zip(poses.tolist(), costs.tolist(), strict=True)
        return [Match((x, y), angle, cost) for (x, y, angle), cost in rows]

    def confirms(self, art: Art, match: Match) -> bool:
        """Whether the match is close, in its middle too, and matching it back leads clearly to this point."""
        if not match.mismatch:
            return True
        middle = Patch(self.art, self.point, (self._radii[0] / 2, self._radii[1] / 2), self.detail.cell)
        if max(match.mismatch, float(middle.mismatch(art, np.array(match.pose, np.float32)))) > _POOR_MATCH:
            return False
        found = Feature(art, match.point, self._radii)
        home = found._refined(self.art, np.array([(*self.point, -match.angle)], np.float32))
        others = self._apart(found._poses(self.art), self.leeway)
        lead = found.detail.mismatch(self.art, others).min(initial=1) - found.detail.mismatch(self.art, home)
        return bool(lead[0] >= _CLEAR_LEAD * match.mismatch)

    def _patch(self, cells: int) -> Patch:
        # The last term bounds the work for a marker that is long and thin.
        cell = max(1, round(self._radius / cells), round(max(self._radii) / cells / 3))
        return Patch(self.art, self.point, self._radii, cell)

    def _poses(self, art: Art) -> Floats:
        return self._refined(art, _search(self._rough, art))

    def _refined(self, art: Art, poses: Floats) -> Floats:
        """Walks each pose downhill in ever smaller steps, which keep it on whole pixels until the last."""
        poses[:, :2] = np.round(poses[:, :2] - self.point) + self.point
        strides = [2**power for power in reversed(range(self._rough.cell.bit_length()))]
        for stride, degrees in [*((stride, 10) for stride in strides), (1, 10), (0.5, 5)]:
            poses = _best_of(self.detail, art, _around(poses, stride, degrees))
        return poses

    def _apart(self, poses: Floats, distance: float) -> Floats:
        apart: Floats = poses[np.hypot(*(poses[:, :2] - self.point).T) > distance]
        return apart

    @cached_property
    def _lookalikes(self) -> list[Patch]:
        """The other places on the key frame that most resemble the feature, such as the other hand."""
        poses = self._apart(self._poses(self.art), self._radius)
        closest = poses[self.detail.mismatch(self.art, poses).argsort(kind="stable")[:_LOOKALIKES]]
        return [Patch(self.art, (x, y), self._radii, self.detail.cell) for x, y, _ in closest.tolist()]

    def _lookalike_costs(self, art: Art, poses: Floats) -> Floats:
        """How well each pose is explained as one of the lookalikes instead."""
        trials = np.repeat(poses[:, None], len(_ANGLES), axis=1)
        trials[..., 2] = _ANGLES
        best = np.ones(len(poses), np.float32)
        for patch in self._lookalikes:
            refined = _best_of(patch, art, _around(_best_of(patch, art, trials), self._rough.cell, 10))
            best = np.minimum(best, _costs(patch, art, refined))
        return best


def feature_around(art: Art, point: Vec, size: Vec) -> Feature:
    """The feature for a marker of this `size`.

    It is enlarged for a small marker, and further for one that lies beside the art.
    """
    least = max(_LEAST_RADIUS, art.extent * _LEAST_SHARE)
    width, height = (min(side, 2 * art.extent) for side in size)
    for _ in range(5):
        feature = Feature(art, point, (max(width * 0.6, least), max(height * 0.6, least)))
        if feature.coverage > 0.15:
            break
        least *= 1.4
    return feature


def _costs(patch: Patch, art: Art, poses: Floats) -> Floats:
    costs = patch.mismatch(art, poses)
    costs += np.abs(poses[..., 2]) * _TURN_COST
    return costs


def _around(poses: Floats, stride: float, degrees: float) -> Floats:
    return poses[:, None] + _STEPS * np.array([stride, stride, math.radians(degrees)], np.float32)


def _best_of(patch: Patch, art: Art, trials: Floats) -> Floats:
    """The best pose in each row of `trials`."""
    best: Floats = trials[np.arange(len(trials)), _costs(patch, art, trials).argmin(axis=1)]
    return best


def _search(patch: Patch, art: Art) -> Floats:
    """The poses at the lowest dips of the cost, trying every cell in and around the art at every angle."""
    # A frame far larger than the key frame is searched in larger cells.
    cell = max(patch.cell, art.extent // 128)
    reach = math.ceil(float(np.hypot(patch.x, patch.y).max()) / cell) + 1
    # Twice the reach, because a marker may lie beside the art.
    level = np.pad(art.level(cell), ((2 * reach, 2 * reach), (2 * reach, 2 * reach), (0, 0)))
    shape = level.shape[0] - 2 * reach, level.shape[1] - 2 * reach
    phase_x, phase_y = patch.x[0] % cell, patch.y[0] % cell
    x, y, cos, sin = patch.x[:, None], patch.y[:, None], np.cos(_ANGLES), np.sin(_ANGLES)
    columns = np.rint((x * cos - y * sin - phase_x) / cell).astype(int) + reach
    rows = np.rint((x * sin + y * cos - phase_y) / cell).astype(int) + reach
    # Compared once for each distinct colour, of which pixel art has few.
    palette, indexes = np.unique(level.view("V16")[:, :, 0], return_inverse=True)
    penalties = difference(palette.view(np.float32).reshape(-1, 4), patch.colours[:, None])
    plane = np.empty(level.shape[:2], np.float32)
    windows = sliding_window_view(plane, shape)
    costs = np.tile(np.abs(_ANGLES)[:, None, None] * np.float32(_TURN_COST), shape)
    for tap, penalty in enumerate(penalties * patch.weights[:, None]):
        penalty.take(indexes, out=plane, mode="clip")
        costs += windows[rows[tap], columns[tap]]
    poses = _dips(costs)
    poses[:, :2] = (poses[:, :2] - reach - 0.5) * cell + art.origin - (phase_x, phase_y)
    return poses


def _dips(costs: Floats) -> Floats:
    """The column, row and angle of the lowest costs that are not next to one another."""
    best, angles = costs.min(axis=0), _ANGLES[costs.argmin(axis=0)]
    dips = []
    for _ in range(_CANDIDATES):
        row, column = divmod(int(best.argmin()), best.shape[1])
        dips.append((column, row, angles[row, column]))
        best[max(row - 2, 0) : row + 3, max(column - 2, 0) : column + 3] = np.inf
    return np.array(dips, np.float32)
