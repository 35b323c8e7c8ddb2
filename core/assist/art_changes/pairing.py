"""The working state of a match: the old pictures, the new ones, and the pairs found so far."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sized
from itertools import groupby, takewhile

from msgspec import Struct

from spritewright.core.assist.art_changes.series import SeriesIndex
from spritewright.core.model.animation import Flip
from spritewright.core.model.records import Content, Outline, Record

_MOST_PAIRS = 400


def is_drawn(content: Content | None) -> bool:
    """Whether a picture has any visible pixel."""
    return bool(content and content[0])


def is_most(count: int, among: Sized) -> bool:
    return 2 * count > len(among)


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


class Pairing:
    """Old and new pictures by path. A new one without an outline cannot be read.

    The `lost` ones among the old were missing already. `sources` has the source of each old and new series.
    """

    def __init__(
        self,
        records: Mapping[str, Record],
        lost: Collection[str],
        old: SeriesIndex,
        new: SeriesIndex,
        outlines: Mapping[str, Outline],
        sources: tuple[Mapping[str, str], Mapping[str, str]],
    ) -> None:
        self.records, self.lost, self.old, self.new = records, lost, old, new
        self.old_sources, self.new_sources = sources
        self.old_outlines = {path: record.outline for path, record in records.items()}
        self.new_outlines = outlines
        self.old_content = {path: outline.content for path, outline in self.old_outlines.items()}
        self.new_content = {path: outline.content for path, outline in outlines.items()}
        self.shown = dict(self.new_content)
        """The content of each new picture, or of the old one that it has been recognised as."""
        self.certain: set[str] = set()
        """The new pictures that are an old one in other colours, enlarged or mirrored."""
        self.flips: dict[str, Flip] = {}
        """How those that are an old one enlarged or mirrored were flipped."""
        self.pairs: dict[str, str] = {}
        """The new path of each old picture that has been found. `owners` is the reverse."""
        self.owners: dict[str, str] = {}
        self.unsure: dict[str, str] = {}
        """The best guess for each old picture that has no sure match."""
        self.copies: dict[str, str] = {}
        """Where the very pixels of an old picture are, while its own series has been given other ones."""
        self.contested: set[str] = set()
        """The old series that are gone, and whose pictures several new ones have."""

    def pair(self, old: str, new: str) -> None:
        """Pairs the two. If the old picture had another pair, that one is free again."""
        self.part(old)
        self.pairs[old], self.owners[new] = new, old

    def part(self, old: str) -> None:
        if old in self.pairs:
            del self.owners[self.pairs.pop(old)]

    def is_free(self, new: str | None) -> bool:
        return new in self.new.series and new not in self.owners

    def waiting(self) -> Iterator[str]:
        """The old pictures without a pair, series by series and in order."""
        return (path for path in self.old.position if path not in self.pairs)

    def destination(self, series: str) -> str | None:
        """The new series to which most of an old one has gone."""
        sure = (path for path in self.old.members[series] if path in self.pairs and path not in self.unsure)
        votes = Counter(self.new.series[self.pairs[path]] for path in sure)
        return max(votes, key=lambda name: (votes[name], name == series), default=None)

    def gaps(self, olds: Collection[str], target_of: Callable[[str], str | None]) -> Iterator[Gap]:
        """The gaps that these old pictures form. `target_of` says which new series an old one has become."""
        seeking = set(olds)
        for series in dict.fromkeys(self.old.series[path] for path in olds):
            if (target := target_of(series)) is None:
                continue
            # A picture that has left for another series, or that is unsure, is no neighbour.
            members = [
                path
                for path in self.old.members[series]
                if path in seeking
                or (path not in self.unsure and self.new.series.get(self.pairs.get(path, "")) == target)
            ]
            runs = [list(run) for _, run in groupby(members, key=seeking.__contains__)]
            for at, run in enumerate(runs):
                if run[0] in seeking:
                    before = self.pairs[runs[at - 1][-1]] if at else None
                    after = self.pairs[runs[at + 1][0]] if at + 1 < len(runs) else None
                    yield self._gap(run, target, before, after)

    def _gap(self, olds: list[str], target: str, before: str | None, after: str | None) -> Gap:
        members, position = self.new.members[target], self.new.position
        start, end = position[before] + 1 if before else 0, position[after] if after else len(members)
        forward = list(takewhile(self.is_free, (members[at] for at in range(start, len(members)))))
        if start + len(forward) == end:
            return Gap(olds, forward, is_closed=True)
        backward = list(takewhile(self.is_free, (members[at] for at in reversed(range(end)))))
        return Gap(olds, list(dict.fromkeys(forward + backward[::-1])), is_closed=False)
