"""The stretches of a series that lie between pictures which have been paired."""

from collections.abc import Callable, Collection, Iterator
from itertools import groupby, takewhile

from msgspec import Struct

from spritewright.core.assist.art_changes.pairing import Pairing

_MOST_PAIRS = 400


class Gap(Struct, frozen=True):
    """A run of old pictures without a pair, and the free new ones at its place in the series.

    It `is_closed` if the new ones fill all the room between the same two neighbours.
    """

    olds: list[str]
    news: list[str]
    is_closed: bool

    @property
    def is_in_step(self) -> bool:
        return self.is_closed and len(self.olds) == len(self.news)

    def pairs(self) -> list[tuple[str, str]]:
        """The pairs worth measuring: all in a small gap, and in a large one those in step from either end."""
        if len(self.olds) * len(self.news) <= _MOST_PAIRS:
            return [(old, new) for old in self.olds for new in self.news]
        ends = zip(self.olds, self.news, strict=False), zip(self.olds[::-1], self.news[::-1], strict=False)
        return list(dict.fromkeys(pair for end in ends for pair in end))


def gaps_of(pairing: Pairing, olds: Collection[str], target_of: Callable[[str], str | None]) -> Iterator[Gap]:
    """The gaps that these old pictures form. `target_of` says which new series an old one has become."""
    seeking = set(olds)
    for series in dict.fromkeys(pairing.old.series[path] for path in olds):
        if (target := target_of(series)) is None:
            continue
        # A picture that has left for another series is no neighbour any more.
        members = [
            path
            for path in pairing.old.members[series]
            if path in seeking or pairing.new.series.get(pairing.pairs.get(path, "")) == target
        ]
        runs = [list(run) for _, run in groupby(members, key=seeking.__contains__)]
        for at, run in enumerate(runs):
            if run[0] in seeking:
                before = pairing.pairs[runs[at - 1][-1]] if at else None
                after = pairing.pairs[runs[at + 1][0]] if at + 1 < len(runs) else None
                yield _gap(pairing, run, target, before, after)


def _gap(pairing: Pairing, olds: list[str], target: str, before: str | None, after: str | None) -> Gap:
    members, position = pairing.new.members[target], pairing.new.position
    start, end = position[before] + 1 if before else 0, position[after] if after else len(members)
    forward = list(takewhile(pairing.is_free, (members[at] for at in range(start, len(members)))))
    if start + len(forward) == end:
        return Gap(olds, forward, is_closed=True)
    backward = list(takewhile(pairing.is_free, (members[at] for at in reversed(range(end)))))
    return Gap(olds, list(dict.fromkeys(forward + backward[::-1])), is_closed=False)
