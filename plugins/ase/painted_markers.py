"""Markers from what an artist has painted on a layer."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from spritewright.core import Marker, Point, Rectangle, tidy
from spritewright.plugins.ase.document import Document
from spritewright.plugins.ase.drawing import Painter
from spritewright.plugins.ase.roles import Roles

_Bounds = tuple[int, int, int, int]
"""Left, top, width and height."""
# More patches than this are a dither or a spray, which stands for one box.
_MOST_PATCHES = 8


def painted_markers(document: Document, painter: Painter, position: int, roles: Roles) -> Iterator[Marker]:
    """The markers of one frame, each named as its layer and with the user data of the layer and its cel."""
    cels = document.frames[position].cels
    for layer in (*roles.boxes, *roles.points):
        if (part := painter.cel(position, layer)) is None:
            continue
        left, top, image = part
        if not (paint := image[:, :, 3] > 0).any():
            continue
        values = tuple(dict((*layer.values, *cels[layer.index].values)).items())
        if layer in roles.points:
            x, y, w, h = _bounds(paint, left, top)
            yield Point(layer.name, tidy(x + w / 2), tidy(y + h / 2), values)
        else:
            yield from (Rectangle(layer.name, *bounds, values) for bounds in _patches(paint, left, top))


def _bounds(paint: NDArray[np.bool_], left: int, top: int) -> _Bounds:
    columns, rows = (np.flatnonzero(paint.any(axis=axis)).tolist() for axis in (0, 1))
    return left + columns[0], top + rows[0], columns[-1] - columns[0] + 1, rows[-1] - rows[0] + 1


def _patches(paint: NDArray[np.bool_], left: int, top: int) -> list[_Bounds]:
    """The bounds of the parts that clear rows or columns keep apart, from the left and the top."""
    pending = [_bounds(paint, 0, 0)]
    patches: list[_Bounds] = []
    while pending:
        if len(pending) + len(patches) > _MOST_PATCHES:
            return [_bounds(paint, left, top)]
        x, y, w, h = pending.pop()
        patch = paint[y : y + h, x : x + w]
        if gap := int(patch.any(axis=0).argmin()):
            pending += _bounds(patch[:, gap:], x + gap, y), _bounds(patch[:, :gap], x, y)
        elif gap := int(patch.any(axis=1).argmin()):
            pending += _bounds(patch[gap:], x, y + gap), _bounds(patch[:gap], x, y)
        else:
            patches.append((left + x, top + y, w, h))
    return patches
