"""What a view must show of an animation: its art, which is often a small part of its cells."""

import math
from collections.abc import Iterable
from typing import TypeVar

from spritewright.core.geometry.boxes import mapped_box, union
from spritewright.core.model.animation import Flip
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.atlas import Sprite
from spritewright.core.model.markers import Box, bounds
from spritewright.core.model.transform import Affine, Placement, place
from spritewright.core.playback.pose import Pose
from spritewright.core.rendering.art import Gallery

T = TypeVar("T")

_MOST_MEASURED = 200
"""A longer animation is sampled evenly, so that framing it does not decode every image."""


def flipped_in_cell(sprite: Sprite, flip: Flip) -> Affine:
    """Mirrors a sprite so that its cell stays where it is."""
    middle = sprite.width / 2, sprite.height / 2
    return place(middle, Placement(*middle), flip)


def measured(frames: Iterable[T]) -> list[T]:
    """Those of an animation's frames or poses that are measured to fit it into a view."""
    distinct = list(dict.fromkeys(frames))
    return distinct[:: math.ceil(len(distinct) / _MOST_MEASURED) or 1]


def poses_box(gallery: Gallery, poses: Iterable[Pose], flip: Flip = "") -> Box:
    """The bounds of the visible pixels of the poses, on an actor that stands at 0, 0 with this flip.

    A blank frame has its markers in place of pixels.
    """
    boxes = [
        mapped_box(box, pose.place(Placement(), flip))
        for pose in measured(poses)
        for box in ([gallery.bounds(pose.sprite)] if pose.sprite else map(bounds, pose.markers))
        if box
    ]
    return union(*boxes or [(0, 0, 1, 1)])


def box_with_notes(annotations: Annotations, path: str, *art: Box | None) -> Box | None:
    """The bounds of the `art` together with the sprite's markers and pivot. None if there is nothing."""
    boxes = [*filter(None, art), *map(bounds, annotations.notes(path).markers)]
    if pivot := annotations.stated_pivot(path):
        boxes.append((*pivot, *pivot))
    return union(*boxes) if boxes else None
