"""Which markers, and which of their handles, are under the pointer."""

import math
from collections.abc import Mapping
from typing import assert_never

from msgspec import Struct

from spritewright.core.editing.reshaping import turn_of
from spritewright.core.geometry.overlap import overlaps, placed
from spritewright.core.model.markers import (
    Capsule,
    Circle,
    Marker,
    MarkerKey,
    Point,
    Polygon,
    Rectangle,
    Vec,
    bounds,
)
from spritewright.core.model.transform import Affine
from spritewright.core.session.tools.gesture import Pointer

_CORNERS = ((1, 1), (-1, -1), (1, -1), (-1, 1))
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_STEM = 4
"""A handle that turns a shape sticks out by this many reaches."""
_ROOMY = 4
"""A side must be this many reaches long to have a handle in its middle and still be grabbed beside it."""


class Handle(Struct, frozen=True):
    """A grip by which a marker is reshaped.

    On a polygon, it is the vertex with this `index` or, if it `adds`, the middle of the edge after it. On a
    capsule, it is the end with this `index` unless it has a `side`. That points from the centre to the
    handle, before the shape is turned. A handle that turns the shape has a `stem` from which it sticks out.
    """

    at: Vec
    side: Vec = (0, 0)
    index: int = 0
    adds: bool = False
    stem: Vec | None = None


def handles(marker: Marker, reach: float) -> list[Handle]:
    """The handles of a marker. One that is small on screen gets fewer, or they would cover it."""
    match marker:
        case Rectangle(x=x, y=y, w=w, h=h):
            roomy_x, roomy_y = w >= _ROOMY * reach, h >= _ROOMY * reach
            sides = [*(_CORNERS if roomy_x or roomy_y else _CORNERS[:1])]
            sides += _SIDES if roomy_x and roomy_y else ()
            turn = turn_of(marker)
            found = [Handle(turn((x + w * (sx + 1) / 2, y + h * (sy + 1) / 2)), (sx, sy)) for sx, sy in sides]
            return [*found, Handle(turn((x + w + _STEM * reach, y + h / 2)), stem=turn((x + w, y + h / 2)))]
        case Capsule(x=x, y=y, x2=x2, y2=y2, radius=radius):
            length = math.dist((x, y), (x2, y2))
            sx, sy = ((y2 - y) / length, (x - x2) / length) if length else (0, -1)
            rim = Handle(((x + x2) / 2 + radius * sx, (y + y2) / 2 + radius * sy), (sx, sy))
            return [Handle((x, y)), Handle((x2, y2), index=1), rim]
        case Circle(x=x, y=y, radius=radius):
            sides = [*(_SIDES if 2 * radius >= _ROOMY * reach else _SIDES[:1])]
            return [Handle((x + radius * sx, y + radius * sy), (sx, sy)) for sx, sy in sides]
        case Polygon(vertices=vertices):
            found = [Handle(vertex, index=index) for index, vertex in enumerate(vertices)]
            for index, (a, b) in enumerate(zip(vertices, vertices[1:] + vertices[:1], strict=True)):
                if math.dist(a, b) >= _ROOMY * reach:
                    found.append(Handle(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2), index=index, adds=True))
            return found
        case Point(x=x, y=y):
            return [Handle(turn_of(marker)((x + _STEM * reach, y)), stem=(x, y))]
        case _:
            assert_never(marker)


def handle_at(marker: Marker, pointer: Pointer) -> Handle | None:
    nearest = min(handles(marker, pointer.reach), key=lambda h: math.dist(h.at, pointer.at), default=None)
    return nearest if nearest and math.dist(nearest.at, pointer.at) <= pointer.reach else None


def edge_at(polygon: Polygon, pointer: Pointer) -> int | None:
    """The index of the vertex that starts an edge within reach."""
    edges = zip(polygon.vertices, polygon.vertices[1:] + polygon.vertices[:1], strict=True)
    return next((index for index, edge in enumerate(edges) if _is_touched(Polygon("", edge), pointer)), None)


def markers_at(markers: Mapping[MarkerKey, Marker], pointer: Pointer) -> list[MarkerKey]:
    """The markers under the pointer.

    Smallest first, since a small marker inside a large one could not be reached otherwise.
    """

    def area(key: MarkerKey) -> float:
        left, top, right, bottom = bounds(markers[key])
        return (right - left) * (bottom - top)

    return sorted((key for key, marker in markers.items() if _is_touched(marker, pointer)), key=area)


def _is_touched(marker: Marker, pointer: Pointer) -> bool:
    """Whether the pointer is within reach of the marker.

    This runs at every move of the pointer, so the cheap test against the bounds comes first.
    """
    (x, y), (left, top, right, bottom) = pointer.at, bounds(marker)
    if math.hypot(max(left - x, 0, x - right), max(top - y, 0, y - bottom)) > pointer.reach:
        return False
    if isinstance(marker, Point) or (isinstance(marker, Rectangle) and not marker.angle):
        return True
    return overlaps(placed(marker, Affine()), placed(Circle("", x, y, pointer.reach), Affine()))
