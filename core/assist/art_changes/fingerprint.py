"""A line of text that says where a sprite's art lay, without keeping the art.

    64x64 4,18,50,60 9f3a61c2d07b 12,20:a3f1 30,41:1b07c …

That is the size, the opaque bounds (`-` for none), a hash of the pixels, and a few landmarks: places whose
pattern of edges occurs once in the sprite. Projects store these lines, so the hashing must never change.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from spritewright.core.imaging.sprites import opaque_bounds
from spritewright.core.storage.image_codec import Pixels

Bounds = tuple[int, int, int, int]
"""Left, top, right, bottom."""

_Numbers = NDArray[np.uint32]

_LANDMARKS = 6
_PATCH = 6
_MARGIN = _PATCH // 2
_BATCH_PIXELS = 2**15
_N = "([0-9]{1,5})"
_HEAD = re.compile(f"{_N}x{_N} (?:{_N},{_N},{_N},{_N}|-) ([0-9a-f]+)")
_LANDMARK = re.compile(f" {_N},{_N}:([0-9a-f]{{1,8}})")


class Outline(Struct, frozen=True):
    """The size, visible bounds and hash of a sprite. Colour under clear pixels does not affect it."""

    size: tuple[int, int]
    bounds: Bounds | None
    digest: str


Landmark = tuple[int, int, int]
"""x, y, and the hash of the pattern there."""


def outline_of(pixels: Pixels) -> Outline:
    return _look(pixels)[0]


def fingerprint(pixels: Pixels) -> str:
    """A short text by which to recognise an upright, untrimmed sprite after its art changes."""
    return next(fingerprint_each([("", pixels)]))[1]


def fingerprint_each(sprites: Iterable[tuple[str, Pixels]]) -> Iterator[tuple[str, str]]:
    """Small sprites are hashed many at a time, since calling numpy costs more than their pixels do."""
    batch: list[tuple[str, Outline, _Numbers]] = []
    height = width = 0
    for path, pixels in sprites:
        outline, colours = _look(pixels)
        height, width = height + len(colours) + _MARGIN, max(width, colours.shape[1] + _MARGIN)
        if batch and height * width > _BATCH_PIXELS:
            yield from _lines(batch)
            batch, height, width = [], len(colours) + _MARGIN, colours.shape[1] + _MARGIN
        batch.append((path, outline, colours))
    if batch:
        yield from _lines(batch)


def parse_fingerprint(text: str) -> tuple[Outline, list[Landmark]] | None:
    """None for text that is no fingerprint."""
    if not (head := _HEAD.match(text)):
        return None
    bounds = (int(head[3]), int(head[4]), int(head[5]), int(head[6])) if head[3] else None
    landmarks = [(int(x), int(y), int(pattern, 16)) for x, y, pattern in _LANDMARK.findall(text)]
    return Outline((int(head[1]), int(head[2])), bounds, head[7]), landmarks[:_LANDMARKS]


def landmark_shift(landmarks: list[Landmark], pixels: Pixels, bounds: Bounds) -> tuple[int, int] | None:
    """How far most of the landmarks that `pixels` still has have moved, if at least two agree."""
    [patterns] = _patterns([_visible(pixels, bounds)])
    votes: Counter[tuple[int, int]] = Counter()
    for x, y, pattern in landmarks:
        found = np.argwhere(patterns == pattern)[:_LANDMARKS].tolist()
        votes.update((bounds[0] + column - x, bounds[1] + row - y) for row, column in found)
    agreed = [shift for shift, count in votes.items() if count > 1]
    return min(agreed, key=lambda shift: (-votes[shift], abs(shift[0]) + abs(shift[1])), default=None)


def _look(pixels: Pixels) -> tuple[Outline, _Numbers]:
    bounds = opaque_bounds(pixels)
    colours = _visible(pixels, bounds)
    digest = hashlib.blake2b(colours.tobytes(), digest_size=6).hexdigest()
    return Outline((pixels.shape[1], pixels.shape[0]), bounds, digest), colours


def _visible(pixels: Pixels, bounds: Bounds | None) -> _Numbers:
    """One number for each pixel within the bounds, and 0 for each clear one."""
    left, top, right, bottom = bounds or (0, 0, 0, 0)
    colours = pixels[top:bottom, left:right].copy().view("<u4")[:, :, 0]
    colours[colours < 1 << 24] = 0
    return colours


def _lines(batch: Sequence[tuple[str, Outline, _Numbers]]) -> Iterator[tuple[str, str]]:
    all_patterns = _patterns([colours for _, _, colours in batch])
    for (path, outline, _), patterns in zip(batch, all_patterns, strict=True):
        words = ["{}x{}".format(*outline.size), ",".join(map(str, outline.bounds or "-")), outline.digest]
        if outline.bounds:
            left, top = outline.bounds[:2]
            words += [f"{left + x},{top + y}:{pattern:x}" for x, y, pattern in _landmarks(patterns)]
        yield path, " ".join(words)


def _landmarks(patterns: _Numbers) -> list[Landmark]:
    """The landmarks of the art: the lowest of the pattern hashes that occur only once."""
    hashes, width = patterns.ravel(), patterns.shape[1]
    order = hashes.argsort()
    ordered = hashes[order]
    is_edge = np.ones(len(ordered) + 1, bool)
    is_edge[1:-1] = ordered[1:] != ordered[:-1]
    places = order[is_edge[1:] & is_edge[:-1]][:_LANDMARKS].tolist()
    return [(place % width, place // width, hashes.item(place)) for place in places]


def _patterns(arts: Sequence[_Numbers]) -> list[_Numbers]:
    """For each pixel of each art, a hash of where colours change around it. A palette swap keeps it."""
    *tops, height = accumulate((len(art) + _MARGIN for art in arts), initial=0)
    colours = np.zeros((height + _MARGIN, max(art.shape[1] for art in arts) + _PATCH), np.uint32)
    for top, art in zip(tops, arts, strict=True):
        colours[top + _MARGIN : top + _MARGIN + len(art), _MARGIN : _MARGIN + art.shape[1]] = art
    here = colours[:-1, :-1]
    edges = (here != colours[:-1, 1:]) + (here != colours[1:, :-1]) * np.uint32(2) + (here > 0) * np.uint32(4)
    for multiplier in (0x9E3779B1, 0x85EBCA6B):
        length = len(edges) - _PATCH + 1
        mixed = np.ones_like(edges[:length])
        for offset in range(_PATCH):
            mixed += edges[offset : offset + length]
            mixed *= np.uint32(multiplier)
            mixed ^= mixed >> 15
        edges = mixed.T
    return [edges[top : top + len(art), : art.shape[1]] for top, art in zip(tops, arts, strict=True)]
