"""What a project stores of its annotations: only what differs from those of its sources."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from spritewright.core.model.animation import Animation
from spritewright.core.model.annotations import NineSlice
from spritewright.core.model.markers import Marker, Value

Fields = Mapping[str, Any]
"""The fields of a value that the author changed, by name."""
Showing = tuple[str, int]
"""A frame of a series, as its sprite and the number of times that the series showed that sprite before."""
STARTS_LOOP = "starts_loop"
"""A key among a follower's changes to a frame, which says that the loop starts on that frame.

It is set only where `loop_from` cannot say so: while the frame is missing, and while it is the first.
"""
WITHOUT = "without"
"""Another such key, for the names of the source frame's own markers that the author removed."""


class UnpaddedSlice(NineSlice, frozen=True, gc=False):
    """An override that also removes the source's content padding. Any other without padding inherits it."""


class Follower(Struct, frozen=True):
    """An animation that plays a series as it is now, with the author's changes to it and to its frames.

    A change to a frame that the series lacks waits for that frame. While the series itself is gone,
    `frames` names every picture that it had, so that it is known again under any name.
    """

    name: str
    series: str
    fields: Fields = {}
    frames: Mapping[Showing, Fields] = {}


class Overrides(Struct, frozen=True):
    """The differences between a project's annotations and those of its sources.

    `sprites` has, for each path, the fields of `Notes` that are replaced. A setting of None is removed.
    An animation takes the place of an inherited one with its name, or else comes after them all.
    `animation_order` is empty while that gives the right order.
    """

    sprites: Mapping[str, Fields] = {}
    animations: tuple[Animation | Follower, ...] = ()
    removed_animations: tuple[str, ...] = ()
    animation_order: tuple[str, ...] = ()
    global_markers: tuple[Marker, ...] | None = None
    settings: Mapping[str, Value | None] = {}
