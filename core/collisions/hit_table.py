"""Which frames of two animations overlap at a placement."""

from msgspec import Struct

from spritewright.core.errors import SpritewrightError
from spritewright.core.geometry.overlap import Shape, overlap_table, placed
from spritewright.core.limits import MAX_COORDINATE
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.rules import HitRule, Party
from spritewright.core.model.transform import place
from spritewright.core.playback.clip import Clip, clip_of
from spritewright.core.text import quoted, suggestion


class Track(Struct, frozen=True):
    """The markers of one name through an animation, placed in the world. `shapes` is by position."""

    party: Party
    clip: Clip
    shapes: tuple[tuple[Shape, ...], ...]


class HitTable(Struct, frozen=True):
    """The overlaps between the frames of two tracks.

    `pairs` holds each position of `a` and position of `b` that overlap, in order.
    """

    a: Track
    b: Track
    pairs: tuple[tuple[int, int], ...]

    @property
    def hitting(self) -> tuple[int, ...]:
        """The positions of `a` that overlap some frame of `b`."""
        return tuple(dict.fromkeys(position for position, _ in self.pairs))

    def as_rule(self) -> HitRule:
        """The expectation that the same frames go on hitting."""
        return HitRule(self.a.party, self.b.party, self.hitting)


def track_of(annotations: Annotations, party: Party) -> Track:
    """The party's marker through its animation.

    `annotations` are those of the party's sheet. Refuses an animation or marker that it lacks.
    """
    clip = clip_of(annotations, party.animation)
    at = party.placement
    if max(map(abs, (at.x, at.y, at.scale_x, at.scale_y))) > MAX_COORDINATE:
        raise SpritewrightError(f"a position or scale is above the limit of {MAX_COORDINATE:,}")
    by_sprite = {}
    for path in {frame.sprite for frame in clip.frames}:
        affine = place(annotations.pivot(path), at, clip.flip)
        markers = annotations.notes(path).markers
        by_sprite[path] = tuple(placed(marker, affine) for marker in markers if marker.name == party.marker)
    if not any(by_sprite.values()):
        require_marker(annotations, party.marker)
    return Track(party, clip, tuple(by_sprite[frame.sprite] for frame in clip.frames))


def require_marker(annotations: Annotations, name: str) -> None:
    names = dict.fromkeys(marker.name for notes in annotations.sprites.values() for marker in notes.markers)
    if name not in names:
        raise SpritewrightError(f"no sprite has a marker {quoted(name)}{suggestion(name, names)}")


def hit_table(a: Track, b: Track) -> HitTable:
    rows, columns = overlap_table(a.shapes, b.shapes).nonzero()
    return HitTable(a, b, tuple(zip(rows.tolist(), columns.tolist(), strict=True)))
