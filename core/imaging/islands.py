"""Finding the groups of opaque pixels in an image, from its runs and with no loop over pixels."""

import numpy as np
from numpy.typing import NDArray

from spritewright.core.imaging.rows import Rect, bands_of, rows_of
from spritewright.core.limits import require_sprite_count

Mask = NDArray[np.bool_]
Numbers = NDArray[np.intp]


def find_islands(opaque: Mask, gap: int = 0, min_size: int = 1, in_rows: bool = True) -> list[Rect]:
    """In reading order. Pixels join, diagonals too, across up to `gap` clear ones.

    Islands smaller than `min_size` both ways are dropped. One that lies within another's rectangle, such as
    the pupil of an eye, is part of that frame. `in_rows` is as in `model.project.Islands`.
    """
    gap = min(gap, max(opaque.shape))
    grown = _grown(opaque, gap)
    stride = grown.shape[1]
    edges = np.flatnonzero(np.diff(grown.ravel(), prepend=False))
    starts, ends = edges[::2], edges[1::2]
    if not starts.size:
        return []
    first_runs, island = np.unique(join_runs(starts, ends, stride), return_inverse=True)
    rows = starts // stride
    left, top = np.full(len(first_runs), stride), rows[first_runs]
    right, bottom = np.zeros_like(left), np.zeros_like(left)
    np.minimum.at(left, island, starts - rows * stride)
    np.maximum.at(right, island, ends - rows * stride - gap)
    np.maximum.at(bottom, island, rows + 1 - gap)
    boxes = np.column_stack((left, top, right, bottom))[np.maximum(right - left, bottom - top) >= min_size]
    require_sprite_count(len(boxes))
    rects = [(x0, y0, x1 - x0, y1 - y0) for x0, y0, x1, y1 in _outermost(boxes).tolist()]
    return [rect for row in (rows_of if in_rows else bands_of)(rects) for rect in row]


def halves(opaque: Mask) -> list[Rect]:
    """The bounds of the art on each side of its waist, for two figures that touch.

    The waist is the line across the middle half of the art that cuts the smallest share of its widest part.
    """
    cuts = []
    for axis, lines in enumerate((opaque.T, opaque)):
        drawn = np.flatnonzero(lines.any(axis=1))
        joined = np.count_nonzero(lines[1:] & lines[:-1], axis=1)
        first, end = (int(drawn[0]), int(drawn[-1]) + 1) if drawn.size else (0, 0)
        margin = max((end - first) // 4, 1)
        for at in range(first + margin, end - margin + 1):
            cuts.append(
                (joined[at - 1] / max(joined.max(), 1), first - end, abs(2 * at - first - end), axis, at)
            )
    if not cuts:
        return []
    *_, axis, at = min(cuts)
    ys, xs = np.nonzero(opaque)
    is_first = (ys if axis else xs) < at
    sides = ((xs[side], ys[side]) for side in (is_first, ~is_first))
    return [(int(x.min()), int(y.min()), int(np.ptp(x)) + 1, int(np.ptp(y)) + 1) for x, y in sides]


def _grown(opaque: Mask, gap: int) -> Mask:
    """Smeared right and down by `gap`, with a clear last column so that no run wraps to the next row."""
    grown = np.pad(opaque, ((0, gap), (0, gap + 1)))
    reach = 0
    while reach < gap:
        step = min(reach + 1, gap - reach)
        grown[step:] |= grown[:-step]
        grown[:, step:] |= grown[:, :-step]
        reach += step
    return grown


def join_runs(starts: Numbers, ends: Numbers, stride: int) -> Numbers:
    """For each run, the first run of its island."""
    first_above = np.searchsorted(ends, starts - stride)
    counts = np.searchsorted(starts, ends - stride, side="right") - first_above
    lower = np.repeat(np.arange(len(starts)), counts)
    upper = np.arange(len(lower)) + np.repeat(first_above - (np.cumsum(counts) - counts), counts)
    leader = np.arange(len(starts))
    while lower.size:
        np.minimum.at(leader, np.maximum(lower, upper), np.minimum(lower, upper))
        while not np.array_equal(further := leader[leader], leader):
            leader = further
        lower, upper = leader[lower], leader[upper]
        apart = lower != upper
        lower, upper = lower[apart], upper[apart]
    return leader


def _outermost(boxes: Numbers) -> Numbers:
    """`boxes` are left, top, right and bottom, in order of top."""
    kept = np.ones(len(boxes), bool)
    spans = np.searchsorted(boxes[:, 1], boxes[:, 1::2]).tolist()
    for index, (left, _, right, bottom) in enumerate(boxes.tolist()):
        if kept[index]:
            near = slice(*spans[index])
            kept[near] &= (boxes[near, 0] < left) | (boxes[near, 2] > right) | (boxes[near, 3] > bottom)
            kept[index] = True
    return boxes[kept]
