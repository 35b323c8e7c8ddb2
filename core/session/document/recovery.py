"""Keeping unsaved work in a file of its own, and finding what a killed editor left behind.

An editor holds a lock on its recovery file for as long as it lives, and the system lets go of it when the
process dies. A file whose lock is free has therefore been abandoned.
"""

import logging
import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.assist.art_changes.recording import first_records
from spritewright.core.editing.merge import StateMerge
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.problem import Problem
from spritewright.core.model.project import Project
from spritewright.core.model.state import DocumentState
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.asset import Asset
from spritewright.core.project.file import decode_project, encode_project
from spritewright.core.project.overrides import Overrides, overlay, overrides_of
from spritewright.core.project.relinking import own_sprites, relink
from spritewright.core.project.sources.loading import LoadedSources
from spritewright.core.session.document.absorbing import with_conflicts
from spritewright.core.session.document.document import Document, Version
from spritewright.core.session.document.snapshot import Snapshot, read_again, read_document, snapshot_of
from spritewright.core.storage.cache import NO_CACHE, user_cache
from spritewright.core.storage.home import own_folder
from spritewright.core.storage.read_files import read_metadata
from spritewright.core.storage.stamps import stamp_of
from spritewright.core.storage.write_files import write_files
from spritewright.core.workflows.open import open_project

_INTERVAL_SECONDS = 1.0

_log = logging.getLogger(__name__)


class _RecoveryFile(Struct):
    """The content of a recovery file.

    `work` and `base` are project files. For a plain sheet, `work` holds what differs from that sheet.

    `base` is the file as it was when the work was done, as what differs from `work`.
    """

    recovery_version: Literal[1]
    path: bytes
    is_project: bool
    work: msgspec.Raw
    base: msgspec.Raw


def _encoded(version: Version, art: Mapping[str, str]) -> bytes:
    asset, state = version.file.snapshot.asset, version.state
    ours = encode_project(replace(state.project, art=art), state.annotations, asset.inherited)
    base = encode_project(version.file.saved.project, asset.sheet.annotations, state.annotations)
    path, is_project = os.fsencode(asset.path), asset.project is not None
    return msgspec.json.encode(_RecoveryFile(1, path, is_project, msgspec.Raw(ours), msgspec.Raw(base)))


def _fitted_to(
    asset: Asset, project: Project, overrides: Overrides, old_project: Project, reversal: Overrides
) -> tuple[DocumentState, DocumentState]:
    """The work and its base, on the art as it is now."""
    sources = asset.sources if asset.project else LoadedSources(asset.sheet)
    work = relink(project, overrides, sources, NO_CACHE)
    annotations = overlay(work.overrides, asset.inherited)
    base = relink(replace(old_project, art=project.art), reversal, sources, NO_CACHE)
    # Records that were only taken for the recovery file, and still fit, have done their job.
    saved, fitting = asset.state.project.art, asset.source_atlas.sprites.keys() - work.status.changed
    art = {path: record for path, record in work.project.art.items() if path in saved or path not in fitting}
    work, base_project = (
        replace(work, project=replace(work.project, art=art)),
        replace(base.project, art=saved),
    )
    return DocumentState(annotations, work.project), DocumentState(
        overlay(base.overrides, annotations), base_project
    )


def _folder() -> Path:
    return own_folder("data") / "recovery"


def _lock_for(file: Path) -> FileLock:
    return FileLock(file.with_suffix(".lock"), timeout=0, thread_local=False)


def _remove(file: Path, lock: FileLock) -> None:
    with suppress(OSError):
        file.unlink(missing_ok=True)
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)


