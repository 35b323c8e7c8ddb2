"""The half of a sheet that the author makes."""

from collections.abc import Callable, Iterator, Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from spritewright.core.model.animation import Animation
from spritewright.core.model.markers import ExactValues, Marker, Point, Value, Vec

FillMode = Literal["stretch", "repeat", "mirror", "fixed"]
FILL_MODES: tuple[FillMode, ...] = ("stretch", "repeat", "mirror", "fixed")

Sides = tuple[int, int, int, int]
"""Distances from the left, top, right and bottom edges of a sprite."""
SIDES = ("left", "top", "right", "bottom")


class NineSlice(Struct, frozen=True, gc=False):
    """Insets from the edges of the untrimmed sprite, and how the middle fills on each axis.

    `padding` keeps a panel's content, such as its text, away from those edges. It is measured on the panel
    as it is drawn, so it may be larger than the sprite. Without it, content fills the middle.
    """

    left: int
    top: int
    right: int
    bottom: int
    h_mode: FillMode = "stretch"
    v_mode: FillMode = "stretch"
    padding: Sides | None = None

    @property
    def sides(self) -> Sides:
        return self.left, self.top, self.right, self.bottom

    def map_sides(self, change: Callable[[Sides], Sides]) -> "NineSlice":
        """Changes the insets and the padding alike."""
        return NineSlice(*change(self.sides), self.h_mode, self.v_mode, self.padding and change(self.padding))

    def fitted(self, width: int, height: int) -> "NineSlice":
        """Made valid for a sprite of this size. Where insets cross, the left and top ones win."""
        left = min(max(self.left, 0), width)
        top = min(max(self.top, 0), height)
        right = min(max(self.right, 0), width - left)
        bottom = min(max(self.bottom, 0), height - top)
        return replace(self, left=left, top=top, right=right, bottom=bottom)


class Notes(Struct, frozen=True, gc=False):
    """The annotations of one sprite. Marker names may repeat: several shapes can make up one hitbox."""

    pivot: Vec | None = None
    markers: tuple[Marker, ...] = ()
    slice: NineSlice | None = None

    def marker(self, name: str) -> Marker | None:
        """The first marker with this name."""
        return next((marker for marker in self.markers if marker.name == name), None)


NO_NOTES = Notes()


class _ExactSettings(dict[str, Value]):
    """Settings that tell `true` from 1, as the values of a marker do."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mapping) and ExactValues(sorted(self.items())) == tuple(
            sorted(other.items())
        )

    def __ne__(self, other: object) -> bool:
        return not self == other


class Annotations(Struct, frozen=True):
    """All that the author adds to the art: notes, animations, global markers and settings.

    Never change the mappings in place: histories and threads share them.
    `sprites` is keyed by sprite path and leaves out sprites that have no notes. It may name sprites that
    the atlas has lost. `global_markers` belong to no sprite; a point named `pivot` among them is the pivot
    of sprites without their own. `settings` holds the values of the format's `settings`.
    """

    sprites: Mapping[str, Notes] = {}
    animations: tuple[Animation, ...] = ()
    global_markers: tuple[Marker, ...] = ()
    settings: Mapping[str, Value] = {}

    def __post_init__(self) -> None:
        if self.settings and type(self.settings) is dict:
            force_setattr(self, "settings", _ExactSettings(self.settings))

    def notes(self, path: str) -> Notes:
        return self.sprites.get(path, NO_NOTES)

    def stated_pivot(self, path: str) -> Vec | None:
        """The sprite's own pivot, else the global one, else None."""
        if (pivot := self.notes(path).pivot) is not None:
            return pivot
        points = (marker for marker in self.global_markers if isinstance(marker, Point))
        return next(((point.x, point.y) for point in points if point.name == "pivot"), None)

    def pivot(self, path: str) -> Vec:
        """The point that the sprite is placed by: its top-left corner unless a pivot is stated."""
        return self.stated_pivot(path) or (0, 0)

    def all_markers(self) -> Iterator[Marker]:
        """Those of every sprite, and then the frames' own."""
        yield from (marker for notes in self.sprites.values() for marker in notes.markers)
        yield from (marker for each in self.animations for frame in each.frames for marker in frame.markers)

    def marker_names(self) -> list[str]:
        return list(dict.fromkeys(marker.name for marker in self.all_markers()))

    def animation(self, name: str) -> Animation | None:
        """The first animation with this name."""
        return next((animation for animation in self.animations if animation.name == name), None)

    def with_notes(self, changes: Mapping[str, Notes]) -> "Annotations":
        sprites = {**self.sprites, **changes}
        for path, notes in changes.items():
            if notes.pivot is None and notes == NO_NOTES:
                del sprites[path]
        return replace(self, sprites=sprites)
