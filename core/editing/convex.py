"""Replacing polygons with convex pieces that keep their name, values and place among the markers."""

from collections.abc import Iterable

from msgspec.structs import replace

from spritewright.core.geometry.convex import MAX_PIECE_VERTICES, convex_pieces, without_straight_corners
from spritewright.core.geometry.polygons import is_convex
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.mapping import map_frame_markers
from spritewright.core.model.markers import Marker, Polygon


def split_polygons(annotations: Annotations, paths: Iterable[str], name: str | None = None) -> Annotations:
    """Splits the polygons with this name, or all of them, on these sprites."""
    changes = {}
    for path in paths:
        notes = annotations.notes(path)
        if (markers := split_markers(notes.markers, name)) != notes.markers:
            changes[path] = replace(notes, markers=markers)
    return annotations.with_notes(changes) if changes else annotations


def split_all_polygons(annotations: Annotations) -> Annotations:
    annotations = map_frame_markers(split_polygons(annotations, annotations.sprites), split_markers)
    return replace(annotations, global_markers=split_markers(annotations.global_markers))


def split_markers(markers: Iterable[Marker], name: str | None = None) -> tuple[Marker, ...]:
    """The markers with their polygons in convex pieces.

    A polygon that needs no splitting stays as it is, and so does one without area.
    """
    result: list[Marker] = []
    for marker in markers:
        if isinstance(marker, Polygon) and name in (None, marker.name) and not _is_one_piece(marker):
            pieces = convex_pieces(marker.vertices) or [marker.vertices]
            result += (replace(marker, vertices=piece) for piece in pieces)
        else:
            result.append(marker)
    return tuple(result)


def _is_one_piece(polygon: Polygon) -> bool:
    ring = polygon.vertices
    return len(ring) <= MAX_PIECE_VERTICES and without_straight_corners(ring) == ring and is_convex(ring)
