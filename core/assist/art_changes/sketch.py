"""A coarse likeness of a picture, by which it is recognised after it was retouched or recoloured.

The opaque bounds are divided into 8×8 cells. A sketch has three planes of them, with one base64 digit for
each cell: how much of it is covered, how often the colour changes in it, and how bright it is. A palette
swap keeps the first two, and a retouch keeps the cells that it does not touch. Projects store sketches, so
the way they are drawn must never change.
"""

import math
import string
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.core.assist.art_changes.looks import Colours
from spritewright.core.assist.art_changes.old_art import OldArt
from spritewright.core.assist.art_changes.record import Bounds

Cells = NDArray[np.float32]
"""Shape (count, 3, 8, 8), from 0 to 63."""

SIDE = 8
LENGTH = 3 * SIDE * SIDE
SHAPE_LENGTH = 2 * SIDE * SIDE
"""So many digits at the start of a sketch do not depend on its colours."""
FULL = 63

_MOST_SAMPLES = 128
_WIDEST_OUTLINE = 2
_PLAINLY_ALIKE = 0.12
_DIGITS = np.frombuffer(
    (string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/").encode(), "u1"
)
_VALUES = np.zeros(256, np.float32)
_VALUES[_DIGITS] = np.arange(64)
_LINES = np.arange(SIDE + 1)
_PLANE_PEAKS = np.array([255, 2, 765])[:, None, None]


class Sketcher:
    """Draws one picture's sketch over any rectangle, so that it can be lined up with an older sketch."""

    def __init__(self, colours: Colours) -> None:
        self._height, self._width = colours.shape
        self._step = step = math.ceil(max(colours.shape) / _MOST_SAMPLES)
        samples = np.ascontiguousarray(colours[::step, ::step])
        channels = samples.view(np.uint8).reshape(*samples.shape, 4)
        sums = np.zeros((3, len(samples) + 1, samples.shape[1] + 1), np.int32)
        coverage, changes, brightness = sums[:, 1:, 1:]
        coverage += channels[:, :, 3]
        opaque = samples > 0
        changes[:, 1:] += (samples[:, 1:] != samples[:, :-1]) & opaque[:, 1:] & opaque[:, :-1]
        changes[1:] += (samples[1:] != samples[:-1]) & opaque[1:] & opaque[:-1]
        for channel in range(3):
            brightness += channels[:, :, channel]
        self._sums = sums.cumsum(1, np.int32).cumsum(2, np.int32)

    def text(self) -> str:
        cells, _ = self._cells(np.array([(0, 0, self._width, self._height)]))
        return _DIGITS[cells.astype(np.intp)].tobytes().decode()

    def distances(self, own: Bounds, sketches: Cells, bounds: Sequence[Bounds]) -> list[float]:
        """The distance from each older picture, where the two line up best."""
        alignments = [self._alignments(own, each) for each in bounds]
        counts = [len(each) for each in alignments]
        new, outside = self._cells(np.array([box for each in alignments for box in each]))
        scores = _differences(np.repeat(sketches, counts, axis=0), new) + outside / 2
        best: list[float] = np.minimum.reduceat(scores, np.cumsum([0, *counts[:-1]])).tolist()
        return best

    def _alignments(self, own: Bounds, old: Bounds) -> list[Bounds]:
        """Where the old art may lie on the new: stretched, against an edge, centred, or where it was."""
        width, height = old[2] - old[0], old[3] - old[1]
        spare_x, spare_y = self._width - width, self._height - height
        boxes = {(x, y, x + width, y + height) for x in (0, spare_x) for y in (0, spare_y)}
        for x, y in ((spare_x // 2, spare_y // 2), (old[0] - own[0], old[1] - own[1])):
            boxes.add((x, y, x + width, y + height))
        return [*boxes, (0, 0, self._width, self._height)]

    def _cells(self, boxes: NDArray[np.int64]) -> tuple[Cells, NDArray[np.float64]]:
        """The sketch over each box, and the share of the picture that lies outside it."""
        sums, starts = self._sums, boxes[:, :2, None]
        lines = -((starts + (boxes[:, 2:, None] - starts) * _LINES // SIDE) // -self._step)
        spans = lines[:, :, 1:] - lines[:, :, :-1]
        areas = np.maximum(spans[:, 1, :, None] * spans[:, 0, None, :], 1)[:, None] * _PLANE_PEAKS
        xs = np.minimum(np.maximum(lines[:, 0, None, :], 0), sums.shape[2] - 1)
        ys = np.minimum(np.maximum(lines[:, 1, :, None], 0), sums.shape[1] - 1)
        corners = sums[:, ys, xs].swapaxes(0, 1)
        rows = corners[:, :, 1:] - corners[:, :, :-1]
        totals = (rows[..., 1:] - rows[..., :-1]).astype(np.int64)
        outside = 1 - totals[:, 0].sum(axis=(1, 2)) / max(sums[0, -1, -1], 1)
        return ((totals * FULL + areas // 2) // areas).astype(np.float32), outside


def sketch_of(colours: Colours) -> str:
    return Sketcher(colours).text() if colours.size else ""


def sketch_distances(colours: Colours, own: Bounds, sketches: Cells, bounds: Sequence[Bounds]) -> list[float]:
    """How far a picture that lies at `own` is from each older one: 0 if alike, and about 1 if unrelated.

    An added outline changes every cell at the edge, so the picture is also tried with its edge peeled off.
    """
    distances = Sketcher(colours).distances(own, sketches, bounds)
    for _ in range(_WIDEST_OUTLINE):
        if min(distances) <= _PLAINLY_ALIKE or min(colours.shape) <= SIDE:
            break
        colours, own = _peeled(colours), (own[0] + 1, own[1] + 1, own[2] - 1, own[3] - 1)
        distances = list(map(min, distances, Sketcher(colours).distances(own, sketches, bounds)))
    return distances


def _peeled(colours: Colours) -> Colours:
    opaque = colours > 0
    inner: Colours = colours[1:-1, 1:-1] * (
        opaque[:-2, 1:-1] & opaque[2:, 1:-1] & opaque[1:-1, :-2] & opaque[1:-1, 2:]
    )
    return inner


def picture_of_sketch(sketch: str, bounds: Bounds) -> OldArt | None:
    """A blurred grey picture of what a sketch shows, for when nothing better is left."""
    if len(sketch) != LENGTH:
        return None
    coverage, _, brightness = cells_of([sketch])[0]
    grey = np.minimum(brightness / np.maximum(coverage, 1), 1) * 155 + 100
    pixels = np.dstack((grey, grey, grey, np.sqrt(coverage / FULL) * 255)).astype(np.uint8)
    width, height = max(bounds[2] - bounds[0], 1), max(bounds[3] - bounds[1], 1)
    step = math.ceil(max(width, height) / _MOST_SAMPLES)
    size = math.ceil(width / step), math.ceil(height / step)
    return OldArt(
        np.array(Image.fromarray(pixels).resize(size, Image.Resampling.BILINEAR)), step, *bounds[:2]
    )


def cells_of(sketches: Sequence[str]) -> Cells:
    """Each sketch must have `LENGTH` digits."""
    return _VALUES[np.frombuffer("".join(sketches).encode(), np.uint8)].reshape(-1, 3, SIDE, SIDE)


def _differences(old: Cells, new: Cells) -> NDArray[np.float64]:
    """The square root makes many small differences, as between two poses, outweigh a few large ones."""
    gain = (old[:, 2].sum(axis=(1, 2)) + 1) / (new[:, 2].sum(axis=(1, 2)) + 1)
    gaps = np.abs(old - new)
    tinted = np.abs(old[:, 2] - new[:, 2] * gain[:, None, None])
    is_tinted = np.sqrt(tinted).sum(axis=(1, 2)) < np.sqrt(gaps[:, 2]).sum(axis=(1, 2))
    gaps[is_tinted, 2] = tinted[is_tinted]
    used = np.maximum(((old[:, 0] > 0) | (new[:, 0] > 0)).sum(axis=(1, 2)), 1)
    planes = np.sqrt(gaps / FULL).sum(axis=(2, 3)) / used[:, None]
    result: NDArray[np.float64] = planes @ np.array([1.0, 0.6, 0.4])
    return result
