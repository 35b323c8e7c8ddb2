"""The working state of a match: the old pictures, the new ones, and the pairs found so far."""

from collections import Counter
from collections.abc import Iterator, Mapping

from spritewright.core.assist.art_changes.record import (
    Outline,
    recorded_candidate,
    recorded_outline,
    was_gone,
)
from spritewright.core.assist.art_changes.series import SeriesIndex


class Pairing:
    """Old and new pictures by path. One without an outline was never recorded, or cannot be read."""

    def __init__(self, records: Mapping[str, str], new: SeriesIndex, outlines: Mapping[str, Outline]) -> None:
        self.records = records
        self.old, self.new = SeriesIndex(records), new
        self.old_outlines = {path: o for path, record in records.items() if (o := recorded_outline(record))}
        self.new_outlines = outlines
        self.old_content = {path: outline.content for path, outline in self.old_outlines.items()}
        self.new_content = {path: outline.content for path, outline in outlines.items()}
        self.shown = dict(self.new_content)
        """The content of each new picture, or of the old one that it has been recognised as."""
        self.were_gone = {path for path, record in records.items() if was_gone(record)}
        self.doubts = {path: c for path in self.old_outlines if (c := recorded_candidate(records[path]))}
        """The guesses that were saved unanswered, by old path."""
        self.pairs: dict[str, str] = {}
        """The new path of each old picture that has been found. `owners` is the reverse."""
        self.owners: dict[str, str] = {}
        self.unsure: dict[str, str] = {}
        """The best guess for each old picture that has no sure match."""
        self.twins: dict[str, str] = {}
        """Where the very pixels of an old picture are, if that may only be a backup of it."""

    def pair(self, old: str, new: str) -> None:
        """Pairs the two. If the old picture had another pair, that one is free again."""
        if old in self.pairs:
            del self.owners[self.pairs[old]]
        self.pairs[old], self.owners[new] = new, old

    def is_free(self, new: str | None) -> bool:
        return new in self.new.series and new not in self.owners

    def waiting(self) -> Iterator[str]:
        """The old pictures without a pair, series by series and in order."""
        return (path for path in self.old.position if path not in self.pairs)

    def destination(self, series: str) -> str | None:
        """The new series to which most of an old one has gone."""
        paired = (self.pairs[path] for path in self.old.members[series] if path in self.pairs)
        votes = Counter(self.new.series[path] for path in paired)
        return max(votes, key=lambda name: (votes[name], name == series), default=None)
