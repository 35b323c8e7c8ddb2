"""The horizontal distances at which one animation's markers meet another's."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from spritewright.core.collisions.hit_table import Track
from spritewright.core.geometry.discs import Floats
from spritewright.core.geometry.overlap import Ellipse, Ring, parts_of
from spritewright.core.geometry.polygons import filled, is_simple
from spritewright.core.model.markers import Vec, tidy
from spritewright.core.text import number_text

Span = tuple[float, float]

_SKIN = 1e-6
"""Gives points and lines an area, and makes shapes that only touch overlap."""
_ELLIPSE_ERROR = 0.002
_SLABS_AT_ONCE = 32
_PAIRS_AT_ONCE = 250_000

_Indexes = NDArray[np.intp]


class _Pieces(NamedTuple):
    """Trapezoids, in the order of their slabs. A side has two x: at the top of the slab and at its bottom."""

    slabs: _Indexes
    lefts: Floats
    rights: Floats

    def only(self, kept: NDArray[np.bool_]) -> "_Pieces":
        return _Pieces(self.slabs[kept], self.lefts[kept], self.rights[kept])


def reach(a: Track, b: Track) -> tuple[Span, ...]:
    """Each range of `b`'s x less `a`'s x at which some frames overlap, from left to right.

    All else about the placements stays as it is, so the result does not depend on their x. The ends
    belong to the range, and are rounded to a hundredth of a pixel.
    """
    areas = _swept(a), _swept(b)
    heights = np.unique(shapely.get_coordinates(areas)[:, 1])
    spans = np.empty((0, 2))
    for pieces_a, pieces_b in zip(*(_cut(area, heights) for area in areas), strict=True):
        if pieces_a.slabs.size and pieces_b.slabs.size:
            for found in _meetings(*_undecided(pieces_a, pieces_b, spans)):
                spans = _joined(np.concatenate((spans, found)))
    apart = b.party.placement.x - a.party.placement.x
    return tuple((tidy(start), tidy(end)) for start, end in _joined((spans + apart).round(2)).tolist())


def describe_reach(spans: Sequence[Span]) -> str:
    ranges = " and ".join(f"{number_text(start)} to {number_text(end)}" for start, end in spans)
    return f"connects at x offsets {ranges}" if spans else "connects at no distance at this height"


@np.errstate(all="ignore")
def _swept(track: Track) -> BaseGeometry:
    """All that the marker covers in one pass."""
    shapes = dict.fromkeys(shape for shapes in track.shapes for shape in shapes)
    parts = (part for shape in shapes for part in parts_of(shape))
    return shapely.union_all([shapely.Polygon(), *map(_with_skin, parts)])


def _with_skin(shape: Ring | Ellipse) -> BaseGeometry:
    ring = _rim(shape) if isinstance(shape, Ellipse) else shape.vertices
    parts = [filled(ring)]
    if not is_simple(ring):
        parts += map(shapely.LineString, pairwise((*ring, ring[0])))
    return shapely.union_all(shapely.buffer(parts, _SKIN, cap_style="square", join_style="mitre"))


def _rim(ellipse: Ellipse) -> list[Vec]:
    """Has a vertex at the very top and bottom, so that a graze is not missed."""
    disc = ellipse.disc
    radius = max(math.hypot(disc.a, disc.c), math.hypot(disc.b, disc.d))
    sides = 4 * min(math.ceil(math.pi / 4 * math.sqrt(radius / (2 * _ELLIPSE_ERROR))), 256)
    turns = (math.atan2(disc.d, disc.c) + math.tau * side / sides for side in range(sides))
    return [disc((math.cos(turn), math.sin(turn))) for turn in turns]


def _cut(area: BaseGeometry, heights: Floats) -> Iterator[_Pieces]:
    """The area as trapezoids, for a few slabs at a time. A slab lies between one height and the next."""
    corners, rings = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(area)), return_index=True)
    edges = np.flatnonzero(rings[:-1] == rings[1:])
    starts, ends = corners[edges], corners[edges + 1]
    tops, bottoms = np.sort(np.searchsorted(heights, (starts[:, 1], ends[:, 1])), axis=0)
    for first in range(0, len(heights) - 1, _SLABS_AT_ONCE):
        edge, slabs = _ranges(*np.clip((tops, bottoms), first, first + _SLABS_AT_ONCE))
        (x0, y0), (x1, y1) = starts[edge].T, ends[edge].T
        sides = (x0 + (x1 - x0) * (heights[[slabs, slabs + 1]] - y0) / (y1 - y0)).T
        order = np.lexsort((sides.sum(axis=1), slabs))
        yield _Pieces(slabs[order[::2]], sides[order[::2]], sides[order[1::2]])


def _undecided(a: _Pieces, b: _Pieces, spans: Floats) -> tuple[_Pieces, _Pieces]:
    """The pieces that could add to the spans. Of a jagged outline, these are the few at its two ends."""

    def could_add(starts: Floats, ends: Floats) -> NDArray[np.bool_]:
        covered_to = np.append(-np.inf, spans[:, 1])[np.searchsorted(spans[:, 0], starts, "right")]
        return np.asarray(ends > covered_to)

    return (
        a.only(could_add(a.lefts.min(axis=1) - b.rights.max(), a.rights.max(axis=1) - b.lefts.min())),
        b.only(could_add(a.lefts.min() - b.rights.max(axis=1), a.rights.max() - b.lefts.min(axis=1))),
    )


def _meetings(a: _Pieces, b: _Pieces) -> Iterator[Floats]:
    """The span over which each piece of `a` meets each piece of `b` in its slab, in batches."""
    firsts, lasts = np.searchsorted(b.slabs, a.slabs), np.searchsorted(b.slabs, a.slabs, "right")
    batch = max(1, _PAIRS_AT_ONCE // (lasts - firsts).max(initial=1))
    for top in range(0, len(a.slabs), batch):
        of_a, of_b = _ranges(firsts[top : top + batch], lasts[top : top + batch])
        nearest, furthest = a.lefts[top + of_a] - b.rights[of_b], a.rights[top + of_a] - b.lefts[of_b]
        yield np.column_stack((np.minimum(*nearest.T), np.maximum(*furthest.T)))


def _ranges(starts: _Indexes, stops: _Indexes) -> tuple[_Indexes, _Indexes]:
    """Many ranges written out: for each number in them, the index of its range, and the number."""
    counts = stops - starts
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (stops - counts.cumsum())[owners]


def _joined(spans: Floats) -> Floats:
    """The same ground in as few spans as possible, from left to right."""
    starts, ends = np.sort(spans, axis=0).T
    is_first = np.append(True, starts[1:] > ends[:-1])[: len(starts)]
    return np.column_stack((starts[is_first], ends[np.roll(is_first, -1)]))
