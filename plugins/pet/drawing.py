"""Drawing a pet's sheet, with every frame's pivot on the same spot of its cell."""

import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from msgspec.structs import replace
from PIL import Image

from spritewright.core import DrawnPicture, Limits, Picture, Report, Sheet, tidy
from spritewright.plugins.pet.layout import ANCHOR, CELL_H, CELL_W, COLUMNS, SIZES
from spritewright.plugins.shared.frame_grids import Cutout, Shot, cut_out, grid_picture
from spritewright.plugins.shared.model_terms import Vec
from spritewright.plugins.shared.pixels import Pixels, on_canvas, opaque_bounds

Box = tuple[float, float, float, float]

_MARGIN = 4
"""The clear pixels round enlarged art. They also keep a solid sprite from covering too much of its cell."""


class PetPicture(DrawnPicture):
    """A pet's image, without colour under its clear pixels.

    It keeps its encoded bytes, because the manifest must state their size.
    """

    def __init__(self, picture: Picture) -> None:
        super().__init__(*picture.size(), lambda: _without_hidden_colour(picture.pixels()))
        self._encodings: dict[str, bytes] = {}

    def encoded(self, suffix: str) -> bytes:
        if suffix not in self._encodings:
            self._encodings[suffix] = super().encoded(suffix)
        return self._encodings[suffix]


def _without_hidden_colour(pixels: Pixels) -> Pixels:
    return np.where(pixels[:, :, 3:] > 0, pixels, 0)


def draw_pet(sheet: Sheet, cells: Mapping[int, Shot], version: int, scale: float, report: Report) -> Picture:
    """The pet's image, with these shots in its cells.

    With a `scale` of 0, frames as large as a cell stay as they are, and others are fitted to it.
    """
    poses = {cell: replace(shot, duration_ms=0) for cell, shot in cells.items()}
    whole = {pose: cut_out(sheet, pose) for pose in dict.fromkeys(poses.values())}
    cutouts = {pose: trimmed for pose, cutout in whole.items() if (trimmed := _trimmed(cutout))}
    reach = _reach(list(cutouts.values()))
    are_cells = all(cutout.pixels.shape[:2] == (CELL_H, CELL_W) for cutout in whole.values())
    scale = scale or _best_scale(reach, may_enlarge=not are_cells)
    if scale != 1:
        report.change(f"frames are scaled by {tidy(round(scale, 4))}")
    left, top, right, bottom = (edge * scale for edge in reach)
    if round(right - left) > CELL_W or round(bottom - top) > CELL_H:
        report.lose(f"what does not fit a cell of {CELL_W}×{CELL_H} at this scale is cut off")
    pivots = {cutout.pivot for cutout in whole.values()}
    wanted = pivots.pop() if are_cells and scale == 1 and len(pivots) == 1 else ANCHOR
    spot = min(max(wanted[0], -left), CELL_W - right), min(max(wanted[1], -top), CELL_H - bottom)
    if spot != ANCHOR:
        report.change(f"the pivot is at {tidy(round(spot[0], 4))},{tidy(round(spot[1], 4))} in each cell")
    drawers: list[Callable[[], Pixels] | None] = [None] * (SIZES[version][1] // CELL_H * COLUMNS)
    for cell, pose in poses.items():
        if pose in cutouts:
            drawers[cell] = partial(_cell, cutouts[pose], scale, spot)
    return PetPicture(grid_picture(drawers, COLUMNS, CELL_W, CELL_H))


def _trimmed(cutout: Cutout) -> Cutout | None:
    if (bounds := opaque_bounds(cutout.pixels)) is None:
        return None
    left, top, right, bottom = bounds
    return Cutout(cutout.pixels[top:bottom, left:right], (cutout.pivot[0] - left, cutout.pivot[1] - top))


def _reach(cutouts: list[Cutout]) -> Box:
    """The box round all the art, measured from the pivot."""
    boxes = [
        (-x, -y, cutout.pixels.shape[1] - x, cutout.pixels.shape[0] - y)
        for cutout in cutouts
        for x, y in [cutout.pivot]
    ]
    lefts, tops, rights, bottoms = zip(*boxes or [(0, -CELL_H, 1, 0)], strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _best_scale(reach: Box, may_enlarge: bool) -> float:
    """The scale at which the art fits a cell. Enlarging is by whole steps, so that pixel art stays crisp."""
    width, height = reach[2] - reach[0], reach[3] - reach[1]
    roomy = min((CELL_W - 2 * _MARGIN) / width, (CELL_H - 2 * _MARGIN) / height)
    if width > CELL_W or height > CELL_H:
        return roomy
    return max(1, math.floor(roomy)) if may_enlarge else 1


def _cell(cutout: Cutout, scale: float, spot: Vec) -> Pixels:
    pixels = cutout.pixels
    if scale != 1:
        width, height = (max(1, round(side * scale)) for side in pixels.shape[1::-1])
        Limits.require(image=(width, height))
        resample = Image.Resampling.NEAREST if scale == int(scale) else Image.Resampling.LANCZOS
        pixels = np.asarray(Image.fromarray(pixels).resize((width, height), resample))
    x, y = (math.floor(at - pivot * scale + 0.5) for at, pivot in zip(spot, cutout.pivot, strict=True))
    return on_canvas(pixels, x, y, CELL_W, CELL_H)
