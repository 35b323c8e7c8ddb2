"""The boxes that wait for a place, indexed so that the best one for a gap is found without a search."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from copy import copy

Box = tuple[int, int, bool]
"""Width, height, and whether it may be turned."""

Choice = tuple[int, int, int, bool]
"""A box's index, its width and height as placed, and whether that is turned."""

# Each way up of a box is an integer, since those sort quickly: a side, then a tag. The tag ranks earlier
# boxes higher, and its last bit is set for upright.
_TAG_BITS = 32
_TAG_MASK = (1 << _TAG_BITS) - 1
_NONE = -1


class Stock:
    """The boxes that are still to be placed.

    Taking a box costs a few bisections and one pass over the distinct widths.
    """

    def __init__(self, boxes: Sequence[Box], indexes: Iterable[int], turning: bool = True) -> None:
        self._by_width: dict[int, list[int]] = {}
        self._by_height: dict[int, list[int]] = {}
        self._two_way: set[int] = set()
        for index in indexes:
            width, height, may_turn = boxes[index]
            self._add(width, height, _TAG_MASK - 2 * index)
            if turning and may_turn and width != height:
                self._add(height, width, _TAG_MASK - 2 * index - 1)
                self._two_way.add(index)
        for shelf in (*self._by_width.values(), *self._by_height.values()):
            shelf.sort()
        self._widths = sorted(self._by_width)
        self._rank_of = {width: rank for rank, width in enumerate(self._widths)}
        # For each width, the height of its tallest box that may still fit this page, and then the width.
        self._tallest: list[int] = []

    def copy(self) -> "Stock":
        twin = copy(self)
        twin._by_width = {width: shelf.copy() for width, shelf in self._by_width.items()}
        twin._by_height = {height: shelf.copy() for height, shelf in self._by_height.items()}
        return twin

    def start_page(self) -> None:
        shelves = ((width, self._by_width[width]) for width in self._widths)
        self._tallest = [shelf[-1] & ~_TAG_MASK | width if shelf else _NONE for width, shelf in shelves]

    def take(self, gap: int, room: int, steps: tuple[int, int], patience: float) -> Choice | None:
        """Removes the tallest box that fits `gap` by `room`, or a shorter one that leaves a neater skyline.

        Spanning the gap is worth `patience` times the tallest's height. Coming level with a neighbour,
        by being as high as one of `steps`, is worth a little less. On one page, `room` may never grow.
        """
        tallest = self._tallest
        reach = bisect_right(self._widths, gap)
        while (best := max(tallest[:reach]) if reach else _NONE) >> _TAG_BITS > room:
            self._refresh(best & _TAG_MASK, room)
        if best == _NONE:
            return None
        width, height = best & _TAG_MASK, best >> _TAG_BITS
        score, bonus = float(height), height * patience
        if (spanning := tallest[reach - 1]) & _TAG_MASK == gap and (spanning >> _TAG_BITS) + bonus >= score:
            width, height = gap, spanning >> _TAG_BITS
            score = height + bonus
        for step in steps:
            shelf = self._by_height.get(step)
            if shelf and (fitting := bisect_left(shelf, gap + 1 << _TAG_BITS)):
                widest = shelf[fitting - 1] >> _TAG_BITS
                if (worth := step + bonus * (1.7 if widest == gap else 0.7)) > score:
                    width, height, score = widest, step, worth

        shelf = self._by_width[width]
        tag = shelf[bisect_left(shelf, height + 1 << _TAG_BITS) - 1] & _TAG_MASK
        index = _TAG_MASK - tag >> 1
        self._remove(width, height, tag, room)
        if index in self._two_way:
            self._remove(height, width, tag ^ 1, room)
        return index, width, height, not tag & 1

    def _add(self, width: int, height: int, tag: int) -> None:
        self._by_width.setdefault(width, []).append(height << _TAG_BITS | tag)
        self._by_height.setdefault(height, []).append(width << _TAG_BITS | tag)

    def _remove(self, width: int, height: int, tag: int, room: int) -> None:
        same_width, same_height = self._by_width[width], self._by_height[height]
        del same_width[bisect_left(same_width, height << _TAG_BITS | tag)]
        del same_height[bisect_left(same_height, width << _TAG_BITS | tag)]
        self._refresh(width, room)

    def _refresh(self, width: int, room: int) -> None:
        shelf = self._by_width[width]
        fitting = bisect_left(shelf, room + 1 << _TAG_BITS)
        self._tallest[self._rank_of[width]] = shelf[fitting - 1] & ~_TAG_MASK | width if fitting else _NONE
