"""Laying work that was made on one reading of the art over another, in one hop.

Opening a project, reloading, undo, recovery, a script's save, `pack` and the merge driver all use `rebase`.
Markers belong to pictures, and go where those went. Animations belong to the names of series.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cached_property

from msgspec.structs import replace

from spritewright.core.assist.art_changes.drift import Drift, shared_drift
from spritewright.core.assist.art_changes.matching import Match, match_art
from spritewright.core.assist.art_changes.on_frames import digests_of, measured_by_picture
from spritewright.core.assist.art_changes.reading import Pictures, Reading
from spritewright.core.assist.art_changes.series import SeriesIndex, former_path, set_aside
from spritewright.core.assist.follow.guesses import carried
from spritewright.core.editing.animations import alias_chain
from spritewright.core.editing.frame_places import Traits
from spritewright.core.editing.renaming import (
    Renames,
    rekeyed,
    rename_annotations,
    rename_overrides,
    rename_project,
)
from spritewright.core.model.animation import BLANK, Animation
from spritewright.core.model.annotations import NO_NOTES, Annotations, Notes
from spritewright.core.model.overrides import Fields, Overrides
from spritewright.core.model.project import Guesses, Waiting
from spritewright.core.model.records import Record
from spritewright.core.model.rules import HitRule, Rule
from spritewright.core.model.state import DocumentState
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.file import notes_digest
from spritewright.core.project.frame_work import (
    CORRECTED_FRAMES,
    FrameWork,
    awaited_digests,
    digests_in_doubt,
    guesses_moved_along,
    with_frames_set_aside,
)
from spritewright.core.project.intent import hitting_as_before, played_frames
from spritewright.core.project.series_changes import SeriesChanges
from spritewright.core.project.sources.renaming import source_renames
from spritewright.core.project.work import Edited, Work, changed_fields, state_of, with_waiting, work_of


@dataclasses.dataclass(frozen=True, eq=False)
class Rebased:
    """Work on a new reading, with the `match` and the `renames` that took it there.

    It `is_changed` if it no longer says what it did, other than about what waits.
    """

    work: Work
    match: Match = dataclasses.field(default_factory=Match)
    renames: Renames = dataclasses.field(default_factory=Renames)
    is_changed: bool = False

    @cached_property
    def state(self) -> DocumentState:
        return state_of(self.work)


def view(made: Work | Edited, reading: Reading, progress: Progress = no_progress) -> DocumentState:
    """The work as it shows over this reading."""
    if isinstance(made, Edited) and made.reading.is_same(reading):
        return made.state
    return rebase(made, reading, progress).state


def rebase(made: Work | Edited, reading: Reading, progress: Progress = no_progress) -> Rebased:
    """It never changes `made`, and is worked out once for as long as both are kept."""
    if (known := reading.views.get(made)) is None:
        work = made if isinstance(made, Work) else work_of(made.state, made.reading)
        known = reading.views[made] = _hop(work, reading, progress)
    rebased: Rebased = known
    return rebased


def _hop(work: Work, new: Reading, progress: Progress) -> Rebased:
    old = work.reading
    if old is new:
        return Rebased(work)
    edits = source_renames(old, new.sources)
    match = _match(work, new, edits, progress)
    made, work = work, with_frames_set_aside(work, match)
    paths = _new_paths(work, new, match)
    series = SeriesChanges(work, new, match, edits)
    renames = Renames(paths, series.animation_names)
    moved = renamed_work(Work(work.project, series.overrides, new), renames)
    pictures = _PictureWork(work, moved, match, renames)
    pictures.review_waiting()
    pictures.doubt_lists(series.exchanged_sprites, series.overrides)
    pictures.apply_drift(pictures.take_up_source_notes())
    moved = with_rules_following(work, pictures.result(), renames)
    is_changed = (moved.overrides, replace(moved.project, waiting={})) != (
        made.overrides,
        replace(made.project, waiting={}),
    )
    return Rebased(moved, match, renames, is_changed)


def _match(work: Work, new: Reading, edits: Renames, progress: Progress) -> Match:
    """Pictures are looked for under the paths that edits of their sources have given them."""
    old, waiting = work.reading, work.project.waiting
    if not edits and not any(it.is_set_aside for it in waiting.values()):
        return match_art(old, new, (), progress)
    homes = {edits.sprite(path): (path, record) for path, record in old.pictures.records().items()}
    lost = []
    for path, it in waiting.items():
        if it.is_set_aside:
            lost.append(set_aside(path, homes) if path in homes else path)
            homes[lost[-1]] = path, it.record
    expected = Reading(
        Pictures(records={home: record for home, (_, record) in homes.items()}),
        rename_annotations(Annotations(animations=old.stated.animations), edits),
        owners=rekeyed(old.owners, edits.sprites),
    )
    match = match_art(expected, new, lost, progress)
    places = {path: match.place(home) for home, (path, _) in homes.items()}
    missing = {homes[home][0]: guess for home, guess in match.missing.items()}
    marked = _marked_as_they_are(work)
    for path, it in waiting.items():
        # Work that waits for an answer does not go to a copy of its picture that turns up elsewhere.
        if (place := places.get(path)) and it.guess and place != former_path(path):
            beside_guess = new.series_showing.get(places.get(it.guess) or "", ())
            if set(beside_guess).isdisjoint(new.series_showing.get(place, ())):
                missing[path] = ""
        elif it.reason == "resized" and it.guess in missing and place and it.guess not in marked:
            # The resizing was taken back, so the frames that showed the resized picture show this one.
            places[it.guess] = place
            del missing[it.guess]
    return Match(
        {path: place for path, place in places.items() if place and place != path and path not in missing},
        missing,
        {homes[home][0]: drift for home, drift in match.changed.items() if homes[home][0] not in missing},
        match.added,
    )


def _marked_as_they_are(work: Work) -> set[str]:
    """The pictures with something that was placed on them, rather than on an earlier size of them."""
    placed = measured_by_picture(work.overrides.animations, work.reading.series).items()
    parts = {(path, digest) for path, found in placed for digest in digests_of(found)}
    return {*work.overrides.sprites, *(path for path, _ in parts - awaited_digests(work.project.waiting))}


def _new_paths(work: Work, new: Reading, match: Match) -> dict[str, str]:
    """Work on a missing picture keeps its path, unless another picture has that now."""
    paths, taken = dict(match.moved), {*match.missing, *work.overrides.sprites}
    for path in match.missing:
        waiting, there = work.project.waiting.get(path), new.pictures.outlines().get(former_path(path))
        if waiting and waiting.guess and there == waiting.record.outline:
            # The picture is back where it was, which answers the question about it.
            paths[path] = former_path(path)
        elif path in new.pictures.paths:
            taken.add(paths.setdefault(path, set_aside(path, taken)))
    return paths


def renamed_work(work: Work, renames: Renames) -> Work:
    """Notes that are under a new path already stay there, beside those that arrive."""
    if not renames:
        return work
    before, overrides = work.overrides.sprites, rename_overrides(work.overrides, renames)
    shared = {
        new: {**before[old], **before[new]}
        for old, new in renames.sprites.items()
        if old in before and new in before and new not in renames.sprites
    }
    overrides = replace(overrides, sprites={**overrides.sprites, **shared})
    return Work(rename_project(work.project, renames), overrides, work.reading)


def with_rules_following(before: Work, after: Work, renames: Renames) -> Work:
    """`after`, with each hit rule about the pictures that it was about `before`."""
    if not any(isinstance(rule, HitRule) for rule in before.project.rules):
        return after
    if (reading := before.reading).notes_hashes is not None:
        # A file keeps its sources' series, but not their aliases.
        aliases = (each for each in after.reading.stated.animations if each.alias_of is not None)
        reading = dataclasses.replace(
            reading, stated=Annotations(animations=(*reading.stated.animations, *aliases))
        )
    old, new = (
        state_of(Work(work.project, replace(work.overrides, sprites={}), it))
        for work, it in ((before, reading), (after, after.reading))
    )

    def following(was: Rule, rule: Rule) -> Rule:
        if isinstance(was, HitRule) and isinstance(rule, HitRule):
            frames = _counted_frames(was, old, reading)
            moved = frames and [replace(it, sprite=renames.sprite(it.sprite)) for it in frames]
            return hitting_as_before(rule, moved, _counted_frames(rule, new, after.reading))
        return rule

    rules = tuple(map(following, before.project.rules, after.project.rules))
    return Work(replace(after.project, rules=rules), after.overrides, after.reading)


def _counted_frames(rule: HitRule, state: DocumentState, reading: Reading) -> list[Traits] | None:
    """The frames that the rule counts, without the author's changes, which rebasing may have moved."""
    if (frames := played_frames(rule, state.annotations)) is None:
        return None
    follower = state.project.follows.get(alias_chain(state.annotations, rule.a.animation)[-1])
    return list(reading.traits(follower.series)) if follower else [Traits(it.sprite) for it in frames]