class Autosave:
    """Writes a document's unsaved work to a recovery file every second.

    It has its own thread, because the window's loop stops while it is minimised.

    `fault` says why the work could not be kept.
    """

    def __init__(self, document: Document) -> None:
        self.fault: str | None = None
        self._document = document
        self._file = _folder() / f"{os.urandom(8).hex()}.json"
        self._lock = _lock_for(self._file)
        self._kept: Version | None = None
        self._taken: tuple[Snapshot | None, dict[str, str]] = None, {}
        self._writing = threading.Lock()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="autosave", daemon=True)
        self._thread.start()

    def keep_now(self) -> None:
        with self._writing:
            try:
                self._keep()
                self.fault = None
            except (SpritewrightError, OSError) as error:
                if self.fault is None:
                    _log.warning("unsaved work cannot be kept for recovery: %s", error)
                self.fault = f"unsaved work cannot be kept for recovery: {error}"

    def close(self, keep: bool) -> None:
        """With `keep`, unsaved work is left to be offered at the next start."""
        self._stopping.set()
        self._thread.join()
        if keep:
            self.keep_now()
        if keep and self._kept:
            self._lock.release()
        else:
            _remove(self._file, self._lock)

    def _run(self) -> None:
        while not self._stopping.wait(_INTERVAL_SECONDS):
            self.keep_now()

    def _keep(self) -> None:
        version = self._document.version
        if not version.is_dirty:
            if self._kept:
                self._file.unlink(missing_ok=True)
            self._kept = None
        elif version is not self._kept:
            content = _encoded(version, self._records(version))
            if not self._lock.is_locked:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._lock.acquire()
            write_files({self._file: content})
            self._kept = version

    def _records(self, version: Version) -> Mapping[str, str]:
        """The state's own, and those that its unsaved work needs if the art changes before the restore."""
        snapshot, state = version.file.snapshot, version.state
        taken = self._taken[1] if self._taken[0] is snapshot else {}
        asset = snapshot.asset
        used = own_sprites(overrides_of(state.annotations, asset.inherited), state.project)
        if lacking := (used & asset.source_atlas.sprites.keys()) - state.project.art.keys() - taken.keys():
            known = {*state.project.art, *taken}
            taken |= first_records(lacking, asset.source_atlas, asset.inherited, known, user_cache())
        self._taken = snapshot, taken
        return {**taken, **state.project.art}


class Abandoned:
    """Work that an editor left unsaved. It is reserved for this process until `release` or `discard`."""

    def __init__(self, file: Path, lock: FileLock) -> None:
        self._file, self._lock = file, lock
        self._content = msgspec.json.decode(read_metadata(file), type=_RecoveryFile)
        self.path = Path(os.fsdecode(self._content.path))
        self.modified = file.stat().st_mtime

    def restore(self, progress: Progress = no_progress) -> Document:
        """The document as it is on disk now, with the recovered work merged in as one unsaved step."""
        project, overrides = decode_project(bytes(self._content.work), self._file)
        old_project, reversal = decode_project(bytes(self._content.base), self._file)
        has_file = not self._content.is_project or stamp_of(self.path) is not None
        if has_file:
            document = Document(read_document(self.path, progress))
        else:
            document = Document(
                snapshot_of(open_project(self.path, project, progress=progress, packed=False), progress)
            )
        # The work names its sprites as its own sources do, which may not be the saved ones.
        own_sources = replace(document.committed.project, sources=project.sources)
        if project.sources != old_project.sources and (
            snapshot := read_again(document.snapshot, own_sources, progress)
        ):
            document.absorb(snapshot)
        work, base = _fitted_to(document.snapshot.asset, project, overrides, old_project, reversal)
        disk = (
            document.file.saved if document.is_project else replace(document.file.saved, project=old_project)
        )
        conflicts: list[Problem] = []
        merged = StateMerge(base, disk).apply(work, conflicts) if has_file else work
        document.commit("Recover unsaved work", merged)
        document.file = with_conflicts(document.file, conflicts, base, disk, work, merged)
        document.look_for_file(is_expected=True)
        return document

    def release(self) -> None:
        self._lock.release()

    def discard(self) -> None:
        _remove(self._file, self._lock)


def find_abandoned() -> list[Abandoned]:
    """The latest first. A file that cannot be read is left alone: a later version may have written it."""
    found = []
    for file in _folder().glob("[!.]*.json"):
        lock = _lock_for(file)
        try:
            lock.acquire()
            found.append(Abandoned(file, lock))
        except (Timeout, OSError, SpritewrightError, msgspec.MsgspecError):
            lock.release()
    return sorted(found, key=lambda work: -work.modified)
