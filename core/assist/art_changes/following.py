"""Following the pictures of an open document through one reload after another.

Each reload is matched against the art as it was when the document was last opened or saved, never against
the reload before. So a move that is half finished, or a name that comes back, leaves no trace.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.assist.art_changes.art_change import ArtChange, Originals, referenced_sprites
from spritewright.core.assist.art_changes.art_match import Candidate
from spritewright.core.assist.art_changes.fingerprints import fingerprints
from spritewright.core.assist.art_changes.lineage import Lineage, Tracked
from spritewright.core.assist.art_changes.looks import (
    have_same_shapes,
    is_untouched,
    outlines_of,
    readable_looks,
)
from spritewright.core.assist.art_changes.matching import match_art
from spritewright.core.assist.art_changes.old_art import MOST_OLD_ART_BYTES, OldArt, copy_of
from spritewright.core.assist.art_changes.record import (
    Content,
    Outline,
    is_gone_or_unsure,
    recorded_candidate,
    recorded_outline,
    with_flags,
)
from spritewright.core.assist.art_changes.series import place_in_series, set_aside
from spritewright.core.assist.art_changes.series_animations import SeriesBefore, SeriesNow
from spritewright.core.assist.art_changes.status import ArtStatus
from spritewright.core.editing.renaming import Renames
from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.animation import Animation
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.state import DocumentState


class ArtVersion(Struct, frozen=True):
    """The art at one time, with the animations that its sources state."""

    atlas: Atlas
    stated: tuple[Animation, ...]
    is_whole: bool = True
    """Whether every image could be read. If not, a frame that is missing does not count as deleted."""


def follow_art(
    lineage: Lineage,
    status: ArtStatus,
    state: DocumentState,
    old: ArtVersion,
    new: ArtVersion,
    expected: Callable[[str, str], str],
    animation_names: Mapping[str, str],
) -> tuple[Lineage, ArtStatus, ArtChange]:
    """The change that takes `state`, and any other made for the `old` art, to the `new`.

    A change of a source's settings, such as its prefix, renames sprites and animations by itself.
    `expected(sprite, path)` says what it makes of `path`, which is the present or the saved path of
    the old art's `sprite`. `animation_names` are the new names that it gives animations.
    """
    step = _Reload(lineage, status, state, old.atlas, new.atlas, expected)
    step.match()
    present = new.atlas.sprites
    names = step.new_names()
    moves = {path: name for path, name in names.items() if path != name}
    guesses = {names[path]: candidate.path for path, candidate in step.unsure.items()}
    gone = {name for name in names.values() if name not in present}
    tracked = {names[path]: picture for path, picture in step.tracked.items()}
    # A sprite counts as added until the next save, however many reloads ago it came.
    added = frozenset(path for path in present if path not in tracked)
    added |= {names.get(path, path) for path in status.added} & present.keys()
    # An answer to an unsure match edits the animations, so their earlier versions are forgotten.
    originals, series = Originals() if step.has_answers else lineage.originals, None
    if moves or animation_names or originals.animations or present.keys() != old.atlas.sprites.keys():
        stated = (tuple(frame.sprite for frame in animation.frames) for animation in old.stated)
        deleted = gone if new.is_whole else set()
        series = (
            SeriesBefore(old.atlas.sprites, stated),
            SeriesNow(present, new.stated, added, deleted, guesses),
        )
    change = ArtChange(Renames(moves, animation_names), series, step.flagged_records(names), originals)
    homes = {path: picture.home for path, picture in tracked.items() if picture.home != path}
    lineage = Lineage(homes, change.originals, tracked, step.outlines, step.lost_art(names, lineage.lost_art))
    inserted = added & _inserted(old.atlas, new.atlas, names, status.inserted)
    return lineage, ArtStatus(guesses=guesses, added=added, inserted=inserted), change


def _inserted(old: Atlas, new: Atlas, names: Mapping[str, str], earlier: frozenset[str]) -> set[str]:
    """The sprites that have just joined a series with an older member, and those that did so `earlier`."""
    older = {names.get(path, path) for path in old.sprites} & new.sprites.keys()
    fresh = new.sprites.keys() - older
    old_series = {place_in_series(path)[0] for path in older} if fresh else set()
    joined = {path for path in fresh if place_in_series(path)[0] in old_series}
    return joined | {names.get(path, path) for path in earlier}


class _Reload:
    """The match of one reload. Its pictures are keyed by the paths that their annotations had before it."""

    def __init__(
        self,
        lineage: Lineage,
        status: ArtStatus,
        state: DocumentState,
        old: Atlas,
        new: Atlas,
        expected: Callable[[str, str], str],
    ) -> None:
        self._state, self._old, self._new, self._expected = state, old, new, expected
        self._was_unsure = status.guesses
        before = (
            outlines_of(old, old.sprites, state.project.art) if lineage.outlines is None else lineage.outlines
        )
        self.outlines = _outlines_after(old, new, before)
        self._before, self._contents = before, {outline.content for outline in self.outlines.values()}
        vanished = [path for path, outline in before.items() if outline.content not in self._contents]
        if old.sprites.keys() == new.sprites.keys() and self._are_recoloured(vanished):
            # Nothing can have moved, so a new palette for a large sheet costs no fingerprints.
            self._last_seen = {path: str(self.outlines[path]) for path in vanished}
        else:
            self._last_seen = fingerprints(old, vanished)
        self._paths = {*old.sprites, *referenced_sprites(state.annotations, state.project)}
        known = self._first_tracked(lineage.homes) if lineage.tracked is None else lineage.tracked
        self.tracked = {
            path: self._updated(path, picture)
            for path, picture in known.items()
            if not self._is_answered(path)
        }
        self.has_answers = any(map(self._is_answered, status.guesses))
        self._records: dict[str, str] = {}
        self._places: dict[str, str] = {}
        self.unsure: dict[str, Candidate] = {}

    def _are_recoloured(self, paths: list[str]) -> bool:
        """Whether each has the shapes that it had, in colours that no picture had before."""
        known = {outline.content for outline in self._before.values()}
        if not all(path in self.outlines and self.outlines[path].content not in known for path in paths):
            return False
        looks = zip_longest(readable_looks(self._old, paths), readable_looks(self._new, paths))
        # A large frame's old pixels may have been released, and its file written over since.
        return all(old and new and have_same_shapes(old[1][1], new[1][1]) for old, new in looks)

    def _record(self, path: str) -> str:
        """The record of the picture that the annotations under this path were made for."""
        stored = self._state.project.art.get(path, "")
        if path not in self._before or recorded_candidate(stored):
            return stored
        return self._last_seen.get(path) or str(self._before[path])

    def _first_tracked(self, homes: Mapping[str, str]) -> dict[str, Tracked]:
        """The pictures of the saved art, at the first reload after opening or saving."""
        taken = set(homes.values())
        paths = (path for path in (*self._old.sprites, *homes) if path in homes or path not in taken)
        return {path: Tracked(homes.get(path, path), self._record(path)) for path in paths}

    def _is_answered(self, path: str) -> bool:
        """Whether the author has relinked or discarded a picture that was unsure."""
        return path in self._was_unsure and not recorded_candidate(self._state.project.art.get(path, ""))

    def _updated(self, path: str, picture: Tracked) -> Tracked:
        """The picture with its expected path, and with a full record if this reload takes its pixels away."""
        picture = replace(picture, home=self._expected(path, picture.home))
        outline, shown = recorded_outline(picture.record), self._before.get(path)
        is_shown = (
            shown and path not in self._was_unsure and (not outline or outline.content == shown.content)
        )
        return replace(picture, record=self._record(path)) if is_shown else picture

    def match(self) -> None:
        """Matches the saved pictures with the new art, and then later ones with the sprites left over."""
        homes = {picture.home: path for path, picture in self.tracked.items()}
        self._match(homes, {path: self.tracked[path].record for path in homes.values()}, self._new)
        self.tracked = {path: self.tracked[path] for path in homes.values()}
        self._find_repainted_and_renamed()
        if others := sorted(self._paths - self.tracked.keys()):
            taken = set(self._places.values())
            left = {path: sprite for path, sprite in self._new.sprites.items() if path not in taken}
            homes = {self._expected(path, path): path for path in others}
            self._match(
                homes, {path: self._record(path) for path in others}, replace(self._new, sprites=left)
            )

    def _find_repainted_and_renamed(self) -> None:
        """A picture that was repainted since the save, and then left its series, is known by its new look."""
        lost = [path for path in self.tracked if path not in self._places and path in self._before]
        if not lost:
            return
        taken = set(self._places.values())
        free: defaultdict[Outline, list[str]] = defaultdict(list)
        for path, outline in self.outlines.items():
            if path not in taken:
                free[outline].append(path)
        # Held frames look the same. One that has kept its path chooses first, and the rest go in order.
        for path in sorted(lost, key=lambda path: path not in free[self._before[path]]):
            equal = free[self._before[path]]
            if not equal:
                continue
            new = equal.pop(equal.index(path) if path in equal else 0)
            if place_in_series(new)[0] != place_in_series(self.tracked[path].home)[0]:
                self._places[path] = new
                self.unsure.pop(path, None)

    def _match(self, homes: Mapping[str, str], records: Mapping[str, str], atlas: Atlas) -> None:
        outlines = {path: self.outlines[path] for path in atlas.sprites if path in self.outlines}
        match = match_art({home: records[path] for home, path in homes.items()}, atlas, outlines)
        gone = set(match.gone)
        self._records |= records
        self._places |= {
            path: match.moved.get(home, home) for home, path in homes.items() if home not in gone
        }
        self.unsure |= {homes[home]: candidate for home, candidate in match.unsure.items()}

    def new_names(self) -> dict[str, str]:
        """The new path of every picture. One that is gone keeps its saved path, unless that is taken."""
        names, present = dict(self._places), self._new.sprites
        taken = {*present}
        for path in self._records:
            if path in names:
                continue
            name = self.tracked[path].home if path in self.tracked else self._expected(path, path)
            if not self._is_absorbed(path):
                name = set_aside(name, taken) if name in taken else name
            names[path] = name
            taken.add(name)
        return names

    def _is_absorbed(self, path: str) -> bool:
        """Whether it is an unannotated copy whose original was deleted, and so has been matched with it."""
        is_copy = (
            path not in self.tracked
            and path in self._before
            and self._before[path] == self.outlines.get(path)
        )
        return is_copy and path not in self._state.annotations.sprites

    def flagged_records(self, names: Mapping[str, str]) -> dict[str, str]:
        """The records of the pictures that are gone or unsure, or were so before."""
        art, records = self._state.project.art, {}
        for path, record in self._records.items():
            is_gone, candidate = names[path] not in self._new.sprites, self.unsure.get(path)
            if record and (is_gone or candidate or is_gone_or_unsure(art.get(path, ""))):
                content = candidate.content if candidate else None
                records[names[path]] = with_flags(record, is_gone=is_gone, candidate=content)
        return records

    def lost_art(self, names: Mapping[str, str], known: Mapping[Content, OldArt]) -> dict[Content, OldArt]:
        """Copies of the pictures in use that are gone or unsure, as far as the memory for them goes."""
        used, room = referenced_sprites(self._state.annotations), MOST_OLD_ART_BYTES
        copies: dict[Content, OldArt] = {}
        for path, record in self._records.items():
            is_lost = path in used and (path in self.unsure or names[path] not in self._new.sprites)
            if not is_lost or not (outline := recorded_outline(record)):
                continue
            copy = known.get(outline.content)
            if copy is None and room > 0 and self._before.get(path) == outline:
                with suppress(SpritewrightError):
                    copy = copy_of(sprite_pixels(self._old, self._old.sprites[path]))
            if copy:
                copies[outline.content], room = copy, room - copy.pixels.nbytes
        return copies


def _outlines_after(old: Atlas, new: Atlas, known: Mapping[str, Outline]) -> dict[str, Outline]:
    """Sprites that lie on the same image as before are not looked at again."""
    kept = {path: known[path] for path in new.sprites if path in known and is_untouched(old, new, path)}
    return kept | outlines_of(new, (path for path in new.sprites if path not in kept))
