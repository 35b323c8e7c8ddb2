"""Finding the nine-slice of a panel or a button: the part of it that can grow without spoiling the art."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.sprites import opaque_bounds, sprite_pixels
from spritewright.core.model.annotations import Annotations, FillMode, NineSlice
from spritewright.core.model.atlas import Atlas
from spritewright.core.progress import Progress, no_progress, reporting
from spritewright.core.storage.image_codec import Pixels

Lines = NDArray[np.int16]
"""The rows or the columns of an image, each as one flat array of its channels."""

Span = tuple[int, int]

_UNSEEN = 6
"""The largest step in a channel that passes for none, as in a gradient or a lossy file."""
_WIDEST_SEAM = 2
"""How many blended lines may lie between the halves of a glossy button."""
_LONGEST_PERIOD = 64
_MOST_SAMPLES = 512
"""A longer line is sampled evenly."""


def detect_slices(
    annotations: Annotations, atlas: Atlas, paths: Sequence[str], progress: Progress = no_progress
) -> Annotations:
    """Gives each sprite the nine-slice that suits its art. Content padding stays as it is."""
    changes = {}
    for path in reporting(paths, "Detecting nine-slices", progress):
        notes = annotations.notes(path)
        insets = replace(detect_slice(atlas, path), padding=notes.slice and notes.slice.padding)
        changes[path] = replace(notes, slice=insets)
    return annotations.with_notes(changes)


def detect_slice(atlas: Atlas, path: str) -> NineSlice:
    """The nine-slice that suits a sprite. Without an image to look at, it is cut in thirds."""
    sprite = atlas.sprites[path]
    try:
        return slice_of(sprite_pixels(atlas, sprite))
    except SpritewrightError:
        return _thirds(sprite.width, sprite.height)


def slice_of(pixels: Pixels) -> NineSlice:
    """The nine-slice that suits an upright, untrimmed sprite. A clear margin stays with the border."""
    height, width = pixels.shape[:2]
    if (bounds := opaque_bounds(pixels)) is None:
        return _thirds(width, height)
    left, top, right, bottom = bounds
    art = pixels[top:bottom, left:right]
    (x0, x1), h_mode = _middle(_rows(art.swapaxes(0, 1)))
    (y0, y1), v_mode = _middle(_rows(art))
    return NineSlice(left + x0, top + y0, width - left - x1, height - top - y1, h_mode, v_mode)


def _thirds(width: int, height: int) -> NineSlice:
    return NineSlice(width // 3, height // 3, width // 3, height // 3)


def _rows(pixels: Pixels) -> Lines:
    """The image's rows, for comparing.

    Colours are weighted by their alpha, so that those of clear pixels do not count.
    """
    seen = pixels[:, :: 1 + pixels.shape[1] // _MOST_SAMPLES].astype(np.uint16)
    seen[:, :, :3] = seen[:, :, :3] * seen[:, :, 3:] // 255
    return seen.astype(np.int16).reshape(len(seen), -1)


def _middle(lines: Lines) -> tuple[Span, FillMode]:
    """The lines that fill the middle: a plain stretch, else a repeating pattern, else the calmest part."""
    count = len(lines)
    plain = _plain(lines)
    if 2 * _length(plain) < count and (pattern := _pattern(lines)) and _length(pattern) > 2 * _length(plain):
        return pattern, "repeat"
    if _length(plain) > max(count // 8, 1):
        return plain, "stretch"
    return _calm(lines), "stretch"


def _plain(lines: Lines) -> Span:
    """The longest run of like lines. The two halves of a glossy button are taken together."""
    runs = _like_runs(lines, 1)
    start, end = longest = max(
        runs, key=lambda run: (_length(run), -abs(sum(run) - len(lines))), default=(0, 0)
    )
    for other in runs:
        is_beside = max(other[0] - longest[1], longest[0] - other[1]) <= _WIDEST_SEAM
        if is_beside and _length(other) > 2 and 3 * _length(other) >= 2 * _length(longest):
            start, end = min(start, other[0]), max(end, other[1])
    return start, end


def _pattern(lines: Lines) -> Span | None:
    """The longest run that is a whole number of repeats, and at least two, of its first lines."""
    best: tuple[Span, int] | None = None
    for period in range(2, min(len(lines) // 2, _LONGEST_PERIOD) + 1):
        run = max(_like_runs(lines, period), key=_length, default=(0, 0))
        if _length(run) >= 2 * period and (best is None or _length(run) > _length(best[0])):
            best = run, period
    if best is None:
        return None
    (start, end), spare = best[0], _length(best[0]) % best[1]
    return start + spare // 2, end - (spare - spare // 2)


def _calm(lines: Lines) -> Span:
    """The lines that change little more from one to the next than those at the centre do.

    That is all the inside of a textured panel, and only the very middle of a round button.
    """
    count = len(lines)
    steps = np.abs(np.diff(lines, axis=0)).mean(axis=1)
    if count < 4:
        return count // 3, count - count // 3
    is_rough = steps > 2 * steps[count // 2 - 1 : count // 2 + 1].mean()
    before, after = is_rough[: count // 2].nonzero()[0], is_rough[count // 2 :].nonzero()[0] + count // 2
    return (
        int(before[-1]) + 1 if len(before) else count // 3,
        int(after[0]) + 1 if len(after) else count - count // 3,
    )


def _like_runs(lines: Lines, period: int) -> list[Span]:
    """The runs in which every line is like the one that is `period` further on."""
    is_like = np.abs(lines[period:] - lines[:-period]).max(axis=1, initial=0) <= _UNSEEN
    edges = np.diff(is_like, prepend=False, append=False).nonzero()[0].tolist()
    return [(start, end + period) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _length(span: Span) -> int:
    return span[1] - span[0]
