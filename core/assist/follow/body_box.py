"""Following a rectangle that holds a body, or a good part of one, by its colours.

Authors leave such a box alone until the body has clearly moved, and then fit it to the new pose.
"""

import math
from collections.abc import Sequence
from statistics import median

import numpy as np
from msgspec import Struct

from spritewright.core.assist.body.figure import Figure
from spritewright.core.assist.body.overlay import best_overlay
from spritewright.core.assist.body.palette import marked_palette
from spritewright.core.geometry.boxes import overlap_ratio, union
from spritewright.core.model.markers import Box, Vec

# A box is followed in this way if it holds this share of the art, and its colours lead back to it this well.
_LEAST_SHARE = 0.2
_LEAST_FIT = 0.4
# The key's box stays while it overlaps the estimate this well.
_STILL = 0.9
# Two boxes that overlap this well are much the same. A key's box is snug if it is much the same as the body.
_ALIKE = 0.8
# A pose is redrawn if less than this share of the key's pixels are found again.
_REDRAWN = 0.75
# A box suits a frame while it holds this share of the body, and the art fills this share of it.
_HELD, _FILLED = 0.5, 0.6
# The log odds that a box is right: a constant, and weights for the agreement of the pixels and for the box's
# overlaps with the key's box and with the box of the colours.
_ODDS = (-7, 2, 5, 3)


class BoxGuess(Struct, frozen=True):
    """A box on one frame. `agreement` is the share of the key's pixels that were found there."""

    box: Box
    agreement: float
    confidence: float


class BodyBox:
    """A key frame's box, with the colours that it holds."""

    def __init__(self, figure: Figure, box: Box) -> None:
        self._figure, self._box = figure, box
        self._palette = marked_palette(figure, box)
        self._bulk = self._palette.box(figure, box) or box
        inside = figure.inside(box)
        self._weights = self._palette.body(figure) * inside
        self._margins = np.subtract(box, figure.bounds_of(inside & (figure.alpha > 0)) or box).tolist()
        holds_enough = figure.alpha[inside].sum() > _LEAST_SHARE * figure.alpha.sum()
        self._fit = overlap_ratio(self._bulk, box)
        self.is_body = bool(holds_enough and self._fit >= _LEAST_FIT)

    def guess(self, figure: Figure, offset: Vec, is_neighbour: bool) -> BoxGuess:
        """The box on another frame, whose pivot lies `offset` from the key's.

        Each edge is the median of three: where it was, where the pixels went, and where the colours end.
        An author who drew a loose box does not want it to chase a redrawn pose. So within the key's own
        animation, on a frame that `is_neighbour`, such a box stays for as long as it suits the body.
        """
        kept = _moved(self._box, offset * 2)
        bulk = self._palette.box(figure, kept)
        if bulk is None:
            return BoxGuess(kept, 0, 0)
        overlay = best_overlay(self._figure, self._weights, figure, self._bulk, bulk)
        carried = _moved(self._box, (overlay.dx, overlay.dy) * 2)
        if overlay.agreement > 0.999:
            return BoxGuess(carried, 1, 1)
        fitted = _moved(self._box, np.subtract(bulk, self._bulk).tolist())
        if fitted[0] >= fitted[2] or fitted[1] >= fitted[3]:
            fitted = bulk
        left, top, right, bottom = map(median, zip(kept, carried, fitted, strict=True))
        estimate = left, top, right, bottom
        box = self._trimmed(figure, estimate)
        if overlap_ratio(box, estimate) >= _ALIKE:
            box = estimate
        elif overlap_ratio(box, estimate) < _FILLED:
            # The pose is another one, as when the figure lies down.
            box = union(box, fitted)
        is_leap = overlay.agreement < _REDRAWN and overlap_ratio(box, kept) < _ALIKE
        is_reluctant = is_leap and is_neighbour and self._fit < _ALIKE
        if overlap_ratio(box, kept) >= _STILL or (is_reluctant and self._still_holds(figure, kept)):
            box = kept
        signs = 1, overlay.agreement, overlap_ratio(box, kept), overlap_ratio(box, fitted)
        return BoxGuess(box, overlay.agreement, 1 / (1 + math.exp(-np.dot(_ODDS, signs))))

    def _still_holds(self, figure: Figure, box: Box) -> bool:
        """Whether the body has neither left this box nor left much of it empty."""
        body = self._palette.body(figure)
        share = body[figure.inside(box)].sum() / (body.sum() or 1)
        return bool(share >= _HELD) and overlap_ratio(self._trimmed(figure, box), box) >= _FILLED

    def _trimmed(self, figure: Figure, box: Box) -> Box:
        """The box with no more empty room on any side than the key's had."""
        art = figure.bounds_of(figure.inside(box) & (figure.alpha > 0))
        most = _moved(art, self._margins) if art else box
        left, top = max(box[0], most[0]), max(box[1], most[1])
        return left, top, max(left, min(box[2], most[2])), max(top, min(box[3], most[3]))


def _moved(box: Box, by: Sequence[float]) -> Box:
    return box[0] + by[0], box[1] + by[1], box[2] + by[2], box[3] + by[3]
