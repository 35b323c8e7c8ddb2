"""Moving annotations as their art has drifted."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from spritewright.core.assist.art_changes.drift import Drift
from spritewright.core.assist.art_changes.record import Bounds
from spritewright.core.assist.follow.guesses import carried
from spritewright.core.model.annotations import Annotations, NineSlice, Notes, Sides
from spritewright.core.model.markers import map_numbers, moved, round_half_away, tidy
from spritewright.core.model.state import DocumentState


def move_along(annotations: Annotations, drifts: Iterable[Drift]) -> Annotations:
    """Moves each sprite's markers, pivot and nine-slice as its art moved. Record new fingerprints after."""
    return annotations.with_notes({drift.sprite: _moved_notes(annotations, drift) for drift in drifts})


def accept_drift(
    state: DocumentState, drifts: Iterable[Drift], records: Mapping[str, str], moves_markers: bool
) -> DocumentState:
    """Makes the drifted art the one that the markers belong to, with or without moving them.

    `records` are those of the new art. A sprite without one is recorded anew at the next save.
    """
    drifts, project = list(drifts), state.project
    annotations = move_along(state.annotations, drifts) if moves_markers else state.annotations
    accepted = {drift.sprite for drift in drifts}
    art = {path: record for path, record in project.art.items() if path not in accepted}
    guesses = carried(project.guesses, state.annotations, annotations) if moves_markers else project.guesses
    return DocumentState(annotations, replace(project, art={**art, **records}, guesses=guesses))


def _moved_notes(annotations: Annotations, drift: Drift) -> Notes:
    def scaled(number: float) -> float:
        return number if drift.scale == 1 else tidy(round(number * drift.scale, 2))

    notes = annotations.notes(drift.sprite)
    pivot = notes.pivot
    stated, fresh = annotations.stated_pivot(drift.sprite), drift.fresh
    if stated and stated != fresh.pivot and drift.is_movement:
        pivot = tidy(scaled(stated[0]) + drift.dx), tidy(scaled(stated[1]) + drift.dy)
    markers = tuple(
        marker if marker in fresh.markers else moved(map_numbers(marker, scaled), drift.dx, drift.dy)
        for marker in notes.markers
    )
    insets = _moved_slice(notes.slice, drift) if notes.slice and notes.slice != fresh.slice else notes.slice
    return Notes(pivot, markers, insets)


def _moved_slice(insets: NineSlice, drift: Drift) -> NineSlice:
    """Each cut keeps its distance from the nearest edge of the art."""
    old, new = _margins(drift.old_size, drift.old_bounds), _margins(drift.new_size, drift.new_bounds)

    def moved_sides(sides: Sides) -> Sides:
        left, top, right, bottom = (
            round_half_away((inset - before) * drift.scale) + after if inset else 0
            for inset, before, after in zip(sides, old, new, strict=True)
        )
        return left, top, right, bottom

    return insets.map_sides(moved_sides).fitted(*drift.new_size)


def _margins(size: tuple[int, int], bounds: Bounds | None) -> Bounds:
    return (bounds[0], bounds[1], size[0] - bounds[2], size[1] - bounds[3]) if bounds else (0, 0, 0, 0)
