"""Upright boxes, as left, top, right and bottom."""

from typing import TypeVar

from spritewright.core.model.markers import Box
from spritewright.core.model.transform import Affine

N = TypeVar("N", bound=float)


def mapped_box(box: Box, affine: Affine) -> Box:
    left, top, right, bottom = box
    xs, ys = zip(*map(affine, ((left, top), (right, top), (right, bottom), (left, bottom))), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def union(*boxes: tuple[N, N, N, N]) -> tuple[N, N, N, N]:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def overlap_ratio(first: Box, second: Box) -> float:
    """The intersection over the union: 1 for the same box, and 0 for boxes that share no area."""
    width = min(first[2], second[2]) - max(first[0], second[0])
    height = min(first[3], second[3]) - max(first[1], second[1])
    if width <= 0 or height <= 0:
        return 0
    areas = sum((right - left) * (bottom - top) for left, top, right, bottom in (first, second))
    return width * height / (areas - width * height)
