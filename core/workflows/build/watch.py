"""Opening projects again whenever they or their sources change."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from spritewright.core.errors import SpritewrightError
from spritewright.core.project.asset import Asset
from spritewright.core.storage.cache import Cache
from spritewright.core.storage.watching import Watcher
from spritewright.core.workflows.open import open_path

_WAIT_SECONDS = 0.5


def watch_projects(
    projects: Sequence[Path],
    cache: Cache,
    failed: Callable[[], Collection[Path]],
    wants_retry: Callable[[], bool],
) -> Iterator[dict[Path, Asset | SpritewrightError]]:
    """Gives projects, unpacked, or why they cannot be read: all at once, and then those that have changed.

    Those that have `failed` come along each time, and while `wants_retry` is true, after each short wait.
    """
    changes: SimpleQueue[set[Path]] = SimpleQueue()
    assets: dict[Path, Asset] = {}
    watched = {project: {project} for project in projects}
    due, changed = set(projects), set[Path]()
    with closing(Watcher(changes.put)) as watcher:
        watcher.watch(projects)
        while True:
            while not changes.empty():
                changed |= changes.get()
            due |= {project for project in projects if watched[project] & changed}
            opened: dict[Path, Asset | SpritewrightError] = {}
            were_all_watched = True
            for project in filter(due.__contains__, projects):
                try:
                    asset = open_path(project, previous=assets.get(project), packed=False, cache=cache)
                except SpritewrightError as error:
                    opened[project] = error
                else:
                    opened[project] = assets[project] = asset
                    files = set(asset.sheet.files())
                    were_all_watched &= files <= watched[project]
                    watched[project] = files
            watcher.watch(set[Path]().union(*watched.values()))
            # A file may have changed between being read and being watched.
            if were_all_watched:
                if opened:
                    yield opened
                changed = _wait(changes, wants_retry)
                due = set(failed())


def _wait(changes: SimpleQueue[set[Path]], wants_retry: Callable[[], bool]) -> set[Path]:
    """Waits in short spells, since on Windows Ctrl+C does not interrupt a wait for a queue."""
    while True:
        with suppress(Empty):
            return changes.get(timeout=_WAIT_SECONDS)
        if wants_retry():
            return set()
