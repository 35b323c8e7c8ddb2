"""Keeping unsaved work in a file of its own, and finding what a killed editor left behind.

An editor holds a lock on its recovery file for as long as it lives, and the system lets go of it when the
process dies. A file whose lock is free has therefore been abandoned.
"""

import logging
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from spritewright.core.editing.merge import merge_projects
from spritewright.core.errors import SpritewrightError
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.asset import load_project
from spritewright.core.project.file import decode_project
from spritewright.core.project.file_writing import encode_project
from spritewright.core.project.migration import recovered_work, stored_work
from spritewright.core.project.rebasing import view
from spritewright.core.project.work import Work, work_of
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.snapshot import read_again, read_document, snapshot_of
from spritewright.core.session.document.version import Step, Version
from spritewright.core.storage.home import own_folder
from spritewright.core.storage.read_files import read_metadata
from spritewright.core.storage.stamps import stamp_of
from spritewright.core.storage.write_files import write_files

_INTERVAL_SECONDS = 1.0

_log = logging.getLogger(__name__)


class _RecoveryFile(Struct):
    """The content of a recovery file.

    `work` and `base` are project files on one reading of the art, which `work` records. `base` is the file
    as it was when the work was done. For a plain sheet, both hold all of its annotations.
    """

    recovery_version: Literal[1, 2]
    path: bytes
    is_project: bool
    work: msgspec.Raw
    base: msgspec.Raw


def _encoded(version: Version) -> bytes:
    asset, reading = version.snapshot.asset, version.reading
    work = encode_project(work_of(version.state, reading))
    base = encode_project(work_of(view(asset.work, reading), reading), with_art=False)
    path, is_project = os.fsencode(asset.path), asset.project is not None
    return msgspec.json.encode(_RecoveryFile(2, path, is_project, msgspec.Raw(work), msgspec.Raw(base)))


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
            content = _encoded(version)
            if not self._lock.is_locked:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._lock.acquire()
            write_files({self._file: content})
            self._kept = version


class Abandoned:
    """Work that an editor left unsaved. It is reserved for this process until `release` or `discard`."""

    def __init__(self, file: Path, lock: FileLock) -> None:
        self._file, self._lock = file, lock
        self._content = msgspec.json.decode(read_metadata(file), type=_RecoveryFile)
        self.path = Path(os.fsdecode(self._content.path))
        self.modified = file.stat().st_mtime

    def restore(self, progress: Progress = no_progress) -> Document:
        """The document as it is on disk now, with the recovered work merged in as one unsaved step."""
        work, base = (
            decode_project(bytes(it), self._file) for it in (self._content.work, self._content.base)
        )
        has_file = not self._content.is_project or stamp_of(self.path) is not None
        if has_file:
            snapshot = read_document(self.path, progress)
            # The work names its sprites as its own sources do, which may not be the saved ones.
            wanted = merge_projects(base.project, snapshot.asset.state.project, work.project, [])
            snapshot = read_again(snapshot, wanted, progress) or snapshot
        else:
            snapshot = snapshot_of(load_project(self.path, work.project, progress=progress), progress)
        if self._content.recovery_version == 1:
            made, file = recovered_work(work, base, snapshot.asset.reading, self._content.is_project)
        else:
            made = stored_work(work, snapshot.asset.reading)
            file = Work(base.project, base.overrides, made.reading)
        document = Document(snapshot, Step(made, file if has_file else snapshot.asset.work))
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
