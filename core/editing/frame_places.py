"""Telling which frame is which in two versions of an animation, where a picture may show several times."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from msgspec.structs import replace

from spritewright.core.model.animation import Animation, Frame

_Likeness = Callable[[Sequence[Frame], int], Hashable]


def places_of(before: Sequence[Frame], after: Sequence[Frame]) -> dict[int, int]:
    """The position that each frame has now. A frame that was removed, or given another picture, has none.

    Frames with one picture are told apart by what is on them, then by their neighbours, then by their order.
    """
    places = _same_objects(before, after)
    taken = set(places.values())
    showings: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, (frames, known) in enumerate(((before, places), (after, taken))):
        for at, frame in enumerate(frames):
            if at not in known:
                showings[frame.sprite][side].append(at)
    unchanged = next(
        (at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), len(before)
    )
    likenesses: tuple[_Likeness, ...] = (
        lambda frames, at: (frames[at], min(at, unchanged), at < unchanged or _neighbours(frames, at)),
        lambda frames, at: (frames[at], _neighbours(frames, at)[0]),
        lambda frames, at: (frames[at], _neighbours(frames, at)[1]),
        lambda frames, at: frames[at],
        _neighbours,
        lambda frames, at: None,
    )
    for old, new in showings.values():
        if len(old) == len(new) and (
            len(old) == 1 or Counter(before[at] for at in old) != Counter(after[at] for at in new)
        ):
            # Some were edited, and one may now be like what another was.
            places.update(zip(old, new, strict=True))
            continue
        for likeness in likenesses:
            alike = defaultdict(list)
            for at in reversed(new):
                alike[likeness(after, at)].append(at)
            places |= {at: free.pop() for at in old if (free := alike[likeness(before, at)])}
            old, new = (
                [at for at in old if at not in places],
                sorted(at for it in alike.values() for at in it),
            )
    return places


def _same_objects(before: Sequence[Frame], after: Sequence[Frame]) -> dict[int, int]:
    """An edit leaves the frames that it does not change as the very objects that they were."""
    uses, later_uses = Counter(map(id, before)), Counter(map(id, after))
    now = {id(frame): at for at, frame in enumerate(after)}
    return {at: now[id(it)] for at, it in enumerate(before) if uses[id(it)] == later_uses[id(it)] == 1}


def _neighbours(frames: Sequence[Frame], at: int) -> tuple[str | None, str | None]:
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
