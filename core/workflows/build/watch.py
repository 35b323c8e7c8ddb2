"""Opening a project again whenever it or one of its sources changes."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from spritewright.core.errors import SpritewrightError
from spritewright.core.project.asset import Asset
from spritewright.core.storage.cache import Cache
from spritewright.core.storage.watching import Watcher
from spritewright.core.workflows.open import open_path

_WAIT_SECONDS = 0.5


def watch_project(
    path: Path, cache: Cache, wants_retry: Callable[[], bool]
) -> Iterator[Asset | SpritewrightError]:
    """Gives the project, unpacked, or why it cannot be read: at once, and then after each change.

    While `wants_retry` is true, it also gives it after each short wait.
    """
    changes: SimpleQueue[set[Path]] = SimpleQueue()
    asset: Asset | None = None
    watched = {path}
    with closing(Watcher(changes.put)) as watcher:
        watcher.watch(watched)
        while True:
            while not changes.empty():
                changes.get()
            try:
                asset = open_path(path, previous=asset, packed=False, cache=cache)
            except SpritewrightError as error:
                yield error
            else:
                files = set(asset.sheet.files())
                were_all_watched, watched = files <= watched, files
                watcher.watch(watched)
                # A file may have changed between being read and being watched.
                if not were_all_watched:
                    continue
                yield asset
            _wait(changes, wants_retry)


def _wait(changes: SimpleQueue[set[Path]], wants_retry: Callable[[], bool]) -> None:
    """Waits in short spells, since on Windows Ctrl+C does not interrupt a wait for a queue."""
    while True:
        with suppress(Empty):
            changes.get(timeout=_WAIT_SECONDS)
            return
        if wants_retry():
            return
