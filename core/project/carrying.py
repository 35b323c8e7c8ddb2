"""Taking an asset that is open over to its art as it has just been read again."""

import dataclasses

from msgspec.structs import replace

from spritewright.core.assist.art_changes.art_change import ArtChange
from spritewright.core.assist.art_changes.following import ArtVersion, follow_art
from spritewright.core.assist.art_changes.lineage import Lineage
from spritewright.core.model.project import Project, Source
from spritewright.core.model.state import DocumentState
from spritewright.core.project.asset import Asset, with_overrides
from spritewright.core.project.overrides import Overrides, overlay, overrides_of
from spritewright.core.project.relinking import own_sprites, with_source_notes_moved
from spritewright.core.project.sources.renaming import SourceRenames


def carried_over(before: Asset, after: Asset, state: DocumentState) -> tuple[Asset, ArtChange]:
    """Gives `after`, which has only its sources' annotations, those that `before` has of its own.

    `state` is the author's work on `before`, which the change that is returned takes to the new art too.
    """
    after, change = _followed(before, after, state)
    carried = change.apply(DocumentState(before.sheet.annotations, state.project))
    overrides = overrides_of(carried.annotations, change.apply_to_annotations(before.inherited))
    old, new = before.inherited, after.inherited
    staying = (path for path in before.source_atlas.sprites if path in after.source_atlas.sprites)
    fields = with_source_notes_moved(
        overrides.sprites, change.renames, new, staying, lambda path: old.notes(path) == new.notes(path)
    )
    overrides = replace(overrides, sprites=fields)
    if after.project:
        after = with_overrides(replace(after, project=carried.project), overrides)
        is_unsaved = _differs_from_file(overrides, carried.project, after.lineage)
    else:
        annotations = new if overrides == Overrides() else overlay(overrides, new)
        after, is_unsaved = (
            replace(after, sheet=replace(after.sheet, annotations=annotations)),
            annotations != new,
        )
    return replace(after, art_status=replace(after.art_status, is_unsaved=is_unsaved)), change


def started_over(before: Asset, after: Asset, state: DocumentState) -> tuple[Asset, ArtChange]:
    """For an `after` whose own file has been written. Later art is matched against that file's."""
    followed, change = _followed(before, after, state)
    guesses = {**followed.art_status.guesses, **after.art_status.guesses}
    status = replace(
        after.art_status,
        guesses=guesses,
        added=followed.art_status.added | after.art_status.added,
        inserted=followed.art_status.inserted,
    )
    return replace(
        after, art_status=status, lineage=replace(after.lineage, lost_art=followed.lineage.lost_art)
    ), change


def _followed(before: Asset, after: Asset, state: DocumentState) -> tuple[Asset, ArtChange]:
    lineage, status, change = before.lineage, replace(before.art_status, summary=""), ArtChange()
    old, new = _version(before), _version(after)
    if old.atlas != new.atlas or old.is_whole != new.is_whole or _sources(before) != _sources(after):
        edits = SourceRenames(_sources(before), _sources(after), before.sources.sheets)
        lineage, status, change = follow_art(
            lineage, status, state, old, new, edits.sprite, edits.animations()
        )
    if before.project and change.flagged:
        # What only a source refers to is gone when the source drops it, and needs no record.
        own = own_sprites(overrides_of(state.annotations, before.inherited), state.project)
        kept = set(map(change.renames.sprite, own | state.project.art.keys()))
        change = dataclasses.replace(change, flagged={p: r for p, r in change.flagged.items() if p in kept})
    if status.guesses and not change.is_empty:
        # A picture that the work does not use raises no question.
        art = change.apply(state).project.art
        status = replace(status, guesses={path: new for path, new in status.guesses.items() if path in art})
    return replace(after, lineage=lineage, art_status=status), change


def _sources(asset: Asset) -> tuple[Source, ...]:
    return asset.state.project.sources


def _version(asset: Asset) -> ArtVersion:
    return ArtVersion(asset.source_atlas, asset.inherited.animations, is_whole=not asset.sources.faults)


def _differs_from_file(overrides: Overrides, project: Project, lineage: Lineage) -> bool:
    if any(lineage.homes.get(path, path) != path for path in own_sprites(overrides, project)):
        return True
    originals = lineage.originals.animations
    return any(
        originals.get((each.name, each.frames), each).frames != each.frames for each in overrides.animations
    )
