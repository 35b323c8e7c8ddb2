"""Fitting pivots, markers and nine-slices to what a format holds."""

from collections.abc import Iterable
from typing import assert_never

from msgspec.structs import replace

from spritewright.core.formats.features import Feature
from spritewright.core.formats.report import Report
from spritewright.core.limits import MAX_COORDINATE
from spritewright.core.model.annotations import NO_NOTES, Annotations, NineSlice, Notes
from spritewright.core.model.atlas import Atlas, Sprite
from spritewright.core.model.markers import (
    Circle,
    Marker,
    Point,
    Polygon,
    Rectangle,
    Vec,
    map_numbers,
    numbers_of,
    round_half_away,
)


def fit_notes(
    annotations: Annotations, atlas: Atlas, holds: frozenset[Feature], report: Report
) -> Annotations:
    annotations = without_orphans(annotations, atlas, report)
    keeps_globals = Feature.GLOBAL_MARKERS in holds
    sprites = {}
    for path, sprite in atlas.sprites.items():
        notes = annotations.notes(path)
        pivot = notes.pivot if keeps_globals else annotations.stated_pivot(path)
        fitted = Notes(
            _fit_pivot(pivot, path, holds, report),
            _fit_markers(notes.markers, holds, report),
            _fit_slice(notes.slice, sprite, holds, report),
        )
        if fitted != NO_NOTES:
            sprites[path] = fitted
    if keeps_globals:
        global_markers = _fit_markers(annotations.global_markers, holds, report)
        return replace(annotations, sprites=sprites, global_markers=global_markers)
    for marker in annotations.global_markers:
        if not (isinstance(marker, Point) and marker.name == "pivot"):
            report.lose("global markers are left out", marker.name)
    return replace(annotations, sprites=sprites, global_markers=())


def without_orphans(annotations: Annotations, atlas: Atlas, report: Report) -> Annotations:
    orphans = [path for path in annotations.sprites if path not in atlas.sprites]
    if not orphans:
        return annotations
    report.lose("annotations of sprites that no longer exist are left out", *orphans)
    return annotations.with_notes(dict.fromkeys(orphans, NO_NOTES))


def _fit_pivot(pivot: Vec | None, path: str, holds: frozenset[Feature], report: Report) -> Vec | None:
    if pivot is None:
        return None
    if Feature.PIVOTS not in holds:
        report.lose("pivots are left out", path)
        return None
    if Feature.FRACTIONS in holds:
        return pivot
    rounded = round_half_away(pivot[0]), round_half_away(pivot[1])
    if rounded != pivot:
        report.lose("pivots are rounded to whole pixels", path)
    return rounded


def _feature_of(marker: Marker) -> Feature:
    match marker:
        case Point():
            return Feature.POINTS
        case Rectangle():
            return Feature.RECTANGLES
        case Circle():
            return Feature.CIRCLES
        case Polygon():
            return Feature.POLYGONS
        case _:
            assert_never(marker)


def _fit_markers(markers: Iterable[Marker], holds: frozenset[Feature], report: Report) -> tuple[Marker, ...]:
    kept = []
    for marker in markers:
        if _feature_of(marker) not in holds:
            report.lose(f"{marker.type} markers are left out", marker.name)
            continue
        fitted = marker
        if Feature.FRACTIONS not in holds:
            fitted = map_numbers(marker, round_half_away)
            if fitted != marker:
                report.lose("markers are rounded to whole pixels", marker.name)
        if marker.values and Feature.MARKER_VALUES not in holds:
            report.lose("marker values are left out", *dict(marker.values))
            fitted = replace(fitted, values=())
        kept.append(fitted)
    return tuple(kept)


def _fit_slice(
    insets: NineSlice | None, sprite: Sprite, holds: frozenset[Feature], report: Report
) -> NineSlice | None:
    if insets is None:
        return None
    if Feature.NINE_SLICES not in holds:
        report.lose("nine-slices are left out", sprite.path)
        return None
    fitted = insets.fitted(sprite.width, sprite.height)
    if fitted != insets:
        report.lose("nine-slice insets larger than their sprite are reduced", sprite.path)
    if fitted.padding and Feature.CONTENT_PADDING not in holds:
        report.lose("the content padding of nine-slices is left out", sprite.path)
        fitted = replace(fitted, padding=None)
    if Feature.FILL_MODES not in holds and (fitted.h_mode, fitted.v_mode) != ("stretch", "stretch"):
        report.lose("nine-slice fill modes become stretch", sprite.path)
        return replace(fitted, h_mode="stretch", v_mode="stretch")
    return fitted


def within_limits(annotations: Annotations, report: Report) -> Annotations:
    """Moves coordinates that no reader would accept to the limit."""

    def limited(number: float) -> float:
        return min(max(number, -MAX_COORDINATE), MAX_COORDINATE)

    def is_far(numbers: Iterable[float], name: str) -> bool:
        if far := max(map(abs, numbers)) > MAX_COORDINATE:
            report.lose(f"coordinates beyond ±{MAX_COORDINATE:,} are moved to that limit", name)
        return far

    def markers(own: tuple[Marker, ...]) -> tuple[Marker, ...]:
        return tuple([map_numbers(m, limited) if is_far(numbers_of(m), m.name) else m for m in own])

    changes = {}
    for path, notes in annotations.sprites.items():
        if (pivot := notes.pivot) and is_far(pivot, path):
            pivot = limited(pivot[0]), limited(pivot[1])
        changes[path] = replace(notes, pivot=pivot, markers=markers(notes.markers))
    return replace(annotations, sprites=changes, global_markers=markers(annotations.global_markers))