def carried_along(path: str, fields: Fields, guesses: Guesses, drift: Drift) -> tuple[Fields, Guesses]:
    """A sprite's notes as they lie on its drifted picture, and all the guesses with its own still guesses.

    A picture that has only moved within its canvas leaves its pivot where it was.
    """
    before = Notes(**fields)
    after = drift.carry(before)
    if drift.kind == "moved":
        after = replace(after, pivot=before.pivot)
    if path in guesses:
        guesses = {
            **guesses,
            **carried({path: guesses[path]}, *(Annotations({path: it}) for it in (before, after))),
        }
    return {name: getattr(after, name) for name in fields}, guesses


class _PictureWork:
    """What a hop does to the work on single pictures, once that has been given its new paths."""

    def __init__(self, before: Work, moved: Work, match: Match, renames: Renames) -> None:
        self._before, self._moved, self._match, self._renames = before, moved, match, renames
        self._old, self._new = before.reading, moved.reading
        self._sprites, self._waiting = dict(moved.overrides.sprites), dict(moved.project.waiting)
        self._guesses = moved.project.guesses
        self._origins = {place: path for path, place in renames.sprites.items()}
        self._frames = FrameWork(moved, set(match.added), self._is_restated_at)
        self._restored: set[str] = set()
        self._corrected: defaultdict[str, set[str]] = defaultdict(set)
        self._global_markers = moved.overrides.global_markers
        self._taken = {*self._sprites, *self._waiting, *renames.sprites.values(), *match.missing}

    def result(self) -> Work:
        sprites = {path: fields for path, fields in self._sprites.items() if fields}
        corrections = {
            path: {name: notes_digest(name, sprites[path][name]) for name in sorted(corrected)}
            for path, names in self._corrected.items()
            if (corrected := names & sprites.get(path, {}).keys())
        }
        animations, on_frames = self._frames.result()
        for path, digests in on_frames.items():
            corrections.setdefault(path, {})[CORRECTED_FRAMES] = digests
        project = replace(self._moved.project, guesses=self._guesses, corrections=corrections)
        overrides = replace(
            self._moved.overrides,
            sprites=sprites,
            animations=animations,
            global_markers=self._global_markers,
        )
        return Work(with_waiting(project, self._waiting, overrides), overrides, self._new)

    def _record(self, path: str) -> Record:
        waiting = self._before.project.waiting.get(path)
        return (
            waiting.record if waiting and waiting.is_set_aside else self._old.pictures.records([path])[path]
        )

    def _aside(self, path: str, waiting: Waiting) -> str:
        """A new path under which some of the work on a picture waits."""
        self._taken.add(name := set_aside(path, self._taken))
        self._waiting[name] = waiting
        return name

    def _is_restated(self, path: str, place: str) -> bool:
        """Whether the source now gives other notes to `place` than it gave to `path`."""
        return self._old.notes_hash(path) != self._new.notes_hash(place)

    def _is_restated_at(self, place: str) -> bool:
        path = self._origins.get(place, place)
        is_compared = path in self._old.pictures.paths and place in self._new.pictures.paths
        return is_compared and self._is_restated(path, place)

    def review_waiting(self) -> None:
        """Notes the pictures that are missing, and drops those that are back or again as they were."""
        match, new_path = self._match, self._renames.sprite
        for path, waiting in self._before.project.waiting.items():
            place, outlines = new_path(path), self._new.pictures.outlines()
            if place in outlines and (waiting.is_set_aside or outlines[place] == waiting.record.outline):
                del self._waiting[place]
                self._restored.update(() if waiting.is_set_aside else [place])
            elif waiting.guess and new_path(waiting.guess) not in outlines:
                self._waiting[place] = Waiting("gone", waiting.record)
        for path, guess in match.missing.items():
            known = self._waiting.get(place := new_path(path))
            if place not in self._new.pictures.paths and (guess or not (known and known.is_set_aside)):
                self._waiting[place] = Waiting("unsure" if guess else "gone", self._record(path), guess)

    def take_up_source_notes(self) -> dict[str, Notes]:
        """Corrects a source's own notes, where their pictures have changed and they have not.

        Returns those notes by their new paths, as they lay on the old pictures.
        """
        new, match = self._new, self._match
        meant: dict[str, Notes] = {}
        if (new.inherited.sprites or new.inherited.global_markers) and match != Match():
            index = SeriesIndex(self._old.pictures.paths)
            for series in {index.series[path] for path in match.moved if path in index.series}:
                meant |= self._left_behind(index.members[series])
            for path, drift in match.changed.items():
                if drift and not self._is_restated(path, place := self._renames.sprite(path)):
                    meant.setdefault(place, new.stated_notes(place))
        self._review_corrections(meant)
        for place, notes in meant.items():
            own, corrected = self._sprites.get(place, {}), changed_fields(notes, new.stated_notes(place))
            self._sprites[place] = {**corrected, **own}
            self._corrected[place].update({*Notes.__struct_fields__} - own.keys())
        return meant

    def _review_corrections(self, corrected_anew: Container[str]) -> None:
        """An earlier correction ends when the source restates those notes, or the author edits them."""
        for path, digests in self._before.project.corrections.items():
            fields = self._sprites.get(place := self._renames.sprite(path), {})
            names = {name for name in fields if digests.get(name) == notes_digest(name, fields[name])}
            if place not in corrected_anew and self._is_restated_at(place):
                self._sprites[place] = {name: it for name, it in fields.items() if name not in names}
            else:
                self._corrected[place] |= names

    def _left_behind(self, members: list[str]) -> dict[str, Notes]:
        """The notes of a series whose source moved its pictures, but left its boxes at the old numbers."""
        new = self._new
        stated = {path: new.stated_notes(path) for path in members if path in new.pictures.paths}
        if not stated or any(self._is_restated(path, path) for path in stated):
            return {}
        moves = {path: self._match.moved[path] for path in members if path in self._match.moved}
        # A number past the new end had the notes that another still has, or else they are not known.
        by_hash = {new.notes_hash(path): notes for path, notes in stated.items()}
        meant = {
            place: stated.get(path) or by_hash.get(self._old.notes_hash(path), new.stated_notes(place))
            for path, place in moves.items()
        }
        # A frame past the old end may hold the notes of the last one. Any others are new.
        held = NO_NOTES, new.stated.notes(list(stated)[-1])
        has_new_notes = any(new.stated.notes(place) not in held for place in meant.keys() - stated.keys())
        if has_new_notes or all(new.stated_notes(place) == notes for place, notes in meant.items()):
            return {}
        # What every sprite of the series has belongs to no picture in particular.
        first, *others = stated.values()
        common = Notes(
            first.pivot if all(notes.pivot == first.pivot for notes in others) else None,
            tuple(marker for marker in first.markers if all(marker in notes.markers for notes in others)),
            first.slice if all(notes.slice == first.slice for notes in others) else None,
        )
        return dict.fromkeys(moves.keys() & stated.keys(), common) | meant

    def apply_drift(self, stated: Mapping[str, Notes]) -> None:
        """Moves what was placed on each drifted picture along, or leaves it to the author."""
        moved_alike = self._sources_moved_alike()
        global_pivot = Annotations(global_markers=self._global_markers or ()).stated_pivot("")
        drifts = {self._renames.sprite(path): it for path, it in self._match.changed.items() if it}
        if shared := self._drift_of_all():
            drifts[BLANK] = shared
        on_frames = self._frames.take_up(drifts) if drifts else {}
        awaited, unmoved = awaited_digests(self._waiting), self._frames.animations
        self._frames.carry(
            {at: it for at, it in drifts.items() if it.kind in ("transformed", "moved")}, awaited
        )
        self._guesses = guesses_moved_along(self._guesses, unmoved, self._frames.animations, self._new)
        if self._global_markers and shared:
            # The global pivot stays, since each sprite that needs another gets its own below.
            carried_markers = shared.carry(Notes(markers=self._global_markers)).markers
            pairs = zip(self._global_markers, carried_markers, strict=True)
            self._global_markers = tuple(old if old.name == "pivot" else new for old, new in pairs)
        for path, drift in self._match.changed.items():
            place = self._renames.sprite(path)
            own = self._sprites.get(place, {})
            fields = {**changed_fields(stated.get(place, NO_NOTES), NO_NOTES), **own}
            placed = on_frames.get(place, [])
            is_marked = any(fields.values()) or any(it.showing[0] and "markers" in it.fields for it in placed)
            if drift is None or (drift.kind == "redrawn" and not is_marked):
                continue
            if global_pivot and not (fields.get("pivot") or self._new.inherited.notes(place).pivot):
                fields["pivot"] = global_pivot
            if drift.kind == "redrawn":
                if place not in self._restored:
                    self._waiting.setdefault(place, Waiting("redrawn", self._record(path)))
            elif drift.kind == "resized":
                if (in_doubt := digests_in_doubt(placed, drift, awaited)) or any(fields.values()):
                    name = self._aside(place, Waiting("resized", self._record(path), place, None, in_doubt))
                    self._sprites |= {name: fields, place: {}}
                    self._guesses = rekeyed(self._guesses, {place: name})
            else:
                pivot = fields.get("pivot")
                if drift.kind == "moved" and "pivot" not in own:
                    fields.pop("pivot", None)
                self._sprites[place], self._guesses = carried_along(place, fields, self._guesses, drift)
                is_asked = place in self._waiting and self._waiting[place].reason == "moved"
                is_open = pivot and not is_asked and place not in self._restored
                if is_open and self._old.owners.get(path, "") in moved_alike:
                    self._waiting[place] = Waiting("moved", self._record(path), pivot=pivot)

    def _drifts_by_source(self) -> dict[str, list[Drift | None]]:
        """One for each picture that was drawn and is still there. Nothing if no picture has moved."""
        drifts: defaultdict[str, list[Drift | None]] = defaultdict(list)
        if any(self._match.changed.values()):
            for path, record in self._old.pictures.records().items():
                if record.outline.bounds and path not in self._match.missing:
                    drifts[self._old.owners.get(path, "")].append(self._match.changed.get(path))
        return drifts

    def _sources_moved_alike(self) -> set[str]:
        """The sources whose frames have all moved within their canvas, and by the same amount."""
        shared = ((source, shared_drift(drifts)) for source, drifts in self._drifts_by_source().items())
        return {source for source, drift in shared if drift and drift.kind == "moved"}

    def _drift_of_all(self) -> Drift | None:
        return shared_drift([drift for drifts in self._drifts_by_source().values() for drift in drifts])

    def doubt_lists(self, exchanged: Iterable[str], unmoved: Overrides) -> None:
        """A list that plays these pictures may have meant them or their names, so its frames wait.

        The paths are the old ones, as they are in the `unmoved` work.
        """
        lists = (each for each in unmoved.animations if isinstance(each, Animation))
        listed = {frame.sprite for animation in lists for frame in animation.frames}
        names = {
            path: self._aside(path, Waiting("unsure", self._record(path), self._renames.sprite(path)))
            for path in exchanged
            if path in listed
        }
        if names:
            doubted = rename_overrides(
                unmoved, replace(self._renames, sprites={**self._renames.sprites, **names})
            )
            pairs = zip(doubted.animations, self._frames.animations, strict=True)
            self._frames.animations = tuple(new if isinstance(new, Animation) else old for new, old in pairs)
