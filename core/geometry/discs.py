"""Exact tests of ellipses, many at a time. Each maps the plane so that one ellipse is the unit disc."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from spritewright.core.model.transform import Affine

Floats = NDArray[np.float64]

TOUCHING = 1 + 1e-9
"""The greatest squared distance from the unit disc's centre that counts as an overlap."""
_NEWTON_STEPS = 64


def reach_segments(disc: Affine, starts: Floats, ends: Floats) -> NDArray[np.bool_]:
    """Which segments the ellipse overlaps. `starts` and `ends` are a row of x above a row of y."""
    back = disc.inverse()
    linear = np.array(((back.a, back.b), (back.c, back.d)))
    x, y = linear @ (starts - ((disc.tx,), (disc.ty,)))
    dx, dy = linear @ (ends - starts)
    along = (-(x * dx + y * dy) / np.maximum(dx * dx + dy * dy, 1e-200)).clip(0, 1)
    reached: NDArray[np.bool_] = (x + along * dx) ** 2 + (y + along * dy) ** 2 <= TOUCHING
    return reached


def reach_ellipses(firsts: Sequence[Affine], seconds: Sequence[Affine]) -> NDArray[np.bool_]:
    """Which ellipses overlap, with a row for each of `firsts` and a column for each of `seconds`."""
    ia, ib, ic, id_ = np.array([astuple(disc.inverse())[:4] for disc in firsts], float).T[:, :, None]
    first_x, first_y = np.array([(disc.tx, disc.ty) for disc in firsts], float).T[:, :, None]
    sa, sb, sc, sd, second_x, second_y = np.array([astuple(disc) for disc in seconds], float).T
    a, b, c, d = ia * sa + ib * sc, ia * sb + ib * sd, ic * sa + id_ * sc, ic * sb + id_ * sd
    dx, dy = second_x - first_x, second_y - first_y
    x, y = ia * dx + ib * dy, ic * dx + id_ * dy

    # The circles inside and around the second ellipse decide most pairs, and all pairs of circles.
    major = (np.sqrt((a + d) ** 2 + (b - c) ** 2) + np.sqrt((a - d) ** 2 + (b + c) ** 2)) / 2
    minor = np.abs(a * d - b * c) / major
    gap = np.sqrt(x * x + y * y) - TOUCHING**0.5
    reached: NDArray[np.bool_] = gap <= minor
    close = ~reached & (gap <= major)
    if close.any():
        a, b, c, d, x, y = (values[close] for values in (a, b, c, d, x, y))
        turn = np.arctan2(2 * (a * c + b * d), a * a + b * b - c * c - d * d) / 2
        cos, sin = np.cos(turn), np.sin(turn)
        point = np.array((x * cos + y * sin, y * cos - x * sin))
        reached[close] = _squared_distance(point, np.array((major[close], minor[close]))) <= TOUCHING
    return reached


def _squared_distance(point: Floats, radii: Floats) -> Floats:
    """The squared distance from each point to a filled, upright ellipse about the origin.

    The nearest point is `point·r²/(r² + t)` for the t ≥ 0 that puts it on the rim. The reciprocal of its
    norm is concave and nearly straight in t, so Newton's method on that rises to the root in a few steps.
    """
    squares = np.maximum(radii * radii, 1e-60)
    weights = squares * point * point
    t = np.zeros(point.shape[1])
    for _ in range(_NEWTON_STEPS):
        shifted = squares + t
        terms = weights / (shifted * shifted)
        norm = terms.sum(axis=0)
        excess = np.maximum(np.sqrt(norm) - 1, 0)
        if excess.max() < 1e-13:
            break
        t += excess * norm / (terms / shifted).sum(axis=0)
    distance: Floats = ((point * t / (squares + t)) ** 2).sum(axis=0)
    return distance
