"""Landmarks: places whose pattern of colour edges occurs once in a sprite, and so shows how far it moved.

A landmark is written `x,y:hash`. Projects store them, so the hashing must never change.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from spritewright.core.assist.art_changes.looks import Colours
from spritewright.core.model.records import Bounds, Record

Patterns = NDArray[np.uint32]

_MOST_LANDMARKS = 6
_LANDMARK = re.compile("([0-9]{1,5}),([0-9]{1,5}):([0-9a-f]{1,8})")
_PATCH = 6
MARGIN = _PATCH // 2
_LARGEST_AREA = 128 * 128
_WINDOW = 48


def searched_part(colours: Colours) -> tuple[Colours, Bounds]:
    """The part of the art in which landmarks are chosen, and where it lies in the art.

    Large art has plenty of them in one window, which is put where the middle row has the most detail.
    """
    height, width = colours.shape
    if colours.size <= _LARGEST_AREA:
        return colours, (0, 0, width, height)
    row = colours[height // 2]
    changes = np.convolve(np.diff(row, prepend=row[0]) != 0, np.hanning(_WINDOW))
    left = min(max(int(changes.argmax()) - _WINDOW, 0), max(width - _WINDOW, 0))
    top = max((height - _WINDOW) // 2, 0)
    part = colours[top : top + _WINDOW, left : left + _WINDOW]
    return part, (left, top, left + part.shape[1], top + len(part))


def landmarks_in(patterns: Patterns, part: Bounds, art: Bounds) -> str:
    """The lowest hashes that occur once. `patterns` are those of the `searched_part` of the art at `art`."""
    # Where the part was cut out of the art, the patterns along that edge are not the art's.
    left, top = (MARGIN if start else 0 for start in part[:2])
    right = None if part[2] == art[2] - art[0] else -MARGIN
    bottom = None if part[3] == art[3] - art[1] else -MARGIN
    inner = patterns[top:bottom, left:right]
    hashes, width = inner.ravel(), inner.shape[1]
    order = hashes.argsort()
    ordered = hashes[order]
    is_edge = np.ones(len(ordered) + 1, bool)
    is_edge[1:-1] = ordered[1:] != ordered[:-1]
    places = order[is_edge[1:] & is_edge[:-1]][:_MOST_LANDMARKS].tolist()
    x, y = art[0] + part[0] + left, art[1] + part[1] + top
    return " ".join(f"{x + place % width},{y + place // width}:{hashes.item(place):x}" for place in places)


def landmark_votes(landmarks: str, patterns: Patterns, bounds: Bounds) -> Counter[tuple[int, int]]:
    """How many of the landmarks are found again at each shift, in art that lies at `bounds`."""
    votes: Counter[tuple[int, int]] = Counter()
    for x, y, pattern in _parsed(landmarks):
        rows, columns = (found[:_MOST_LANDMARKS].tolist() for found in np.nonzero(patterns == pattern))
        votes.update(
            (bounds[0] + column - x, bounds[1] + row - y) for row, column in zip(rows, columns, strict=True)
        )
    return votes


def landmark_shift(old: Record, new: Record, colours: Colours | None) -> tuple[int, int] | None:
    """How far the old landmarks have moved, if at least half agree. `colours` are the new picture's.

    Without those, only the landmarks that both records have are compared.
    """
    landmarks = _parsed(old.landmarks)
    if colours is not None and new.outline.bounds:
        votes = landmark_votes(old.landmarks, patterns_of([colours])[0], new.outline.bounds)
    else:
        found = {pattern: (x, y) for x, y, pattern in _parsed(new.landmarks)}
        votes = Counter((found[it][0] - x, found[it][1] - y) for x, y, it in landmarks if it in found)
    agreed = [shift for shift, count in votes.items() if count > 1 and 2 * count >= len(landmarks)]
    return min(agreed, key=lambda shift: (-votes[shift], abs(shift[0]) + abs(shift[1])), default=None)


def _parsed(landmarks: str) -> list[tuple[int, int, int]]:
    found = _LANDMARK.findall(landmarks)[:_MOST_LANDMARKS]
    return [(int(x), int(y), int(pattern, 16)) for x, y, pattern in found]


def patterns_of(arts: Sequence[Colours]) -> list[Patterns]:
    """For each pixel of each art, a hash of where colours change around it. A palette swap keeps it."""
    *tops, height = accumulate((len(art) + MARGIN for art in arts), initial=0)
    colours = np.zeros((height + MARGIN, max(art.shape[1] for art in arts) + _PATCH), np.uint32)
    for top, art in zip(tops, arts, strict=True):
        colours[top + MARGIN : top + MARGIN + len(art), MARGIN : MARGIN + art.shape[1]] = art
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
