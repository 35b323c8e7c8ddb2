"""Finding what each edited item used to be, so that a save can keep the rest of what the file says of it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def pair_up(
    firsts: Sequence[T], seconds: Sequence[T], likenesses: Iterable[Callable[[T], Hashable]]
) -> dict[int, int]:
    """Indexes of `seconds` by those of `firsts`. Each likeness pairs, in order, what is left over."""
    pairs: dict[int, int] = {}
    for likeness in likenesses:
        taken = set(pairs.values())
        free = defaultdict(list)
        for index in reversed(range(len(seconds))):
            if index not in taken:
                free[likeness(seconds[index])].append(index)
        for index, item in enumerate(firsts):
            if index not in pairs and (candidates := free.get(likeness(item))):
                pairs[index] = candidates.pop()
    return pairs
