"""Pivots and shapes worked out from a sprite's pixels."""

import math
from collections.abc import Sequence
from typing import Literal, assert_never

import numpy as np
from msgspec.structs import replace

from spritewright.core.imaging.sprites import opaque_bounds, sprite_pixels
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.markers import Circle, Marker, Rectangle, Vec, overlaid, round_half_away, tidy
from spritewright.core.progress import Progress, no_progress, reporting
from spritewright.core.storage.image_codec import Pixels


def preset_pivots(
    annotations: Annotations,
    atlas: Atlas,
    paths: Sequence[str],
    anchor: Vec,
    of_opaque: bool,
    snap: float = 1,
    progress: Progress = no_progress,
) -> Annotations:
    """Puts each pivot at `anchor`, a fraction of the image or, with `of_opaque`, of its opaque bounds."""
    changes = {}
    for path in reporting(paths, "Placing pivots", progress):
        sprite = atlas.sprites[path]
        opaque = opaque_bounds(sprite_pixels(atlas, sprite)) if of_opaque else None
        left, top, right, bottom = opaque or (0, 0, sprite.width, sprite.height)
        x, y = left + (right - left) * anchor[0], top + (bottom - top) * anchor[1]
        pivot = tidy(round_half_away(x / snap) * snap), tidy(round_half_away(y / snap) * snap)
        changes[path] = replace(annotations.notes(path), pivot=pivot)
    return annotations.with_notes(changes)


def fit_markers(
    annotations: Annotations,
    atlas: Atlas,
    paths: Sequence[str],
    name: str,
    shape: Literal["rectangle", "circle"],
    progress: Progress = no_progress,
) -> Annotations:
    """Gives each sprite a marker around its own opaque pixels. Empty sprites are left alone."""
    changes = {}
    for path in reporting(paths, "Fitting markers", progress):
        pixels = sprite_pixels(atlas, atlas.sprites[path])
        if (box := opaque_bounds(pixels)) is None:
            continue
        left, top, right, bottom = box
        match shape:
            case "rectangle":
                fitted: Marker = Rectangle(name, left, top, right - left, bottom - top)
            case "circle":
                fitted = _enclosing_circle(name, pixels)
            case _:
                assert_never(shape)
        notes = annotations.notes(path)
        if replaced := notes.marker(name):
            fitted = replace(fitted, values=replaced.values)
        changes[path] = replace(notes, markers=overlaid(notes.markers, [fitted]))
    return annotations.with_notes(changes)


def _enclosing_circle(name: str, pixels: Pixels) -> Circle:
    """A small circle on whole pixels that holds the centre of every opaque pixel."""
    import shapely

    opaque = pixels[:, :, 3] > 0
    rows = np.flatnonzero(opaque.any(axis=1))
    firsts = opaque[rows].argmax(axis=1)
    lasts = opaque.shape[1] - 1 - opaque[rows, ::-1].argmax(axis=1)
    ends = np.column_stack((np.concatenate((firsts, lasts)), np.concatenate((rows, rows)))) + 0.5
    left, top, right, bottom = shapely.minimum_bounding_circle(shapely.MultiPoint(ends)).bounds
    x, y = round_half_away((left + right) / 2), round_half_away((top + bottom) / 2)
    return Circle(name, x, y, math.ceil(np.hypot(ends[:, 0] - x, ends[:, 1] - y).max()))
