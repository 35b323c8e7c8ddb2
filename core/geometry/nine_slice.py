"""Where the nine parts of a sliced sprite go when it is drawn at another size."""

from collections.abc import Iterator

from msgspec import Struct

from spritewright.core.model.annotations import NineSlice, Sides
from spritewright.core.model.markers import Box

Cuts = tuple[float, float, float, float]
_Span = tuple[float, float, float, float]
"""Start and end in the source, then in the destination."""


class Cell(Struct, frozen=True, gc=False):
    """One of the nine parts. `source`, in untrimmed sprite pixels, is stretched over `destination`."""

    source: Box
    destination: Box


def cuts(start: float, length: float, before: float, after: float, corner_scale: float = 1) -> Cuts:
    """The edges of the three parts on one axis, unrounded. Insets that do not fit shrink in proportion."""
    if corner_scale > 0:
        before, after = before * corner_scale, after * corner_scale
    if before + after > length:
        meeting = start + length * before / (before + after)
        return start, meeting, meeting, start + length
    return start, start + before, start + length - after, start + length


def content_box(padding: Sides, width: float, height: float) -> Box | None:
    """Where the content of a panel of this size goes. None if the padding is larger than the panel."""
    left, top, right, bottom = padding
    fits = left + right <= width and top + bottom <= height
    return (left, top, width - right, height - bottom) if fits else None


def cells(
    size: tuple[int, int],
    insets: NineSlice | None,
    destination: Box,
    corner_scale: float = 1,
    content: Box | None = None,
) -> list[Cell]:
    """The cells that are not empty, row by row, with every fill mode taken as stretch.

    `destination` stands for the whole untrimmed sprite of `size`. Cells are clipped to the trimmed `content`.
    """
    width, height = size
    left, top, right, bottom = destination
    if min(width, height, right - left, bottom - top) <= 0:
        return []
    insets = (insets or NineSlice(0, 0, 0, 0)).fitted(width, height)
    clip = content or (0, 0, width, height)
    across = cuts(left, right - left, insets.left, insets.right, corner_scale)
    down = cuts(top, bottom - top, insets.top, insets.bottom, corner_scale)
    columns = list(_spans(cuts(0, width, insets.left, insets.right), across, clip[0], clip[2]))
    rows = _spans(cuts(0, height, insets.top, insets.bottom), down, clip[1], clip[3])
    return [Cell((x[0], y[0], x[1], y[1]), (x[2], y[2], x[3], y[3])) for y in rows for x in columns]


def _spans(source: Cuts, destination: Cuts, low: float, high: float) -> Iterator[_Span]:
    for part in range(3):
        start, end = max(source[part], low), min(source[part + 1], high)
        if start < end and destination[part] < destination[part + 1]:
            ratio = (destination[part + 1] - destination[part]) / (source[part + 1] - source[part])
            to_start = destination[part] + (start - source[part]) * ratio
            to_end = destination[part + 1] - (source[part + 1] - end) * ratio
            yield start, end, to_start, to_end
