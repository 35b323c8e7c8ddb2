"""A coarse likeness of a picture, by which it is recognised after it was retouched or recoloured.

The opaque bounds are divided into 8×8 cells. A sketch has three planes of them, with one base64 digit for
each cell: how much of it is covered, how often the colour changes in it, and how bright it is. A palette
swap keeps the first two, and a retouch keeps the cells that it does not touch. Projects store sketches, so
the way they are drawn must never change.
"""

import math
import string
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.core.assist.art_changes.looks import Colours, flipped
from spritewright.core.model.animation import Flip
from spritewright.core.model.records import Bounds, Record
from spritewright.core.storage.image_codec import Pixels

Cells = NDArray[np.float32]
"""Shape (count, 3, 8, 8), from 0 to 63."""

SIDE = 8
LENGTH = 3 * SIDE * SIDE
SHAPE_LENGTH = 2 * SIDE * SIDE
"""So many digits at the start of a sketch do not depend on its colours."""
FULL = 63

NEAR = 0.2
"""Up to this distance, a picture can be taken for a retouched one on its looks alone."""
ALIKE = 0.33
"""Up to this distance, it can if it is also in step with its neighbours."""
CLEAR_LEAD = 0.02
_CLEAR_RATIO = 0.7

_MOST_SAMPLES = 128
_WIDEST_OUTLINE = 2
_PLAINLY_ALIKE = 0.12
_DIGITS = np.frombuffer(
    (string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/").encode(), "u1"
)
_VALUES = np.zeros(256, np.float32)
_VALUES[_DIGITS] = np.arange(64)
_LINES = np.arange(SIDE + 1, dtype=np.int32)
_CHANNEL_WEIGHTS = np.array([(0, 0, 0, 1), (0, 0, 0, 0), (1, 1, 1, 0)], np.float32)
_PLANE_PEAKS = np.array([255, 2, 765], np.int32)[:, None, None]


def sketch_of(colours: Colours) -> str:
    if not colours.size:
        return ""
    planes, step = _planes(colours)
    (down, heights), (across, widths) = (_cell_lines(length, step) for length in colours.shape)
    totals = (down @ planes @ across.T).astype(np.int32)
    return _DIGITS[_levels(totals, heights[:, None] * widths)].tobytes().decode()


def distances_from(
    olds: Sequence[Record], new: Record, colours: Colours | None, flip: Flip = ""
) -> list[float]:
    """How far a picture, mirrored by `flip`, is from each older one: 0 if alike, and about 1 if unrelated.

    With its `colours` it is lined up with each, which its sketch alone does not allow. A picture without a
    sketch is infinitely far from every other.
    """
    known = {
        at: it.outline.bounds for at, it in enumerate(olds) if it.outline.bounds and len(it.sketch) == LENGTH
    }
    if not (known and new.outline.bounds and len(new.sketch) == LENGTH):
        return [math.inf] * len(olds)
    sketches = cells_of([olds[at].sketch for at in known])
    if colours is None:
        cells = cells_of([new.sketch])[..., :: -1 if "v" in flip else 1, :: -1 if "h" in flip else 1]
        found = _differences(sketches, cells.repeat(len(known), axis=0)).tolist()
    else:
        found = _lined_up(flipped(colours, flip), new.outline.bounds, sketches, list(known.values()))
    distances = dict(zip(known, found, strict=True))
    return [distances.get(at, math.inf) for at in range(len(olds))]


def is_clear(distance: float, rival: float) -> bool:
    """Whether a distance is less than its rival's by enough to tell the two apart."""
    return distance <= _CLEAR_RATIO * rival and distance + CLEAR_LEAD <= rival


def silhouette(record: Record) -> tuple[Bounds | None, str]:
    """Where a picture lies on its canvas and what it covers there."""
    return record.outline.bounds, record.sketch[: SIDE * SIDE]


def is_recoloured(old: Record, new: Record) -> bool:
    """Whether the two have one silhouette and one pattern of colours, whatever those colours are."""
    is_same_shape = old.sketch[:SHAPE_LENGTH] == new.sketch[:SHAPE_LENGTH]
    return bool(old.sketch) and is_same_shape and old.outline.extent == new.outline.extent


def _lined_up(colours: Colours, own: Bounds, sketches: Cells, bounds: Sequence[Bounds]) -> list[float]:
    """An added outline changes every cell at the edge, so a picture that has grown by one is also tried with
    its edge peeled off.
    """
    distances = _distances(colours, own, sketches, bounds)
    height, width = colours.shape
    peels = [{(width - b[2] + b[0]) / 2, (height - b[3] + b[1]) / 2} for b in bounds]
    for peel in range(1, _WIDEST_OUTLINE + 1):
        if min(distances) <= _PLAINLY_ALIKE or min(colours.shape) <= SIDE:
            break
        colours, own = _peeled(colours), (own[0] + 1, own[1] + 1, own[2] - 1, own[3] - 1)
        if grown := [at for at, fitting in enumerate(peels) if peel in fitting]:
            found = _distances(colours, own, sketches[grown], [bounds[at] for at in grown])
            for at, distance in zip(grown, found, strict=True):
                distances[at] = min(distances[at], distance)
    return distances


def _planes(colours: Colours) -> tuple[NDArray[np.float32], int]:
    """The three planes for every so many pixels, and that step. Their sums over a cell are exact."""
    step = math.ceil(max(colours.shape) / _MOST_SAMPLES)
    samples = np.ascontiguousarray(colours[::step, ::step])
    channels = samples.view(np.uint8).reshape(-1, 4).astype(np.float32)
    planes = (_CHANNEL_WEIGHTS @ channels.T).reshape(3, *samples.shape)
    opaque = samples > 0
    planes[1, :, 1:] = (samples[:, 1:] != samples[:, :-1]) & opaque[:, 1:] & opaque[:, :-1]
    planes[1, 1:] += (samples[1:] != samples[:-1]) & opaque[1:] & opaque[:-1]
    return planes, step


@lru_cache(maxsize=512)
def _cell_lines(length: int, step: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Along one axis: a matrix that sums the samples of each cell, and how many those are."""
    lines = -(length * _LINES // SIDE // -step)
    samples = np.arange(lines[-1])
    return ((lines[:-1, None] <= samples) & (samples < lines[1:, None])).astype(np.float32), np.diff(lines)


def _levels(totals: NDArray[np.int32], areas: NDArray[np.int32]) -> NDArray[np.int32]:
    """The sums of the planes over cells of these areas, from 0 to 63."""
    peaks = np.maximum(areas, 1)[..., None, :, :] * _PLANE_PEAKS
    levels: NDArray[np.int32] = (totals * FULL + peaks // 2) // peaks
    return levels


def _distances(colours: Colours, own: Bounds, sketches: Cells, bounds: Sequence[Bounds]) -> list[float]:
    """Sketches the picture over each place where the old art may lie on it, and takes the best fit."""
    places: dict[Bounds, int] = {}
    tries = [[places.setdefault(box, len(places)) for box in _alignments(own, old)] for old in bounds]
    cells, outside = _cells_over(colours, np.array(list(places), np.int32))
    chosen, counts = [at for each in tries for at in each], [len(each) for each in tries]
    scores = _differences(np.repeat(sketches, counts, axis=0), cells[chosen]) + outside[chosen] / 2
    best: list[float] = np.minimum.reduceat(scores, np.cumsum([0, *counts[:-1]])).tolist()
    return best


def _alignments(own: Bounds, old: Bounds) -> set[Bounds]:
    """Where the old art may lie on the new: stretched, in a corner, centred, or where it was."""
    width, height = old[2] - old[0], old[3] - old[1]
    spare_x, spare_y = own[2] - own[0] - width, own[3] - own[1] - height
    corners = [(0, 0), (spare_x, 0), (0, spare_y), (spare_x, spare_y)]
    corners += (spare_x // 2, spare_y // 2), (old[0] - own[0], old[1] - own[1])
    return {(x, y, x + width, y + height) for x, y in corners} | {(0, 0, width + spare_x, height + spare_y)}


def _cells_over(colours: Colours, boxes: NDArray[np.int32]) -> tuple[Cells, NDArray[np.float64]]:
    """The sketch over each box, and the share of the picture that lies outside it."""
    planes, step = _planes(colours)
    _, height, width = planes.shape
    sums = np.zeros((3, height + 1, width + 1), np.int32)
    sums[:, 1:, 1:] = planes.astype(np.int32).cumsum(1, np.int32).cumsum(2, np.int32)
    starts = boxes[:, :2, None]
    lines = -((starts + (boxes[:, 2:, None] - starts) * _LINES // SIDE) // -step)
    spans = np.diff(lines)
    xs, ys = lines[:, 0, None, :].clip(0, width), lines[:, 1, :, None].clip(0, height)
    corners = sums.reshape(3, -1).take(ys * (width + 1) + xs, axis=1)
    totals = np.diff(np.diff(corners, axis=2), axis=3).swapaxes(0, 1)
    outside = 1 - totals[:, 0].sum(axis=(1, 2)) / max(sums[0, -1, -1], 1)
    return _levels(totals, spans[:, 1, :, None] * spans[:, 0, None, :]).astype(np.float32), outside


def _peeled(colours: Colours) -> Colours:
    opaque = colours > 0
    is_inner = opaque[:-2, 1:-1] & opaque[2:, 1:-1] & opaque[1:-1, :-2] & opaque[1:-1, 2:]
    inner: Colours = colours[1:-1, 1:-1] * is_inner
    return inner


def picture_of_sketch(sketch: str, bounds: Bounds) -> tuple[Pixels, int] | None:
    """A blurred grey picture of what a sketch shows, and how many pixels of the art each of its own spans."""
    if len(sketch) != LENGTH:
        return None
    coverage, _, brightness = cells_of([sketch])[0]
    grey = np.minimum(brightness / np.maximum(coverage, 1), 1) * 155 + 100
    pixels = np.dstack((grey, grey, grey, np.sqrt(coverage / FULL) * 255)).astype(np.uint8)
    width, height = max(bounds[2] - bounds[0], 1), max(bounds[3] - bounds[1], 1)
    step = math.ceil(max(width, height) / _MOST_SAMPLES)
    size = math.ceil(width / step), math.ceil(height / step)
    return np.array(Image.fromarray(pixels).resize(size, Image.Resampling.BILINEAR)), step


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
