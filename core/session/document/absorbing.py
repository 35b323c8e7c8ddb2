"""Bringing what changed on disk into an open document, as pure functions."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.assist.art_changes.art_change import ArtChange
from spritewright.core.assist.art_changes.series import is_set_aside
from spritewright.core.editing.merge import Merge, StateMerge
from spritewright.core.editing.renaming import Renames, rename_annotations
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.problem import Problem
from spritewright.core.model.project import Source
from spritewright.core.model.sheet import Sheet
from spritewright.core.model.state import DocumentState
from spritewright.core.project.overrides import overlay, overrides_of
from spritewright.core.session.document.snapshot import Snapshot


class Alternative(Struct, frozen=True):
    """The other outcome of a reload that could not keep both sides, which the author can still choose."""

    taken: DocumentState
    other: DocumentState

    def applied_to(self, state: DocumentState) -> DocumentState:
        """Switches to the other outcome, and keeps the edits that were made since."""
        return StateMerge(self.taken, state).apply(self.other, [])

    def carried(self, change: ArtChange) -> "Alternative":
        return Alternative(change.apply(self.taken), change.apply(self.other))


class FileState(Struct, frozen=True):
    """What an open document knows about its file."""

    snapshot: Snapshot
    saved: DocumentState
    """The state in which the document has no unsaved edits."""
    base: Annotations
    """The annotations as last read or written, which the next reload is compared with."""
    unedited: Annotations | None = None
    """What the file would hold without the edits that were saved here. None until some are."""
    conflicts: tuple[Problem, ...] = ()
    """What changed both on disk and here since the last save. The editor's values were kept."""
    theirs: Alternative | None = None
    """Resolves the conflicts with the file's values instead."""
    replaced: Alternative | None = None
    """Brings back edits that were saved here, and that another program then wrote over."""


class Absorbed(Struct, frozen=True):
    """The outcome of a reload or a save. `update` must be applied to every step of the history."""

    file: FileState
    update: Callable[[DocumentState], DocumentState] = lambda state: state
    new_conflicts: tuple[Problem, ...] = ()


def first_file_state(snapshot: Snapshot) -> FileState:
    return FileState(snapshot, snapshot.asset.state, snapshot.asset.sheet.annotations)


def absorb(file: FileState, current: DocumentState, snapshot: Snapshot) -> Absorbed:
    """Merges three values for each field: as last read, as in `snapshot`, and as in the editor."""
    if has_edited_sources(file, snapshot):
        return absorb_other_sources(file, snapshot)
    change, new = snapshot.change, snapshot.asset
    saved, mine = change.apply(file.saved), change.apply(current)
    base = DocumentState(change.apply_to_annotations(file.base), saved.project)
    if new.project:
        # A source's notes vanish with its sprites, unless they have unsaved edits.
        edited = {
            p: notes for p, notes in base.annotations.sprites.items() if notes != mine.annotations.notes(p)
        }
        on_disk = meant = _with_notes_of_vanished(
            new.sheet, Annotations({} if snapshot.stored_project else edited)
        )
    else:
        on_disk = _with_notes_of_vanished(new.sheet, base.annotations)
        # The file may still use a sprite's old name, or lack the notes of one that has come back.
        lost = {
            old: path
            for old, path in change.renames.sprites.items()
            if old not in new.sheet.atlas.sprites and not is_set_aside(old)
        }
        meant = rename_annotations(on_disk, Renames(lost))
        meant = _with_notes_of_returned(
            meant, base.annotations, file.snapshot.asset.sheet.atlas, new.sheet.atlas
        )
    stored = DocumentState(on_disk, snapshot.stored_project or base.project)
    disk = replace(stored, annotations=meant)
    merge, conflicts = StateMerge(base, disk), list[Problem]()
    merged = merge.apply(mine, conflicts)
    file = FileState(
        snapshot,
        _still_saved(saved.annotations, base.annotations, stored),
        stored.annotations,
        file.unedited and change.apply_to_annotations(file.unedited),
        file.conflicts,
        file.theirs and file.theirs.carried(change),
        file.replaced and file.replaced.carried(change),
    )
    file = _with_replaced_edits(
        with_conflicts(file, conflicts, base, disk, mine, merged), base.annotations, meant, merged
    )
    return Absorbed(file, lambda state: merge.apply(change.apply(state), []), tuple(conflicts))


def has_edited_sources(file: FileState, snapshot: Snapshot) -> bool:
    """Whether `snapshot` was read because the author changed the sources here."""
    return snapshot.stored_project is None and _sources(snapshot) != _sources(file.snapshot)


