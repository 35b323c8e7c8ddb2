"""Telling which frame is which in two versions of an animation, where a picture may show several times."""

import zlib
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import filterfalse
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.model.animation import BLANK, Animation, Frame


class Traits(Struct, frozen=True, gc=False, array_like=True):
    """What tells a frame from others with its picture, short enough for a project to store.

    `names` is a hash of the marker names that it has or hides, and `contents` of all that is on it.
    """

    sprite: str
    duration_ms: float | None = None
    names: str = ""
    contents: str = ""


_Frames = Sequence[Frame | Traits]
_Likeness = Callable[[Sequence[Traits], int], Hashable]
_EQUAL = "duration_ms", "contents"
_CLOSEST_FIRST = (
    _EQUAL,
    ("contents",),
    ("duration_ms", "names"),
    ("names",),
    ("duration_ms",),
    ("sprite",),
)
_PLAIN = Frame(BLANK)


def traits_of(frame: Frame | Traits) -> Traits:
    if isinstance(frame, Traits):
        return frame
    if (contents := replace(frame, sprite=BLANK, duration_ms=None)) == _PLAIN:
        return Traits(frame.sprite, frame.duration_ms)
    names = frame.own_names and (sorted(frame.own_names), sorted(frame.hide))
    return Traits(frame.sprite, frame.duration_ms, _short_hash(names) if names else "", _short_hash(contents))


def _short_hash(value: object) -> str:
    return f"{zlib.crc32(ascii(value).encode()) >> 8:06x}"


def places_of(before: _Frames, after: _Frames) -> dict[int, int]:
    """The position that each frame has now. A frame that was removed, or given another picture, has none.

    Frames with one picture are told apart by what is on them, then by their neighbours, then by their order.
    If a frame could be either of two different new ones, it gets no position.
    """
    pairing = _Pairing(before, after)
    for showings in pairing.groups(_Group(range(len(before)), range(len(after))), _by_traits(("sprite",))):
        pairing.pair_showings(showings)
    return pairing.places


class _Group(NamedTuple):
    """Some positions among the old frames, and some among the new."""

    was: Sequence[int]
    now: Sequence[int]


class _Pairing:
    """The frames of two versions, and the new position of each old frame that has been paired so far."""

    def __init__(self, before: _Frames, after: _Frames) -> None:
        self.places = _same_objects(before, after)
        self._taken = set(self.places.values())
        self._old, self._new = old, new = [list(map(traits_of, frames)) for frames in (before, after)]
        differing = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
        self._first_change = next(differing, len(old))

    def groups(self, among: _Group, likeness: _Likeness) -> list[_Group]:
        """The alike frames that are not paired yet, where there are both old and new ones."""
        alike: defaultdict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for at in filterfalse(self.places.__contains__, among.was):
            alike[likeness(self._old, at)][0].append(at)
        for at in filterfalse(self._taken.__contains__, among.now):
            alike[likeness(self._new, at)][1].append(at)
        return [_Group(was, now) for was, now in alike.values() if was and now]

    def pair_showings(self, showings: _Group) -> None:
        """Pairs the frames that show one picture."""
        if len(showings.was) == len(showings.now) == 1:
            self._pair_in_order(showings)
            return
        if not self._are_reordered(showings):
            if self._kept_their_neighbours(showings):
                self._pair_in_order(showings)
                return
            # A frame that kept both neighbours may have been retimed to what another one was.
            self._pair_alike(showings, _EQUAL, by_order=False)
            for group in self.groups(showings, lambda it, at: (it[at].contents, _neighbours(it, at))):
                if len(group.was) == len(group.now) == 1:
                    self._pair_in_order(group)
        for fields in _CLOSEST_FIRST:
            self._pair_alike(showings, fields, by_order=True)

    def _pair_alike(self, showings: _Group, fields: tuple[str, ...], by_order: bool) -> None:
        for alike in self.groups(showings, _by_traits(fields)):
            was, now = alike
            are_as_many = len(was) == len(now)
            are_copies = len({self._old[at] for at in was}) == len({self._new[at] for at in now}) == 1
            likenesses: list[_Likeness] = [self._surroundings]
            # One neighbour is too little to say that two frames changed places.
            if are_copies and (not are_as_many or len(was) == 1):
                likenesses += lambda it, at: _neighbours(it, at)[0], lambda it, at: _neighbours(it, at)[1]
            if by_order and (are_as_many or are_copies):
                likenesses.append(lambda it, at: None)
            for likeness in likenesses:
                for group in self.groups(alike, likeness):
                    self._pair_in_order(group)

    def _pair_in_order(self, group: _Group) -> None:
        self.places.update(zip(*group, strict=False))
        self._taken.update(group.now[: len(group.was)])

    def _surroundings(self, frames: Sequence[Traits], at: int) -> Hashable:
        return at if at < self._first_change else _neighbours(frames, at)

    def _kept_their_neighbours(self, group: _Group) -> bool:
        before = [_neighbours(self._old, at) for at in group.was]
        return before == [_neighbours(self._new, at) for at in group.now]

    def _are_reordered(self, group: _Group) -> bool:
        """Whether the same showings are there, or at least the same contents in another order."""
        old, new = [self._old[at] for at in group.was], [self._new[at] for at in group.now]
        before, after = [it.contents for it in old], [it.contents for it in new]
        return Counter(old) == Counter(new) or (before != after and sorted(before) == sorted(after))


def _by_traits(fields: tuple[str, ...]) -> _Likeness:
    get = attrgetter(*fields)
    return lambda frames, at: get(frames[at])


def _same_objects(before: _Frames, after: _Frames) -> dict[int, int]:
    """An edit leaves the frames that it does not change as the very objects that they were."""
    uses, later_uses = Counter(map(id, before)), Counter(map(id, after))
    now = {id(frame): at for at, frame in enumerate(after)}
    return {at: now[id(it)] for at, it in enumerate(before) if uses[id(it)] == later_uses[id(it)] == 1}


def _neighbours(frames: Sequence[Traits], at: int) -> tuple[str | None, str | None]:
    return frames[at - 1].sprite if at else None, frames[at + 1].sprite if at + 1 < len(frames) else None


def with_frames(animation: Animation, frames: tuple[Frame, ...]) -> Animation:
    """The loop's start stays on its frame or, if that is removed, goes to the next."""
    start = animation.loop_from
    if start:
        places = places_of(animation.frames, frames)
        is_replaced = start not in places and len(frames) == len(animation.frames)
        later = (places[at] for at in sorted(places) if at >= start and not is_replaced)
        start = min(next(later, start), max(len(frames) - 1, 0))
    return replace(animation, frames=frames, loop_from=start)


def without_frames(animation: Animation, is_gone: Callable[[int, Frame], bool]) -> Animation:
    """As `with_frames`, where it is known which frames are gone, even among equal ones."""
    kept = [at for at, frame in enumerate(animation.frames) if not is_gone(at, frame)]
    if len(kept) == len(animation.frames):
        return animation
    loop_from = min(bisect_left(kept, animation.loop_from), max(len(kept) - 1, 0))
    return replace(animation, frames=tuple(animation.frames[at] for at in kept), loop_from=loop_from)
