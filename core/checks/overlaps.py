"""Finding sprites whose rectangles cut into one another on a page."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from spritewright.core.model.atlas import Atlas
from spritewright.core.model.problem import Problem
from spritewright.core.text import listed

# The search stops here, since thousands of nested rectangles would be compared each with each.
_MOST_COMPARISONS = 50_000_000


def overlapping_regions(atlas: Atlas) -> Iterator[Problem]:
    """The warning about sprites that cut into one another.

    A rectangle wholly inside another is left alone, since authors reuse part of an image that way.
    """
    pages: defaultdict[int, dict[tuple[int, int, int, int], str]] = defaultdict(dict)
    for path, sprite in atlas.sprites.items():
        for at in sprite.regions:
            if at.w and at.h and atlas.pages[at.page].contains(at):
                pages[at.page].setdefault((at.x, at.y, at.x + at.w, at.y + at.h), path)
    if names := [name for boxes in pages.values() if len(boxes) > 1 for name in _crossing(boxes)]:
        message = (
            f"the rectangles of {listed(names)} overlap on their page, so each may show parts of another; "
            "if they were packed as polygons, pack them as rectangles"
        )
        yield Problem(message, code="overlap", sprite=names[0])


def _crossing(named: dict[tuple[int, int, int, int], str]) -> list[str]:
    boxes = np.array(sorted(named))
    left, top, right, bottom = boxes.T.copy()
    crosses = np.zeros(len(boxes), bool)
    comparisons = 0
    # Each box is compared with those that start at or after its left edge and before its right.
    for at, end in enumerate(np.asarray(np.searchsorted(left, right)).tolist()):
        later = slice(at + 1, end)
        meets = (top[later] < bottom[at]) & (bottom[later] > top[at])
        if meets.any():
            beyond = (boxes[later] - boxes[at]) * (-1, -1, 1, 1)
            meets &= (beyond > 0).any(axis=1) & (beyond < 0).any(axis=1)
            crosses[later] |= meets
            crosses[at] |= meets.any()
        if (comparisons := comparisons + end - at) > _MOST_COMPARISONS:
            break
    return [named[tuple(box)] for box in boxes[crosses].tolist()]
