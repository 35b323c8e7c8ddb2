"""The author's changes to a frame of a source. Markers change by name, so the others still follow it."""

from collections.abc import Sequence

from spritewright.core.model.animation import Frame
from spritewright.core.model.markers import Marker, by_name, overlaid
from spritewright.core.model.overrides import WITHOUT, Fields


def changed_markers(markers: Sequence[Marker], stated: Frame) -> tuple[Marker, ...]:
    """Those of each name for which the source's frame has other markers."""
    own, inherited = by_name(markers), by_name(stated.markers)
    return tuple(marker for marker in markers if own[marker.name] != inherited.get(marker.name))


def as_changes(fields: Fields, stated: Frame) -> Fields:
    """Turns fields of a frame, with all of its markers, into what a follower stores."""
    if "markers" not in fields:
        return fields
    markers, names = fields["markers"], by_name(stated.markers)
    kept = {marker.name for marker in markers}
    without = tuple(name for name in names if name not in kept)
    changes = {"markers": changed_markers(markers, stated), WITHOUT: without}
    if as_fields(changes, stated)["markers"] != markers:
        # Only the whole list can say that they were put in another order.
        changes = {"markers": markers, WITHOUT: tuple(names)}
    others = {name: value for name, value in fields.items() if name != "markers"}
    return others | {name: value for name, value in changes.items() if value}


def as_fields(changes: Fields, stated: Frame) -> Fields:
    """The opposite of `as_changes`."""
    if "markers" not in changes and WITHOUT not in changes:
        return changes
    kept = [marker for marker in stated.markers if marker.name not in changes.get(WITHOUT, ())]
    others = {name: value for name, value in changes.items() if name != WITHOUT}
    return others | {"markers": overlaid(kept, changes.get("markers", ()))}
