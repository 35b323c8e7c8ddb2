"""An open file: its art as last read, and the history of the author's work on it."""

from collections.abc import Callable, Hashable, Mapping
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.editing.animations import rename_sprites
from spritewright.core.editing.history import History
from spritewright.core.editing.merge import Merge
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.problem import Problem
from spritewright.core.model.project import Project, Source
from spritewright.core.model.sheet import Sheet
from spritewright.core.project.asset import Asset
from spritewright.core.project.overrides import overlay, overrides_of
from spritewright.core.session.document.prefixes import changed_under_prefixes
from spritewright.core.session.document.snapshot import Snapshot
from spritewright.core.session.document.state import Alternative, DocumentState, StateMerge, renamed
from spritewright.core.storage.stamps import stamp_of

_HISTORY_ENTRIES = 4_000_000
"""Each step holds a table of all annotated sprites, so a larger sheet keeps fewer steps."""


class Document:
    """Change it from one thread only. Other threads may read `snapshot`, `committed` and `is_dirty`.

    `saved` is the work that the file holds. `conflicts` are from reloads since the last save, and `theirs`
    settles them the file's way. `replaced` brings back edits that were saved here and then written over.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        asset = snapshot.asset
        self.snapshot = snapshot
        self.saved = DocumentState(asset.sheet.annotations, asset.project or Project())
        most_steps = max(_HISTORY_ENTRIES // max(len(asset.sheet.atlas.sprites), 400), 100)
        self.history = History(self.saved, most_steps)
        self.conflicts: tuple[Problem, ...] = ()
        self.theirs: Alternative | None = None
        self.replaced: Alternative | None = None
        self._base = asset.sheet.annotations
        self._unedited: Annotations | None = None
        """What the file would hold without the edits that were saved here. None until some are."""
        self._draft: DocumentState | None = None
        self._dirtiness: tuple[DocumentState, DocumentState, bool] = (self.saved, self.saved, False)
        self._expects_file = snapshot.stamps.get(asset.path) is not None
        self._lacks_file = False

    @property
    def path(self) -> Path:
        return self.snapshot.asset.path

    @property
    def is_project(self) -> bool:
        return self.snapshot.asset.project is not None

    @property
    def atlas(self) -> Atlas:
        return self.snapshot.asset.sheet.atlas

    @property
    def committed(self) -> DocumentState:
        return self.history.current

    @property
    def state(self) -> DocumentState:
        """What is shown: the preview of a gesture if there is one."""
        return self._draft or self.committed

    @property
    def sheet(self) -> Sheet:
        return replace(self.snapshot.asset.sheet, annotations=self.state.annotations)

    @property
    def is_dirty(self) -> bool:
        state, saved = self.committed, self.saved
        known = self._dirtiness
        if known[0] is not state or known[1] is not saved:
            differs = state != saved if self.is_project else state.annotations != saved.annotations
            known = self._dirtiness = state, saved, differs
        return known[2] or self._lacks_file

    def as_asset(self) -> Asset:
        """The file as it would open after a save, for work on another thread."""
        asset, state = self.snapshot.asset, self.committed
        sheet = replace(asset.sheet, annotations=state.annotations)
        return replace(asset, sheet=sheet, project=asset.project and state.project)

    def preview(self, state: DocumentState | None) -> None:
        if state != self._draft:
            self._draft = state

    def commit(self, label: str, state: DocumentState, series: Hashable = None) -> None:
        self._draft = None
        self.history.push(label, state, series)

    def go_to(self, position: int) -> None:
        self._draft = None
        self.history.go_to(position)

    def rewrite(self, change: Callable[[DocumentState], DocumentState]) -> None:
        """Changes the work in a way that undo does not take back and that is not an unsaved edit."""
        self.history.rewrite(change)
        self.saved = change(self.saved)

    def mark_saved(self, state: DocumentState, snapshot: Snapshot) -> None:
        """`snapshot` is of the file that `state` was just written to."""
        self.saved, self.conflicts, self.theirs = state, (), None
        if self._unedited is None:
            self._unedited = self._base
        self.history.end_series()
        if snapshot.asset.project:
            # A project holds everything, so whatever reads back differently has changed in its sources.
            self._base = state.annotations
            self.absorb(snapshot)
        else:
            self._base = _with_vanished(snapshot.asset.sheet, state.annotations)
            self.snapshot = snapshot
        self.look_for_file()

    def look_for_file(self, is_expected: bool = False) -> None:
        """While a file that was there is gone, the editor has the only copy, which counts as unsaved."""
        exists = stamp_of(self.path) is not None
        self._expects_file = self._expects_file or is_expected or exists
        self._lacks_file = self._expects_file and not exists

    def absorb(self, snapshot: Snapshot) -> list[Problem]:
        """Merges what changed on disk into every state of the history. Returns the new conflicts."""
        if snapshot.stored_project is None and _sources(snapshot) != _sources(self.snapshot):
            self._take_edited_sources(snapshot)
            return []
        # Sources that are edited here but not on disk name their sprites differently, which is no rename.
        is_passing = snapshot.stored_project and _sources(self.snapshot) != self.saved.project.sources
        sheet, renames = snapshot.asset.sheet, {} if is_passing else snapshot.renames
        base = DocumentState(rename_sprites(self._base, renames), self.saved.project)
        stored = DocumentState(
            _with_vanished(sheet, base.annotations), snapshot.stored_project or base.project
        )
        # The file may still use a sprite's old name, or lack the notes of one that has come back.
        meant = _with_returned(
            rename_sprites(stored.annotations, renames), base.annotations, self.atlas, sheet.atlas
        )
        disk, mine = replace(stored, annotations=meant), renamed(self.committed, renames)
        merge, conflicts = StateMerge(base, disk), list[Problem]()
        merge.apply(mine, conflicts)
        snapshots = self.snapshot.asset, snapshot.asset
        self.history.rewrite(
            lambda state: changed_under_prefixes(
                state, snapshots, lambda w: merge.apply(renamed(w, renames), [])
            )
        )
        self.theirs = self.theirs and self.theirs.renamed(renames)
        if conflicts:
            self.note_conflicts(conflicts, base, disk, mine)
        self._note_replaced(base.annotations, meant, renames)
        self.saved = _still_saved(renamed(self.saved, renames).annotations, base.annotations, stored)
        self.snapshot, self._base, self._draft = snapshot, stored.annotations, None
        return conflicts

    def note_conflicts(
        self, conflicts: list[Problem], base: DocumentState, disk: DocumentState, mine: DocumentState
    ) -> None:
        """Call once the merge of these three is the committed work."""
        self.conflicts = tuple(dict.fromkeys((*self.conflicts, *conflicts)))
        yielding = self.theirs.applied_to(mine) if self.theirs else mine
        self.theirs = Alternative(self.committed, StateMerge(base, yielding).apply(disk, []))

    def _note_replaced(self, base: Annotations, disk: Annotations, renames: Mapping[str, str]) -> None:
        """A program that generates the file knows nothing of what was saved into it."""
        now, wanted = self.committed, self.committed.annotations
        if self._unedited is not None:
            unedited = rename_sprites(self._unedited, renames)
            wanted = Merge(disk, Merge(unedited, disk).apply(base)).apply(wanted)
            self._unedited = Merge(base, unedited).apply(disk)
        other = replace(now, annotations=wanted)
        if self.replaced:
            other = StateMerge(now, self.replaced.renamed(renames).applied_to(now)).apply(other, [])
        self.replaced = None if other == now else Alternative(now, other)

    def _take_edited_sources(self, snapshot: Snapshot) -> None:
        """The author's edit has renamed whatever needed it. Sources' own annotations come and go with it."""
        old, new = self.snapshot.asset.inherited, snapshot.asset.inherited
        before, after = (
            [replace(s, prefix="") for s in _sources(each)] for each in (self.snapshot, snapshot)
        )
        if before != after and old != new:
            self.rewrite(lambda w: replace(w, annotations=overlay(overrides_of(w.annotations, old), new)))
        self.snapshot, self._base, self._draft = snapshot, snapshot.asset.sheet.annotations, None
        self._unedited = None


def _sources(snapshot: Snapshot) -> tuple[Source, ...]:
    return snapshot.asset.project.sources if snapshot.asset.project else ()


def _still_saved(saved: Annotations, base: Annotations, stored: DocumentState) -> DocumentState:
    """The file's content, plus what the author let a lossy save leave out unless the file contradicts it."""
    contradictions: list[Problem] = []
    merged = Merge(base, stored.annotations).apply(saved, contradictions)
    return stored if contradictions else replace(stored, annotations=merged)


def _with_vanished(sheet: Sheet, known: Annotations) -> Annotations:
    """A sprite that is gone from the file has not had its annotations deleted."""
    disk, present = sheet.annotations, sheet.atlas.sprites
    gone = {p: notes for p, notes in known.sprites.items() if p not in present and p not in disk.sprites}
    return disk.with_notes(gone) if gone else disk


def _with_returned(disk: Annotations, known: Annotations, old_atlas: Atlas, atlas: Atlas) -> Annotations:
    """Nor has one that comes back without them."""
    if atlas is old_atlas:
        return disk
    returned = {}
    for path, old in known.sprites.items():
        if path in atlas.sprites and path not in old_atlas.sprites:
            new = disk.notes(path)
            returned[path] = Notes(new.pivot or old.pivot, new.markers or old.markers, new.slice or old.slice)
    return disk.with_notes(returned) if returned else disk
