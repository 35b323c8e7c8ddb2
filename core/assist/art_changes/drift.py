"""How a picture has moved or changed size, and moving what was placed on it along."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.model.animation import Flip
from spritewright.core.model.annotations import NineSlice, Notes, Sides
from spritewright.core.model.markers import Marker, Vec, map_numbers, mirrored, moved, round_half_away, tidy
from spritewright.core.model.records import Bounds, Outline
from spritewright.core.text import number_text

Kind = Literal["transformed", "moved", "redrawn", "resized"]
"""A picture was `transformed` if it was scaled by a whole number, mirrored or put on another canvas. It was
`moved` within its canvas, `redrawn` in place, or `resized` in any other way."""


class Drift(Struct, frozen=True):
    """What happened to one picture. A point of it is scaled, mirrored about the origin, and then shifted."""

    kind: Kind
    old: Outline
    new: Outline
    dx: int = 0
    dy: int = 0
    scale: float = 1
    flip: Flip = ""

    @property
    def summary(self) -> str:
        """A phrase for what happened, written to follow the words "the art"."""
        parts = [f"was scaled by {number_text(round(self.scale, 3))}"] if self.scale != 1 else []
        if self.flip:
            parts.append("was mirrored")
        elif self.dx or self.dy:
            steps = (self.dx, "right", "left"), (self.dy, "down", "up")
            ways = [f"{abs(step)} px {ahead if step > 0 else back}" for step, ahead, back in steps if step]
            parts.append(f"moved {' and '.join(ways)}")
        if self.old.size != self.new.size and self.scale == 1:
            parts.append("went from a {}×{} frame to {}×{}".format(*self.old.size, *self.new.size))
        return ", and ".join(parts) or "was redrawn"

    def carry(self, notes: Notes) -> Notes:
        """The notes as they lie on the new picture."""
        return replace(
            notes,
            pivot=notes.pivot and self.point(notes.pivot),
            markers=tuple(map(self.marker, notes.markers)),
            slice=notes.slice and self._slice(notes.slice),
        )

    def point(self, point: Vec) -> Vec:
        x, y = (-number if axis in self.flip else number for axis, number in zip("hv", point, strict=True))
        return tidy(self._scaled(x) + self.dx), tidy(self._scaled(y) + self.dy)

    def _scaled(self, number: float) -> float:
        return (
            number if self.scale == 1 else tidy(round(number * self.scale, 6 if self.scale % 1 == 0 else 2))
        )

    def marker(self, marker: Marker) -> Marker:
        return moved(map_numbers(mirrored(marker, self.flip), self._scaled), self.dx, self.dy)

    def _slice(self, insets: NineSlice) -> NineSlice:
        """Each cut keeps its distance from the nearest edge of the art."""

        def moved_sides(sides: Sides) -> Sides:
            left, top, right, bottom = (
                round_half_away((inset - before) * self.scale) + after if inset else 0
                for inset, before, after in zip(
                    self._flipped(sides), self._flipped(_margins(self.old)), _margins(self.new), strict=True
                )
            )
            return left, top, right, bottom

        return insets.map_sides(moved_sides).fitted(*self.new.size)

    def _flipped(self, sides: Sides) -> Sides:
        left, right = sides[::2][:: -1 if "h" in self.flip else 1]
        top, bottom = sides[1::2][:: -1 if "v" in self.flip else 1]
        return left, top, right, bottom


def shared_drift(drifts: Sequence[Drift | None]) -> Drift | None:
    """The one way in which all of some pictures were moved or transformed, if there is one."""
    ways = {it and (it.kind, it.dx, it.dy, it.scale, it.flip) for it in drifts}
    return drifts[0] if len(ways) == 1 and drifts[0] and drifts[0].kind in ("transformed", "moved") else None


def _margins(outline: Outline) -> Bounds:
    (width, height), bounds = outline.size, outline.bounds
    return (bounds[0], bounds[1], width - bounds[2], height - bounds[3]) if bounds else (0, 0, 0, 0)
