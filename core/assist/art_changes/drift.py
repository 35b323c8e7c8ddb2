"""Noticing that art has moved or changed size under its annotations."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.assist.art_changes.landmarks import landmark_shift
from spritewright.core.assist.art_changes.looks import Look, readable_looks
from spritewright.core.assist.art_changes.record import (
    Bounds,
    Landmark,
    Outline,
    is_restated,
    recorded_candidate,
    recorded_landmarks,
    recorded_outline,
)
from spritewright.core.model.annotations import NO_NOTES, Annotations, Notes
from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
from spritewright.core.text import number_text, quoted

# An edge of the art may move this many pixels, as it does when an outline is added, and still be a retouch.
_RETOUCH = 1


class Drift(Struct, frozen=True):
    """How the art of one sprite moved or was scaled.

    What lay at (x, y) now lies at (x·scale + dx, y·scale + dy). Bounds are None for a blank sprite.
    `fresh` are the annotations that came with the new art, and so are in the right place.
    """

    sprite: str
    old_size: tuple[int, int]
    new_size: tuple[int, int]
    old_bounds: Bounds | None
    new_bounds: Bounds | None
    dx: int = 0
    dy: int = 0
    scale: float = 1
    fresh: Notes = NO_NOTES

    @property
    def is_movement(self) -> bool:
        return bool(self.dx or self.dy or self.scale != 1)

    @property
    def summary(self) -> str:
        """A phrase for what happened, written to follow the words "the art"."""
        parts = []
        if self.scale != 1:
            parts.append(f"was scaled by {number_text(self.scale)}")
        if self.dx or self.dy:
            steps = (self.dx, "right", "left"), (self.dy, "down", "up")
            ways = [f"{abs(step)} px {ahead if step > 0 else back}" for step, ahead, back in steps if step]
            parts.append(f"moved {' and '.join(ways)}")
        if self.old_size != self.new_size:
            parts.append("went from a {}×{} frame to {}×{}".format(*self.old_size, *self.new_size))
        extents = *_extent(self.old_bounds), *_extent(self.new_bounds)
        return ", and ".join(parts) or "was redrawn from {}×{} to {}×{}".format(*extents)


def drift_of(
    path: str, record: str, look: Look, notes: Notes | None = None, fresh: Notes = NO_NOTES
) -> Drift | None:
    """How one sprite's art has moved since the record was taken, or None if it has not.

    It is also None if all the sprite's `notes` are among the `fresh` ones, which came with the new art.
    """
    if (
        notes
        and notes.pivot in (None, fresh.pivot)
        and notes.slice in (None, fresh.slice)
        and all(marker in fresh.markers for marker in notes.markers)
    ):
        return None
    # While it is in doubt whether this is the same picture, it is too early to ask how it moved.
    old = None if recorded_candidate(record) else recorded_outline(record)
    drift = _compare(path, old, recorded_landmarks(record), look) if old else None
    return replace(drift, fresh=fresh) if drift else None


def find_drift(
    recorded: Mapping[str, str], sheet: Sheet, inherited: Annotations | None = None
) -> list[Drift]:
    """The annotated sprites whose art no longer lies as `recorded` says, in sheet order.

    Repacking, recolouring and retouching in place are not drift. `inherited` are the source's own
    annotations: where the source changed all of a sprite's markers along with its art, they still fit.
    """
    annotated = (
        path for path in sheet.atlas.sprites if path in recorded and path in sheet.annotations.sprites
    )
    drifts = []
    for path, look in readable_looks(sheet.atlas, annotated):
        stated = inherited.notes(path) if inherited else NO_NOTES
        fresh = stated if is_restated(recorded[path], stated) else NO_NOTES
        if drift := drift_of(path, recorded[path], look, sheet.annotations.notes(path), fresh):
            drifts.append(drift)
    return drifts


def drift_problems(
    recorded: Mapping[str, str], sheet: Sheet, inherited: Annotations | None = None
) -> list[Problem]:
    return [drift_problem(drift, sheet.path) for drift in find_drift(recorded, sheet, inherited)]


def drift_problem(drift: Drift, path: Path | None) -> Problem:
    message = f"the art of {quoted(drift.sprite)} {drift.summary} since its markers were placed"
    return Problem(message, code="drift", path=path, sprite=drift.sprite)


def _compare(path: str, old: Outline, landmarks: list[Landmark], look: Look) -> Drift | None:
    new, colours = look
    if old == new:
        return None
    drift = Drift(path, old.size, new.size, old.bounds, new.bounds)
    if not old.bounds or not new.bounds:
        return drift if old.bounds or old.size != new.size else None
    edges = [after - before for before, after in zip(old.bounds, new.bounds, strict=True)]
    shift = (
        (edges[0], edges[1]) if old.digest == new.digest else landmark_shift(landmarks, colours, new.bounds)
    )
    if shift is None and (scale := _scale(old.size, new.size, old.bounds, new.bounds)) != 1:
        return replace(drift, scale=scale)
    dx, dy = shift or (_common_shift(*edges[0::2]), _common_shift(*edges[1::2]))
    if dx or dy or old.size != new.size or max(map(abs, edges)) > _RETOUCH:
        return replace(drift, dx=dx, dy=dy)
    return None


def _scale(old_size: tuple[int, int], new_size: tuple[int, int], old: Bounds, new: Bounds) -> float:
    """The factor by which the frame and the art in it were both scaled, or else 1."""
    if not old_size[0]:
        return 1
    scale = new_size[0] / old_size[0]
    # A smoothing filter spreads the art by up to three of the larger pixels.
    slack = 3 * max(scale, 1)
    art_fits = all(abs(before * scale - after) <= slack for before, after in zip(old, new, strict=True))
    return scale if art_fits and old != new and abs(old_size[1] * scale - new_size[1]) <= 1 else 1


def _common_shift(first: int, second: int) -> int:
    """How far two opposite edges both moved. Art that grew at one end, or at both, has stayed."""
    return min(first, second, key=abs) if first * second > 0 else 0


def _extent(bounds: Bounds | None) -> tuple[int, int]:
    return (bounds[2] - bounds[0], bounds[3] - bounds[1]) if bounds else (0, 0)
