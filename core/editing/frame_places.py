"""Telling which frame is which in two versions of an animation, where a picture may show several times."""

import zlib
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from operator import attrgetter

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
    places = _same_objects(before, after)
    taken = set(places.values())
    old, new = (list(map(traits_of, frames)) for frames in (before, after))
    unchanged = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old))

    def groups(was: Iterable[int], now: Iterable[int], likeness: _Likeness) -> list[list[list[int]]]:
        """The old and the new positions of the alike frames that are not paired yet."""
        alike: defaultdict[Hashable, list[list[int]]] = defaultdict(lambda: [[], []])
        for side, (frames, positions, paired) in enumerate(((old, was, places), (new, now, taken))):
            for at in positions:
                if at not in paired:
                    alike[likeness(frames, at)][side].append(at)
        return list(filter(all, alike.values()))

    def pair(was: list[int], now: list[int]) -> None:
        places.update(zip(was, now, strict=False))
        taken.update(now[: len(was)])

    def surroundings(frames: Sequence[Traits], at: int) -> Hashable:
        return at if at < unchanged else _neighbours(frames, at)

    def pair_alike(showings: list[list[int]], fields: tuple[str, ...], by_order: bool) -> None:
        for was, now in groups(showings[0], showings[1], partial(_some_traits, fields)):
            are_as_many = len(was) == len(now)
            is_clear = are_as_many or len({old[at] for at in was}) == len({new[at] for at in now}) == 1
            likenesses: list[_Likeness] = [surroundings]
            # One neighbour is too little to say that two frames changed places.
            if is_clear and not (are_as_many and was[1:]):
                likenesses += lambda it, at: _neighbours(it, at)[0], lambda it, at: _neighbours(it, at)[1]
            for likeness in (*likenesses, lambda it, at: None) if is_clear and by_order else likenesses:
                for group in groups(was, now, likeness):
                    pair(*group)

    for showings in groups(range(len(old)), range(len(new)), partial(_some_traits, ("sprite",))):
        if _are_edited_in_place(old, new, *showings):
            pair(*showings)
            continue
        if not _are_reordered(old, new, *showings):
            # A frame that kept both neighbours may have been retimed to what another one was.
            pair_alike(showings, _EQUAL, by_order=False)
            for was, now in groups(
                showings[0], showings[1], lambda it, at: (it[at].contents, _neighbours(it, at))
            ):
                if len(was) == len(now) == 1:
                    pair(was, now)
        for fields in _CLOSEST_FIRST:
            pair_alike(showings, fields, by_order=True)
    return places


def _some_traits(fields: tuple[str, ...], frames: Sequence[Traits], at: int) -> Hashable:
    values: Hashable = attrgetter(*fields)(frames[at])
    return values


def _are_edited_in_place(
    old: Sequence[Traits], new: Sequence[Traits], was: list[int], now: list[int]
) -> bool:
    """Whether these showings kept their neighbours but were edited. They are then paired in order."""
    return len(was) == len(now) == 1 or (
        [_neighbours(old, at) for at in was] == [_neighbours(new, at) for at in now]
        and not _are_reordered(old, new, was, now)
    )


def _are_reordered(old: Sequence[Traits], new: Sequence[Traits], was: list[int], now: list[int]) -> bool:
    """Whether the same showings are there, or at least the same contents in another order."""
    before, after = [old[at].contents for at in was], [new[at].contents for at in now]
    is_swapped = before != after and sorted(before) == sorted(after)
    return is_swapped or Counter(old[at] for at in was) == Counter(new[at] for at in now)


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
