"""Likely mistakes in the markers and nine-slice of a single sprite or frame."""

from collections.abc import Container, Iterator
from typing import assert_never

from msgspec.structs import replace

from spritewright.core.checks.images import ArtBoxes
from spritewright.core.geometry.polygons import is_flat
from spritewright.core.model.animation import Frame
from spritewright.core.model.annotations import Notes
from spritewright.core.model.atlas import Sprite
from spritewright.core.model.markers import (
    Box,
    Capsule,
    Circle,
    Marker,
    Point,
    Polygon,
    Rectangle,
    Vec,
    bounds,
)
from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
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
        for problem in _lint_marker(marker, quoted(path), art[path], tangled):
            yield replace(problem, sprite=path)
    if (insets := notes.slice) and insets.fitted(sprite.width, sprite.height) != insets:
        message = (
            f"the nine-slice insets {insets.left},{insets.top},{insets.right},{insets.bottom} "
            f"do not fit {quoted(path)}, which is {sprite.width}×{sprite.height}"
        )
        yield Problem(message, code="insets", sprite=path)


def lint_frame(sheet: Sheet, frame: Frame, where: str, art: ArtBoxes, tangled: Rings) -> Iterator[Problem]:
    """The warnings about what a frame adds to its sprite. `where` names the frame."""
    is_drawn = frame.sprite in sheet.atlas.sprites
    for marker in frame.markers:
        yield from _lint_marker(marker, where, art[frame.sprite] if is_drawn else None, tangled)
    for name in frame.hide if is_drawn or not frame.sprite else ():
        if sheet.annotations.notes(frame.sprite).marker(name) is None:
            message = f"{where} hides {quoted(name)}, which its sprite does not have"
            yield Problem(message, code="unused-hide")


def _lint_marker(marker: Marker, where: str, art: Box | None, tangled: Rings) -> Iterator[Problem]:
    yield from lint_shape(marker, where, tangled)
    if art and (gap := _gap_to_art(marker, art)):
        message = f"{quoted(marker.name)} on {where} is {number_text(gap)} px away from the art"
        yield Problem(message, code="off-art", marker=marker.name)


def lint_shape(marker: Marker, where: str | None, tangled: Rings) -> Iterator[Problem]:
    """The warning about a shape that is empty or crosses itself. `where` is None for a global marker."""
    match marker:
        case Rectangle(w=w, h=h) if min(w, h) <= 0:
            code, fault = "empty-shape", "has no area"
        case Circle(radius=radius) | Capsule(radius=radius) if radius <= 0:
            code, fault = "empty-shape", "has no area"
        case Polygon(vertices=vertices) if vertices in tangled and is_flat(vertices):
            code, fault = "empty-shape", "has no area"
        case Polygon(vertices=vertices) if vertices in tangled:
            code, fault = "self-crossing", "crosses or touches itself"
        case Point() | Rectangle() | Circle() | Capsule() | Polygon():
            return
        case _:
            assert_never(marker)
    name = quoted(marker.name)
    subject = f"the global {marker.type} {name}" if where is None else f"{marker.type} {name} on {where}"
    yield Problem(f"{subject} {fault}", code=code, marker=marker.name)


def _gap_to_art(marker: Marker, art: Box) -> float:
    """The distance from the marker to the art, or 0 if it is small enough to be intended."""
    left, top, right, bottom = bounds(marker)
    gap = max(left - art[2], top - art[3], art[0] - right, art[1] - bottom)
    if gap <= _SHAPE_LEEWAY:
        return 0
    if isinstance(marker, Point) and gap <= _POINT_LEEWAY * max(art[2] - art[0], art[3] - art[1]):
        return 0
    return gap
