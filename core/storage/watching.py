"""Noticing changes to files, whether a tool writes in place, renames, or deletes and recreates."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from spritewright.core.storage.stamps import OUTDATED, Stamp, stamp_of

_DEBOUNCE_SECONDS = 0.04
_LONGEST_WAIT_SECONDS = 1.0
_POLL_SECONDS = 0.5
# Opening and reading are events too. Listening to them would make each reload cause the next.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
]

_log = logging.getLogger(__name__)


class Watcher(events.FileSystemEventHandler):
    """A watch on files and folders.

    Once writing has paused, it calls `on_change` on a thread of its own with the paths that changed.
    A path need not exist. A folder changes when a name in it comes or goes. Close it when done.
    Where the system refuses to watch, as it does at its limit of watches, the paths are polled instead.
    """

    def __init__(self, on_change: Callable[[set[Path]], None]) -> None:
        self._on_change = on_change
        self._lock = threading.Lock()
        self._given: dict[Path, str] = {}
        self._stamps: dict[str, Stamp] = {}
        self._roots: dict[Path, bool] = {}
        self._inodes: list[int | None] = []
        self._touched: list[str] = []
        self._is_watch_stale = False
        self._may_have_missed = False
        self._polls = False
        self._stirred = threading.Event()
        self._closed = False
        self._observer = Observer()
        self._observer.start()
        self._thread = threading.Thread(target=self._report_changes, name="watcher", daemon=True)
        self._thread.start()

    def watch(self, paths: Iterable[Path]) -> None:
        """Replaces the watched paths. One that was watched before keeps any change not yet reported."""
        given = {path: os.path.realpath(path) for path in paths if "\0" not in str(path)}
        with self._lock:
            if self._closed:
                return
            known = self._stamps
            self._stamps = {
                real: known[real] if real in known else stamp_of(Path(real)) for real in given.values()
            }
            # The caller may have read a file that is gone again before we ever saw it.
            for real in [real for real, stamp in known.items() if stamp is None and real in self._stamps]:
                if os.path.lexists(real):
                    self._stamps[real], self._may_have_missed = OUTDATED, True
            self._given = given
            self._arm()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._stirred.set()
        self._thread.join()
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if event.is_directory:
            self._is_watch_stale = True
        else:
            self._touched.extend(os.fsdecode(path) for path in (event.src_path, event.dest_path) if path)
        self._stirred.set()

    def _report_changes(self) -> None:
        while not self._closed:
            if self._stirred.wait(_POLL_SECONDS):
                self._debounce()
            if not self._closed and (changed := self._take_changes()):
                self._on_change(changed)

    def _debounce(self) -> None:
        give_up = time.monotonic() + _LONGEST_WAIT_SECONDS
        self._stirred.clear()
        while not self._closed and self._stirred.wait(_DEBOUNCE_SECONDS) and time.monotonic() < give_up:
            self._stirred.clear()

    def _take_changes(self) -> set[Path]:
        touched = {self._touched.pop() for _ in range(len(self._touched))}
        with self._lock:
            # A watch dies with its folder, and follows it without a word when it is moved away.
            if self._is_watch_stale or self._inodes != _inodes_of(self._roots):
                self._is_watch_stale, self._roots = False, {}
                self._arm()
            if self._may_have_missed or self._polls:
                self._may_have_missed, suspects = False, set(self._stamps)
            else:
                suspects = (touched | {str(Path(path).parent) for path in touched}) & self._stamps.keys()
            stamps = {real: stamp_of(Path(real)) for real in suspects}
            changed = {real for real, stamp in stamps.items() if stamp != self._stamps[real]}
            self._stamps.update(stamps)
            return {path for path, real in self._given.items() if real in changed} if changed else set()

    def _arm(self) -> None:
        """Sets up the watches, and does so again if a folder came or went meanwhile, since no watch would
        have reported that.
        """
        while not self._polls and (roots := _roots_for(map(Path, self._stamps))) != self._roots:
            self._roots, self._inodes, self._may_have_missed = roots, _inodes_of(roots), True
            self._observer.unschedule_all()
            for root, recursive in roots.items():
                self._schedule(root, recursive)
            self._stirred.set()
        if not self._roots:
            self._inodes = []

    def _schedule(self, root: Path, recursive: bool) -> None:
        try:
            self._observer.schedule(self, str(root), recursive=recursive, event_filter=_CHANGES)
        except (FileNotFoundError, NotADirectoryError):
            self._is_watch_stale = True
        except OSError as error:
            _log.warning("%s cannot be watched, so it is polled: %s", root, error)
            self._polls = True


def _inodes_of(folders: Iterable[Path]) -> list[int | None]:
    def inode(folder: Path) -> int | None:
        try:
            return folder.stat().st_ino
        except OSError:
            return None

    return list(map(inode, folders))


def _roots_for(paths: Iterable[Path]) -> dict[Path, bool]:
    """The few existing folders that cover these paths, and whether each is watched with its subfolders."""
    paths = list(paths)
    trees = {path for path in paths if os.path.isdir(path)}  # noqa: PTH112 (never raises)
    parents = {path.parent for path in paths if path not in trees}
    existing = {next(p for p in (path, *path.parents) if os.path.isdir(p)) for path in parents}  # noqa: PTH112
    return {root: root in trees for root in trees | existing if trees.isdisjoint(root.parents)}
