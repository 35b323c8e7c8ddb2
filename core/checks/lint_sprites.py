"""Likely mistakes in the markers and nine-slice of a single sprite."""

from collections.abc import Container, Iterator
from typing import assert_never

from spritewright.core.checks.images import ArtBoxes
from spritewright.core.geometry.polygons import is_flat
from spritewright.core.model.annotations import Notes
from spritewright.core.model.atlas import Sprite
from spritewright.core.model.markers import Box, Circle, Marker, Point, Polygon, Rectangle, Vec, bounds
from spritewright.core.model.problem import Problem
from spritewright.core.text import number_text, quoted

_SHAPE_LEEWAY = 2
"""Pixels between a shape and the art that nobody would call a gap."""
_POINT_LEEWAY = 0.5
"""Of the art's longer side. Points often mark where a shadow, a muzzle flash or a label goes."""

Rings = Container[tuple[Vec, ...]]


def lint_sprite(sprite: Sprite, notes: Notes, art: ArtBoxes, tangled: Rings) -> Iterator[Problem]:
    """The warnings about one sprite. `tangled` has the vertices of the polygons that are not simple."""
    path = sprite.path
    for marker in notes.markers:
        yield from lint_shape(marker, path, tangled)
        if gap := _gap_to_art(marker, art[path]):
            message = f"{quoted(marker.name)} on {quoted(path)} is {number_text(gap)} px away from the art"
            yield Problem(message, code="off-art", sprite=path, marker=marker.name)
    if (insets := notes.slice) and insets.fitted(sprite.width, sprite.height) != insets:
        message = (
            f"the nine-slice insets {insets.left},{insets.top},{insets.right},{insets.bottom} "
            f"do not fit {quoted(path)}, which is {sprite.width}×{sprite.height}"
        )
        yield Problem(message, code="insets", sprite=path)


def lint_shape(marker: Marker, path: str | None, tangled: Rings) -> Iterator[Problem]:
    """The warning about a shape that is empty or crosses itself. `path` is None for a global marker."""
    match marker:
        case Rectangle(w=w, h=h) if min(w, h) <= 0:
            code, fault = "empty-shape", "has no area"
        case Circle(radius=radius) if radius <= 0:
            code, fault = "empty-shape", "has no area"
        case Polygon(vertices=vertices) if vertices in tangled and is_flat(vertices):
            code, fault = "empty-shape", "has no area"
        case Polygon(vertices=vertices) if vertices in tangled:
            code, fault = "self-crossing", "crosses or touches itself"
        case Point() | Rectangle() | Circle() | Polygon():
            return
        case _:
            assert_never(marker)
    name = quoted(marker.name)
    subject = (
        f"the global {marker.type} {name}" if path is None else f"{marker.type} {name} on {quoted(path)}"
    )
    yield Problem(f"{subject} {fault}", code=code, sprite=path, marker=marker.name)


def _gap_to_art(marker: Marker, art: Box) -> float:
    """The distance from the marker to the art, or 0 if it is small enough to be intended."""
    left, top, right, bottom = bounds(marker)
    gap = max(left - art[2], top - art[3], art[0] - right, art[1] - bottom)
    if gap <= _SHAPE_LEEWAY:
        return 0
    if isinstance(marker, Point) and gap <= _POINT_LEEWAY * max(art[2] - art[0], art[3] - art[1]):
        return 0
    return gap
