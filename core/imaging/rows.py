"""Sorting rectangles into the rows in which an artist laid them out."""

from collections.abc import Iterable
from itertools import accumulate

Rect = tuple[int, int, int, int]
"""x, y, w, h."""

# A rectangle that is this many times taller or shorter than its neighbours does not decide where rows lie.
_UNUSUAL_HEIGHT = 1.6
# A rectangle stands beside a row if it covers this share of the row's height.
_BESIDE = 0.6


def bands_of(rects: Iterable[Rect]) -> list[list[Rect]]:
    """Horizontal bands, each from left to right. A band ends at the last quarter of its lowest rectangle."""
    bands: list[list[Rect]] = []
    end = 0.0
    for rect in sorted(rects, key=lambda rect: rect[1]):
        _, y, _, h = rect
        if not bands or y >= end:
            bands.append([])
        bands[-1].append(rect)
        end = max(end, y + h * 0.75)
    return [sorted(band) for band in bands]


def rows_of(rects: Iterable[Rect]) -> list[list[Rect]]:
    """Like `bands_of`, but a rectangle that stands beside several rows comes after them."""
    return [row for band in bands_of(rects) for row in _split(band)]


def columns_of(rects: Iterable[Rect]) -> list[list[Rect]]:
    """The columns from left to right, each from top to bottom."""
    return [[(x, y, w, h) for y, x, h, w in row] for row in rows_of((y, x, h, w) for x, y, w, h in rects)]


def _split(band: list[Rect]) -> list[list[Rect]]:
    usual = _usual_height(band)
    ordinary = {rect for rect in band if usual / _UNUSUAL_HEIGHT <= rect[3] <= usual * _UNUSUAL_HEIGHT}
    rows = bands_of(ordinary)
    if len(rows) == 1:
        return [band]
    spans = [(min(y for _, y, _, _ in row), max(y + h for _, y, _, h in row)) for row in rows]
    tall = []
    for rect in band:
        if rect in ordinary:
            continue
        _, y, _, h = rect
        shares = [(min(y + h, bottom) - max(y, top)) / (bottom - top) for top, bottom in spans]
        if sum(share >= _BESIDE for share in shares) > 1:
            tall.append(rect)
        else:
            rows[shares.index(max(shares))].append(rect)
    return [sorted(row) for row in rows] + bands_of(tall)


def _usual_height(rects: list[Rect]) -> int:
    """The median height, weighted by width so that a shower of sparks does not outvote the figures."""
    by_height = sorted(rects, key=lambda rect: rect[3])
    widths = list(accumulate(rect[2] for rect in by_height))
    return next(rect[3] for rect, width in zip(by_height, widths, strict=True) if 2 * width >= widths[-1])
