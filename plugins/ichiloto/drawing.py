"""Drawing frames into equal cells whose bottom centre, the engine's anchor, is every frame's pivot."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

from spritewright.core import Picture, Report, Sheet, SpritewrightError, counted
from spritewright.plugins.ichiloto.fields import MAX_SIDE
from spritewright.plugins.shared.frame_grids import Shot, cut_out, grid_picture
from spritewright.plugins.shared.pixels import Pixels, on_canvas, opaque_bounds


class Cells:
    """The smallest cell that holds all of some shots. With `square`, it is padded to a square."""

    def __init__(self, sheet: Sheet, shots: Iterable[Shot], square: bool, report: Report) -> None:
        self._cutouts = {(shot.sprite, shot.flip): cut_out(sheet, shot) for shot in shots}
        half = above = below = 0.0
        for cutout in self._cutouts.values():
            x, y = cutout.pivot
            half, above = max(half, x, cutout.pixels.shape[1] - x), max(above, y)
            if bounds := opaque_bounds(cutout.pixels):
                below = max(below, bounds[3] - y)
        self._below = math.ceil(below)
        self.width, self.height = max(1, math.ceil(2 * half)), max(1, math.ceil(above) + self._below)
        if square:
            self.width = self.height = max(self.width, self.height)
        if self._below:
            lift = counted(self._below, "pixel")
            report.change(f"art reaches below the pivot, so the character stands {lift} above its anchor")

    def columns_for(self, count: int) -> int:
        """The number of columns that is as near to a square of cells as the renderer's limit allows."""
        tallest = max(1, MAX_SIDE // self.height)
        wanted = max(math.ceil(math.sqrt(count)), -(-count // tallest))
        return max(1, min(wanted, MAX_SIDE // self.width))

    def picture(self, shots: Sequence[Shot], columns: int) -> Picture:
        if max(columns * self.width, -(-len(shots) // columns) * self.height) > MAX_SIDE:
            raise SpritewrightError(
                f"{counted(len(shots), 'frame')} of {self.width}×{self.height} will not fit the renderer's "
                f"limit of {MAX_SIDE} pixels a side"
            )
        return grid_picture([partial(self._cell, shot) for shot in shots], columns, self.width, self.height)

    def _cell(self, shot: Shot) -> Pixels:
        cutout = self._cutouts[shot.sprite, shot.flip]
        x, y = self.width / 2 - cutout.pivot[0], self.height - self._below - cutout.pivot[1]
        return on_canvas(cutout.pixels, math.floor(x), math.floor(y), self.width, self.height)
