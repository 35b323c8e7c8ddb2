"""Opening a project again whenever it or one of its sources changes."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue

from spritewright.core.errors import SpritewrightError
from spritewright.core.project.asset import Asset
from spritewright.core.storage.cache import Cache
from spritewright.core.storage.watching import Watcher
from spritewright.core.workflows.open import open_path


def watch_project(path: Path, cache: Cache) -> Iterator[Asset | SpritewrightError]:
    """Gives the project, unpacked, or why it cannot be read: at once, and then after each change."""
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
            changes.get()
