"""The hit table that scripts ask for. It is public, so its signature may only gain keyword arguments."""

from msgspec import Struct

from spritewright.core.model.sheet import Sheet
from spritewright.core.model.transform import Placement


class Hits(Struct, frozen=True):
    """The result of `hit_table`. `pairs` has each frame of A and frame of B that overlap, counted from 0.

    If both start together, A's marker first lands after `first_hit_ms`, and the same marker of B lands on A
    after `first_hit_back_ms`. Each is None if that does not happen.
    """

    pairs: tuple[tuple[int, int], ...]
    first_hit_ms: float | None = None
    first_hit_back_ms: float | None = None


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
    from spritewright.core.collisions.first_hit import exchange
    from spritewright.core.collisions.hit_table import hit_table, track_of, tracks_back
    from spritewright.core.model.rules import Party

    attack = track_of(a.annotations, Party(animation_a, marker_a))
    target = track_of(b.annotations, Party(animation_b, marker_b, placement or Placement()))
    table = hit_table(attack, target)
    return Hits(table.pairs, *exchange(table, tracks_back(table, a.annotations, b.annotations)).times_ms)
