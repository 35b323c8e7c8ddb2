"""Changing the shape of one marker. A marker of another kind is returned as it is, so that the same
edit can be applied to the marker of that name on many sprites."""

from msgspec.structs import replace

from spritewright.core.editing.markers import coordinate
from spritewright.core.model.markers import (
    Box,
    Capsule,
    Circle,
    Marker,
    Polygon,
    Rectangle,
    Turnable,
    Vec,
    centre,
)
from spritewright.core.model.transform import Affine, Placement, place


def rectangle_between(name: str, corner: Vec, opposite: Vec) -> Rectangle:
    (left, right), (top, bottom) = sorted((corner[0], opposite[0])), sorted((corner[1], opposite[1]))
    return Rectangle(
        name, coordinate(left), coordinate(top), coordinate(right - left), coordinate(bottom - top)
    )


def with_edges_moved(marker: Marker, shifts: Box) -> Marker:
    """Resizes a rectangle. An edge that is pulled past the opposite one turns the rectangle over."""
    if not isinstance(marker, Rectangle):
        return marker
    corner = marker.x + shifts[0], marker.y + shifts[1]
    opposite = marker.x + marker.w + shifts[2], marker.y + marker.h + shifts[3]
    box = rectangle_between(marker.name, corner, opposite)
    # A turned rectangle turns about its new centre, so it is moved to keep the other edges in place.
    x, y = turn_of(marker)(centre(box))
    return replace(marker, x=coordinate(x - box.w / 2), y=coordinate(y - box.h / 2), w=box.w, h=box.h)


def turn_of(marker: Turnable) -> Affine:
    """From where the marker would lie without its angle to where it does."""
    middle = centre(marker)
    return place(middle, Placement(*middle, angle=marker.angle))


def with_angle(marker: Marker, angle: float) -> Marker:
    """The angle is brought to above -180 and at most 180."""
    if not isinstance(marker, Turnable):
        return marker
    return replace(marker, angle=coordinate(180 - (180 - angle) % 360))


def with_end_moved(marker: Marker, is_second: bool, dx: float, dy: float) -> Marker:
    if not isinstance(marker, Capsule):
        return marker
    if is_second:
        return replace(marker, x2=coordinate(marker.x2 + dx), y2=coordinate(marker.y2 + dy))
    return replace(marker, x=coordinate(marker.x + dx), y=coordinate(marker.y + dy))


def with_radius_grown(marker: Marker, by: float) -> Marker:
    if not isinstance(marker, Circle | Capsule):
        return marker
    return replace(marker, radius=coordinate(max(marker.radius + by, 0)))


def _spliced(marker: Marker, like: Polygon, start: int, stop: int, *new: Vec) -> Marker:
    """The polygon with some vertices replaced.

    One with another number of vertices than `like` is left alone, since their vertices do not correspond.
    """
    if not isinstance(marker, Polygon) or len(marker.vertices) != len(like.vertices):
        return marker
    tidied = ((coordinate(x), coordinate(y)) for x, y in new)
    return replace(marker, vertices=(*marker.vertices[:start], *tidied, *marker.vertices[stop:]))


def _offset_vertex(marker: Marker, index: int, dx: float, dy: float) -> Vec:
    x, y = marker.vertices[index] if isinstance(marker, Polygon) and index < len(marker.vertices) else (0, 0)
    return x + dx, y + dy


def with_vertex_moved(marker: Marker, like: Polygon, index: int, dx: float, dy: float) -> Marker:
    return _spliced(marker, like, index, index + 1, _offset_vertex(marker, index, dx, dy))


def with_vertex_added(marker: Marker, like: Polygon, after: int, at: Vec) -> Marker:
    """Adds a vertex to a polygon.

    `at` is on `like`. On another polygon, the new vertex is as far from the one before it.
    """
    x, y = like.vertices[after]
    return _spliced(marker, like, after + 1, after + 1, _offset_vertex(marker, after, at[0] - x, at[1] - y))


def without_vertex(marker: Marker, like: Polygon, index: int) -> Marker:
    return _spliced(marker, like, index, index + 1)
