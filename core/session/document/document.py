"""An open file: its art as last read, and the history of the author's edits."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.assist.art_changes.art_change import ArtChange
from spritewright.core.editing.history import History
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
from spritewright.core.model.state import DocumentState
from spritewright.core.project.asset import Asset
from spritewright.core.session.document.absorbing import (
    Absorbed,
    FileState,
    absorb,
    absorb_other_sources,
    absorb_save,
    first_file_state,
    has_edited_sources,
    has_stored_sources_back,
)
from spritewright.core.session.document.returning import OriginalSteps
from spritewright.core.session.document.snapshot import Snapshot
from spritewright.core.storage.stamps import identity_of, stamp_of

_HISTORY_ENTRIES = 4_000_000
"""Each step holds a table of all annotated sprites, so a larger sheet keeps fewer steps."""


@dataclass(frozen=True, eq=False)
class Version:
    """A document at one moment: the committed state, and the file as it was known then."""

    state: DocumentState
    file: FileState
    lacks_file: bool = False
    """The file was there and is gone, so the editor has the only copy."""

    @cached_property
    def is_dirty(self) -> bool:
        state, saved = self.state, self.file.saved
        differs = (
            state != saved if self.file.snapshot.asset.project else state.annotations != saved.annotations
        )
        return differs or self.lacks_file or self.file.snapshot.asset.art_status.is_unsaved


class Document:
    """An open sheet or project, with its undo history.

    One thread changes it. Another may take `version` at any time, which is replaced whole after each change.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        file = first_file_state(snapshot)
        self.version = Version(file.saved, file)
        self.history = History(file.saved, max(_HISTORY_ENTRIES // max(len(self.atlas.sprites), 400), 100))
        self._draft: DocumentState | None = None
        self._originals = OriginalSteps()
        self.expects_file = snapshot.stamps.get(self.path) is not None
        self.folder_identity = identity_of(self.path.parent)

    @property
    def file(self) -> FileState:
        return self.version.file

    @file.setter
    def file(self, file: FileState) -> None:
        self._publish(file, self.version.lacks_file)

    @property
    def snapshot(self) -> Snapshot:
        return self.file.snapshot

    @property
    def path(self) -> Path:
        return self.snapshot.asset.path

    @property
    def is_project(self) -> bool:
        return self.snapshot.asset.project is not None

    @property
    def is_dirty(self) -> bool:
        return self.version.is_dirty

    @property
    def atlas(self) -> Atlas:
        return self.snapshot.asset.sheet.atlas

    @property
    def committed(self) -> DocumentState:
        return self.version.state

    @property
    def state(self) -> DocumentState:
        """What is shown: the preview of a gesture if there is one."""
        return self._draft or self.committed

    @property
    def sheet(self) -> Sheet:
        return replace(self.snapshot.asset.sheet, annotations=self.state.annotations)

    def as_asset(self) -> Asset:
        """The file as it would open after a save, for work on another thread."""
        return self.snapshot.asset.with_state(self.committed)

    def preview(self, state: DocumentState | None) -> None:
        if state != self._draft:
            self._draft = state

    def commit(self, label: str, state: DocumentState, series: Hashable = None) -> None:
        """Adds a step to the history. Commands call `Session.edit`, which also updates the selection."""
        self._draft = None
        self.history.push(label, state, series)
        self._publish(self.file, self.version.lacks_file)

    def amend(self, state: DocumentState) -> None:
        """Makes a further change part of the latest step."""
        self.history.amend(state)
        self._publish(self.file, self.version.lacks_file)

    def go_to(self, position: int) -> None:
        self._draft = None
        self.history.go_to(position)
        self._publish(self.file, self.version.lacks_file)

    def rewrite(self, change: Callable[[DocumentState], DocumentState]) -> None:
        """Changes the state in a way that undo does not take back and that is not an unsaved edit."""
        change = self._originals.following(change)
        self.history.rewrite(change)
        self.file = replace(self.file, saved=change(self.file.saved))

    def absorb(self, snapshot: Snapshot) -> list[Problem]:
        """Merges what changed on disk into every step of the history. Returns the new conflicts."""
        if has_edited_sources(self.file, snapshot):
            self._take_sources(snapshot)
            return []
        if has_stored_sources_back(self.file, snapshot):
            # The merge would otherwise take what these sources bring for an edit of the file.
            self._take_sources(snapshot)
            file = replace(self.file, base=self.file.saved.annotations)
            absorbed = absorb(file, self.committed, replace(snapshot, change=ArtChange()))
            absorbed = replace(absorbed, file=replace(absorbed.file, snapshot=snapshot))
        else:
            absorbed = absorb(self.file, self.committed, snapshot)
        self._take_merged(absorbed)
        return list(absorbed.new_conflicts)

    def mark_saved(self, state: DocumentState, snapshot: Snapshot) -> None:
        """`snapshot` is of the file that `state` was just written to."""
        self.history.end_series()
        self._take_merged(absorb_save(self.file, self.committed, state, snapshot))
        self.look_for_file()

    def look_for_file(self, is_expected: bool = False) -> None:
        """Notes whether the file has gone missing, which makes the document unsaved."""
        exists = stamp_of(self.path) is not None
        self.folder_identity = identity_of(self.path.parent) or self.folder_identity
        self.expects_file = self.expects_file or is_expected or exists
        self._publish(self.file, self.expects_file and not exists)

    def _take_sources(self, snapshot: Snapshot) -> None:
        absorbed = absorb_other_sources(self.file, snapshot)
        update = self._originals.following(absorbed.update, self.snapshot, snapshot)
        self._take(Absorbed(replace(absorbed.file, saved=update(self.file.saved)), update))

    def _take_merged(self, absorbed: Absorbed) -> None:
        self._originals.outdate()
        self._take(replace(absorbed, update=self._originals.following(absorbed.update)))

    def _take(self, absorbed: Absorbed) -> None:
        self._draft = None
        self.history.rewrite(absorbed.update)
        self.file = absorbed.file

    def _publish(self, file: FileState, lacks_file: bool) -> None:
        old = self.version
        if old.state is not self.history.current or old.file is not file or old.lacks_file != lacks_file:
            self.version = Version(self.history.current, file, lacks_file)
