"""Keeping an animation that plays a whole series in step with that series."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.assist.art_changes.series import SeriesIndex, looks_like_backup
from spritewright.core.model.animation import Animation, Frame

Frames = tuple[Frame, ...]
Playing = Literal["own", "numbered", "range", "stated"]
"""What an animation plays: pictures of its own choice, all of a numbered series, an unbroken range of a
series whose other sprites are not known, or just what one of its source's own animations plays."""


class SeriesBefore:
    """The series of the old art. `stated` has the sprites of each of the sources' own animations.

    Version 0.1 only recorded annotated sprites, so a series may have had members that no record names.
    `records` is False for such a sprite, and True for one recorded with its whole series. It is None if
    `paths` are all that the old art had.
    """

    def __init__(
        self,
        paths: Iterable[str],
        stated: Iterable[tuple[str, ...]],
        records: Mapping[str, bool] | None = None,
    ) -> None:
        self._index, self._stated, self._records = SeriesIndex(paths), set(stated), records

    def playing(self, frames: Frames) -> Playing:
        index, paths = self._index, [frame.sprite for frame in frames]
        if paths and tuple(paths) in self._stated:
            return "stated"
        if not paths or index.number.get(paths[0]) is None or index.members[index.series[paths[0]]] != paths:
            return "own"
        recorded = (
            [True] if self._records is None else [self._records[p] for p in paths if p in self._records]
        )
        if any(recorded):
            return "numbered"
        span = (index.number[paths[-1]] or 0) - (index.number[paths[0]] or 0)
        return "range" if recorded and span == len(paths) - 1 else "own"


class Original(Struct, frozen=True):
    """An animation's frames as the author left them, under their present paths, and what they played."""

    frames: Frames
    playing: Playing
    first_number: int | None = None


class SeriesNow:
    """The series of the new art.

    Sprites that are `added` join a series animation, and those that are `deleted` leave it. Those with a
    best guess in `guesses` pass their duration and values on to it.
    """

    def __init__(
        self,
        paths: Iterable[str],
        stated: Sequence[Animation],
        added: Container[str],
        deleted: Container[str],
        guesses: Mapping[str, str],
    ) -> None:
        self._index, self._stated = SeriesIndex(paths), stated
        self._added, self._deleted, self._guesses = added, deleted, guesses
        self._showing: defaultdict[str, list[int]] = defaultdict(list)
        for at, animation in enumerate(stated):
            for path in {frame.sprite for frame in animation.frames}:
                self._showing[path].append(at)

    def stand_in(self, path: str) -> str:
        """The best guess for a deleted sprite, which takes its place in a series. Any other is its own."""
        return self._guesses.get(path, path) if path in self._deleted else path

    def frames_for(self, name: str, original: Original) -> Frames:
        """The frames of the series that most of the original's are in now, in its order."""
        if original.playing == "own":
            return original.frames
        frames = [replace(frame, sprite=self.stand_in(frame.sprite)) for frame in original.frames]
        found = [frame.sprite for frame in frames if frame.sprite in self._index.series]
        if original.playing == "stated":
            series = self._stated_series(name, found)
            return _fitted(frames, series, self._is_only_missing) if series else original.frames
        if not (series := self._numbered_series(original, found)):
            return original.frames
        own, series_name = set(found), self._index.series[series[0].sprite]
        joined = {
            other
            for other in {self._index.series[path] for path in own}
            if self._foreign(self._index.members[other], own)
        }

        def stays(path: str) -> bool:
            """A frame that has left the series is still played, unless it joined another or was put away."""
            other = self._index.series.get(path)
            return path not in self._deleted and not (
                other and (other in joined or looks_like_backup(series_name, other))
            )

        return _fitted(frames, series, stays)

    def _is_only_missing(self, path: str) -> bool:
        """Whether the sprite is absent without having been deleted, as when its image cannot be read."""
        return path not in self._index.series and path not in self._deleted

    def _foreign(self, members: Iterable[str], own: Container[str]) -> int:
        """How many of the members are neither the animation's own frames nor new."""
        return sum(path not in own and path not in self._added for path in members)

    def _stated_series(self, name: str, found: Collection[str]) -> Frames:
        votes = Counter(at for path in set(found) for at in self._showing.get(path, ()))

        def fit(at: int) -> tuple[int, bool, int]:
            return votes[at], self._stated[at].name == name, -len(self._stated[at].frames)

        return self._stated[max(votes, key=fit)].frames if votes else ()

    def _numbered_series(self, original: Original, found: Collection[str]) -> Frames:
        index = self._index
        votes = Counter(index.series[path] for path in found if index.number[path] is not None)
        if not votes:
            return ()
        [(series, count)] = votes.most_common(1)
        members = index.members[series]
        positions = [index.position[path] for path in found if index.series[path] == series]
        if original.playing == "range":
            # The sprites around the range may have been there all along, unless it began the series.
            began = (original.first_number or 0) <= (index.number[members[0]] or 0)
            members = members[0 if began else min(positions) : max(positions) + 1]
        # Frames that were scattered, or merged into a series of other known pictures, are no series any more.
        is_whole = 2 * count >= len(found) and self._foreign(members, set(found)) < count
        return tuple(map(Frame, members)) if is_whole else ()


def _fitted(frames: Iterable[Frame], series: Frames, stays: Callable[[str], bool]) -> Frames:
    """The series, with the durations and values of the author's `frames`.

    A frame that is not in the series but `stays` is played after the same frame as before.
    """
    members = {frame.sprite for frame in series}
    own: defaultdict[str, list[Frame]] = defaultdict(list)
    after: defaultdict[str | None, list[Frame]] = defaultdict(list)
    last = None
    for frame in frames:
        if frame.sprite in members:
            own[last := frame.sprite].append(frame)
        elif stays(frame.sprite):
            after[last].append(frame)
    result = after.pop(None, [])
    for frame in series:
        result += own[frame.sprite].pop(0) if own[frame.sprite] else frame, *after.pop(frame.sprite, ())
    return tuple(result)