def has_stored_sources_back(file: FileState, snapshot: Snapshot) -> bool:
    """Whether the project's file was read again, with its own sources, while unsaved ones were shown."""
    return snapshot.stored_project is not None and _sources(file.snapshot) != file.saved.project.sources


def absorb_save(
    file: FileState, current: DocumentState, saved: DocumentState, snapshot: Snapshot
) -> Absorbed:
    """Takes in `snapshot`, which was read from the file that `saved` has just been written to."""
    file = replace(file, saved=saved, unedited=file.unedited or file.base, conflicts=(), theirs=None)
    if snapshot.asset.project:
        # A project holds everything, so whatever reads back differently has changed in its sources.
        return absorb(replace(file, base=saved.annotations), current, snapshot)
    base = _with_notes_of_vanished(snapshot.asset.sheet, saved.annotations)
    return Absorbed(replace(file, snapshot=snapshot, base=base))


def with_conflicts(
    file: FileState,
    conflicts: list[Problem],
    base: DocumentState,
    disk: DocumentState,
    mine: DocumentState,
    merged: DocumentState,
) -> FileState:
    """Records the conflicts of a merge, with the state that the file's values would have given."""
    if not conflicts:
        return file
    yielding = file.theirs.applied_to(mine) if file.theirs else mine
    theirs = Alternative(merged, StateMerge(base, yielding).apply(disk, []))
    return replace(file, conflicts=tuple(dict.fromkeys((*file.conflicts, *conflicts))), theirs=theirs)


def _with_replaced_edits(
    file: FileState, base: Annotations, disk: Annotations, merged: DocumentState
) -> FileState:
    """Records the saved edits that are gone, as they are when a program generates the file anew."""
    wanted, unedited = merged.annotations, file.unedited
    if unedited is not None:
        with_saved_edits = Merge(unedited, disk).apply(base)
        wanted = Merge(disk, with_saved_edits).apply(wanted)
        unedited = Merge(base, unedited).apply(disk)
    other = replace(merged, annotations=wanted)
    if file.replaced:
        other = StateMerge(merged, file.replaced.applied_to(merged)).apply(other, [])
    return replace(file, unedited=unedited, replaced=None if other == merged else Alternative(merged, other))


def absorb_other_sources(file: FileState, snapshot: Snapshot) -> Absorbed:
    """Takes in the art of other sources, and merges nothing. Their own annotations come and go with it."""
    change = snapshot.change
    old, new = change.apply_to_annotations(file.snapshot.asset.inherited), snapshot.asset.inherited

    def update(state: DocumentState) -> DocumentState:
        state = change.apply(state)
        return (
            state
            if old == new
            else replace(state, annotations=overlay(overrides_of(state.annotations, old), new))
        )

    theirs, replaced = (each and each.carried(change) for each in (file.theirs, file.replaced))
    base = snapshot.asset.sheet.annotations
    return Absorbed(
        FileState(snapshot, update(file.saved), base, None, file.conflicts, theirs, replaced), update
    )


def _sources(snapshot: Snapshot) -> tuple[Source, ...]:
    return snapshot.asset.state.project.sources


def _still_saved(saved: Annotations, base: Annotations, stored: DocumentState) -> DocumentState:
    """The file's content, plus what the author let a lossy save leave out unless the file contradicts it."""
    contradictions: list[Problem] = []
    merged = Merge(base, stored.annotations).apply(saved, contradictions)
    return stored if contradictions else replace(stored, annotations=merged)


def _with_notes_of_vanished(sheet: Sheet, known: Annotations) -> Annotations:
    """Keeps the notes of sprites that are gone from the file, since nobody meant to delete those."""
    disk, present = sheet.annotations, sheet.atlas.sprites
    gone = {p: notes for p, notes in known.sprites.items() if p not in present and p not in disk.sprites}
    return disk.with_notes(gone) if gone else disk


def _with_notes_of_returned(
    disk: Annotations, known: Annotations, old_atlas: Atlas, atlas: Atlas
) -> Annotations:
    """Gives a sprite that has come back into the file the notes that it had, where the file has none."""
    if atlas is old_atlas:
        return disk
    returned = {}
    for path, old in known.sprites.items():
        if path in atlas.sprites and path not in old_atlas.sprites:
            new = disk.notes(path)
            returned[path] = Notes(new.pivot or old.pivot, new.markers or old.markers, new.slice or old.slice)
    return disk.with_notes(returned) if returned else disk
