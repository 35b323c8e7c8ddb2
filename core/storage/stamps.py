"""Telling whether a file or folder has changed without reading it."""

import os
import stat
import time
from collections.abc import Iterable
from pathlib import Path

Stamp = tuple[int, ...] | None
"""None for a path that does not exist."""
OUTDATED: Stamp = ()
"""Matches nothing."""


def stamp_of(path: Path) -> Stamp:
    """A folder is stamped by its visible names, so that drafts and other hidden files do not count."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            with os.scandir(path) as entries:
                return (hash(frozenset(entry.name for entry in entries if entry.name[0] != ".")),)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def stamps_of(paths: Iterable[Path]) -> dict[Path, Stamp]:
    return {path: stamp_of(path) for path in paths}


def outdated_if_since(stamp: Stamp, since_ns: int) -> Stamp:
    """`OUTDATED` for a file that was written after `since_ns`."""
    now = time.time_ns()
    is_recent = stamp and len(stamp) > 1 and any(since_ns < moment <= now for moment in stamp[:2])
    return OUTDATED if is_recent else stamp


def identity_of(path: Path) -> tuple[int, int] | None:
    """What a file or folder keeps when it is renamed. None if it does not exist. Links are followed."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
