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
