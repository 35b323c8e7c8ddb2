"""The author's answers about pictures that matching could not place, and about new ones."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from spritewright.core.assist.art_changes.art_change import hitting_frames, with_hitting_frames
from spritewright.core.assist.art_changes.record import without_flags
from spritewright.core.assist.art_changes.series import SeriesIndex
from spritewright.core.assist.follow.guesses import with_key_statuses
from spritewright.core.editing.renaming import Renames, rename
from spritewright.core.model.annotations import NO_NOTES, Annotations, Notes
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.rules import HitRule, Rule
from spritewright.core.model.state import DocumentState


def relinked(state: DocumentState, links: Mapping[str, str]) -> DocumentState:
    """Gives the work on some pictures to the sprites named, all at once. A path may be linked to itself.

    A sprite keeps those of its own notes that the incoming ones do not replace. The old fingerprint comes
    along, so art that has moved on its canvas is then found to have drifted.
    """
    before, moves = state.annotations, {old: new for old, new in links.items() if old != new}
    art = {
        path: without_flags(record) if path in links else record for path, record in state.project.art.items()
    }
    state = rename(replace(state, project=replace(state.project, art=art)), Renames(moves))
    notes = {new: before.notes(new) for new in moves.values() if new not in moves}
    for old, new in moves.items():
        notes[new] = _merged(notes.get(new, NO_NOTES), before.notes(old))
    return replace(state, annotations=state.annotations.with_notes(notes))


def _merged(own: Notes, incoming: Notes) -> Notes:
    kept = tuple(marker for marker in own.markers if not incoming.marker(marker.name))
    return Notes(incoming.pivot or own.pivot, incoming.markers + kept, incoming.slice or own.slice)


def discarded(state: DocumentState, paths: Collection[str], atlas: Atlas) -> DocumentState:
    """Drops the notes of these sprites. One that is gone also leaves its animations and the stage."""
    before, project = state.annotations, state.project
    gone = {path for path in paths if path not in atlas.sprites}
    animations = tuple(
        replace(animation, frames=tuple(frame for frame in animation.frames if frame.sprite not in gone))
        for animation in before.animations
    )
    after = replace(before.with_notes(dict.fromkeys(paths, NO_NOTES)), animations=animations)

    def fitted(rule: Rule) -> Rule:
        hits = hitting_frames(rule, before) if isinstance(rule, HitRule) else None
        return with_hitting_frames(rule, hits, after) if hits and isinstance(rule, HitRule) else rule

    actors = (replace(a, sprite="") if a.sprite in gone and not a.sheet else a for a in project.stage.actors)
    project = replace(
        project,
        rules=tuple(map(fitted, project.rules)),
        stage=replace(project.stage, actors=tuple(actors)),
        art={path: record for path, record in project.art.items() if path not in paths},
        guesses={path: own for path, own in project.guesses.items() if path not in paths},
    )
    return DocumentState(after, project)


def neighbours_notes(
    annotations: Annotations, atlas: Atlas, added: Collection[str], inserted: Collection[str]
) -> dict[str, Notes]:
    """What to offer each new sprite that has no notes: those of the sprite before it, or else after it.

    Between two neighbours it gets only the markers that both have, so that a hitbox does not spread.
    """
    bare = {path for path in added if path in atlas.sprites and path not in annotations.sprites}
    if not bare:
        return {}
    runs: list[list[str]] = [[frame.sprite for frame in each.frames] for each in annotations.animations]
    offers: dict[str, Notes] = {}
    for run in (*runs, *SeriesIndex(atlas.sprites).members.values()):
        # In a series that is new as a whole, as after a first cut, only later arrivals count.
        wanting = bare.intersection(run, inserted) if all(path in added for path in run) else bare
        waiting: list[str] = []
        before = None
        for path in (*run, None):
            if path in wanting:
                waiting.append(path)
                continue
            after = None if path is None else annotations.notes(path)
            for each in waiting:
                offers.setdefault(each, _between(before, after))
            waiting, before = [], after
    return {path: notes for path, notes in offers.items() if notes != NO_NOTES}


def _between(before: Notes | None, after: Notes | None) -> Notes:
    if before is None or after is None:
        return before or after or NO_NOTES
    shared = tuple(marker for marker in before.markers if after.marker(marker.name))
    return Notes(before.pivot or after.pivot, shared, before.slice if after.slice else None)


def with_offers_taken(state: DocumentState, offers: Mapping[str, Notes]) -> DocumentState:
    """Gives new sprites the notes offered. Their markers count as guesses, which Follow may improve on."""
    annotations, guesses = state.annotations.with_notes(offers), state.project.guesses
    for name in {marker.name for notes in offers.values() for marker in notes.markers}:
        paths = (path for path, notes in offers.items() if notes.marker(name))
        guesses = with_key_statuses(guesses, annotations, name, dict.fromkeys(paths, "guess"))
    return DocumentState(annotations, replace(state.project, guesses=guesses))
