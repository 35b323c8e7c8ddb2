"""Laying one figure over another, at the shift where most of their pixels have the same colour."""

import numpy as np
from msgspec import Struct

from spritewright.core.assist.body.figure import Figure, Weights
from spritewright.core.model.markers import Box

# The search covers this share of the box's longer side, in at most this many strides and with this many
# pixels. Large art is then searched again between the strides.
_REACH = 0.3
_MOST_STRIDES = 8
_MOST_PIXELS = 400


class Overlay(Struct, frozen=True):
    """The best shift, and the share of the weighted pixels that agree at it."""

    dx: int
    dy: int
    agreement: float


def best_overlay(reference: Figure, weights: Weights, figure: Figure, old: Box, new: Box) -> Overlay:
    """Looks near the shift that would stand the reference's box `old` where the figure's box `new` stands."""
    dx, dy = int(new[0] + new[2] - old[0] - old[2]) // 2, int(new[3] - old[3])
    rows, columns = (axis[:: axis.size // _MOST_PIXELS + 1] for axis in np.nonzero(weights))
    if not rows.size:
        return Overlay(dx, dy, 0)
    weights, wanted = weights[rows, columns], reference.colours[rows, columns]
    colours = np.pad(np.where(figure.alpha > 0, figure.colours.astype(np.int16), -1), 1, constant_values=-1)
    rows, columns = rows + reference.top - figure.top + 1, columns + reference.left - figure.left + 1
    reach = int(_REACH * max(old[2] - old[0], old[3] - old[1])) + 1
    while True:
        stride = -(-reach // _MOST_STRIDES)
        # The least shift comes first, and so wins a tie.
        steps = np.array(sorted(range(-(reach // stride), reach // stride + 1), key=abs)) * stride
        y = np.clip(rows + dy + steps[:, None, None], 0, colours.shape[0] - 1)
        x = np.clip(columns + dx + steps[:, None], 0, colours.shape[1] - 1)
        agreements = (colours.take(y * colours.shape[1] + x) == wanted) @ weights
        down, across = divmod(int(agreements.argmax()), len(steps))
        dx, dy, reach = dx + int(steps[across]), dy + int(steps[down]), stride
        if stride == 1:
            return Overlay(dx, dy, float(agreements.max() / weights.sum()))
