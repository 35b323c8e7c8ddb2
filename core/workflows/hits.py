"""The hit table that scripts ask for. It is public, so its signature may only gain keyword arguments."""

from msgspec import Struct

from spritewright.core.model.sheet import Sheet
from spritewright.core.model.transform import Placement


class Hits(Struct, frozen=True):
    """The result of `hit_table`. `pairs` has each frame of A and frame of B that overlap, counted from 0."""

    pairs: tuple[tuple[int, int], ...]


def hit_table(
    a: Sheet,
    animation_a: str,
    marker_a: str,
    b: Sheet,
    animation_b: str,
    marker_b: str,
    *,
    placement: Placement | None = None,
) -> Hits:
    """The frames on which two markers overlap, as `hits` lists them. `placement` is B's, with A at 0, 0."""
    from spritewright.core.collisions.hit_table import hit_table, track_of
    from spritewright.core.model.rules import Party

    attack = track_of(a.annotations, Party(animation_a, marker_a))
    target = track_of(b.annotations, Party(animation_b, marker_b, placement or Placement()))
    return Hits(hit_table(attack, target).pairs)
