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
from spritewright.core.rendering.art import Gallery

T = TypeVar("T")

_MOST_MEASURED = 200
"""A longer animation is sampled evenly, so that framing it does not decode every image."""


def aligned(annotations: Annotations, path: str, onto: str) -> Affine:
    """Lays one sprite's pivot on another's. Without both pivots, their corners meet."""
    own, other = annotations.stated_pivot(path), annotations.stated_pivot(onto)
    return Affine(tx=other[0] - own[0], ty=other[1] - own[1]) if own and other else Affine()


def flipped_in_cell(sprite: Sprite, flip: Flip) -> Affine:
    """Mirrors a sprite so that its cell stays where it is."""
    middle = sprite.width / 2, sprite.height / 2
    return place(middle, Placement(*middle), flip)


def measured(paths: Iterable[T]) -> list[T]:
    """The sprites of an animation that are measured to frame it."""
    distinct = list(dict.fromkeys(paths))
    return distinct[:: math.ceil(len(distinct) / _MOST_MEASURED) or 1]


def animation_box(
    gallery: Gallery, annotations: Annotations, paths: Iterable[str], onto: str, with_notes: bool = False
) -> Box:
    """The bounds of the visible pixels of the sprites, each `aligned` onto one and in that one's pixels.

    `with_notes` takes in their markers, pivots and nine-slice guides. Where no sprite has a visible pixel,
    the bounds are those of the cell.
    """
    placed = [(path, aligned(annotations, path, onto)) for path in measured(paths)]
    boxes = [mapped_box(box, offset) for path, offset in placed if (box := gallery.bounds(path))]
    boxes = boxes or [_cell(gallery, onto)]
    if with_notes:
        for path, offset in placed:
            guides = _cell(gallery, path) if annotations.notes(path).slice else None
            if box := box_with_notes(annotations, path, guides):
                boxes.append(mapped_box(box, offset))
    return union(*boxes)


def box_with_notes(annotations: Annotations, path: str, *art: Box | None) -> Box | None:
    """The bounds of the `art` together with the sprite's markers and pivot. None if there is nothing."""
    boxes = [*filter(None, art), *map(bounds, annotations.notes(path).markers)]
    if pivot := annotations.stated_pivot(path):
        boxes.append((*pivot, *pivot))
    return union(*boxes) if boxes else None


def _cell(gallery: Gallery, path: str) -> Box:
    sprite = gallery.atlas.sprites.get(path)
    return (0, 0, sprite.width, sprite.height) if sprite else (0, 0, 1, 1)
