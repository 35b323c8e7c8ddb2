"""The only place that writes the author's files: prepare them all, then swap each in by rename."""

import os
import shutil
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from spritewright.core.errors import LockedFileError, SpritewrightError, file_error
from spritewright.core.storage.drafts import new_draft_path, remove_abandoned_drafts
from spritewright.core.text import listed

# Windows refuses a rename while a virus scanner, an indexer or a game has either file open.
_IN_USE_ON_WINDOWS = (5, 32, 33)
_RETRY_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


class _Former(NamedTuple):
    data: bytes
    status: os.stat_result


class _Swap(NamedTuple):
    """One file to be replaced by its draft.

    `target` is the path with links followed. `former` is None where there was no file.
    """

    target: Path
    draft: Path
    former: _Former | None


def is_current(path: Path, data: bytes) -> bool:
    """Whether the file already holds exactly these bytes."""
    try:
        return path.stat().st_size == len(data) and path.is_file() and path.read_bytes() == data
    except (OSError, ValueError):
        return False


def write_files(
    files: Mapping[Path, bytes], is_same: Callable[[Path, bytes], bool] = is_current
) -> list[Path]:
    """Writes the files that differ, in the order given, and returns their paths.

    A failure or Ctrl+C leaves everything as it was, and the error names any file that could not be put
    back. Whenever the process dies, each file is whole: old or new.
    """
    changed = [path for path, data in files.items() if not is_same(path, data)]
    for folder in {path.parent for path in files}:
        remove_abandoned_drafts(folder)
    new_folders: list[Path] = []
    swaps: dict[Path, _Swap] = {}
    begun: list[_Swap] = []
    path = Path()
    try:
        for path in changed:
            target = Path(os.path.realpath(path))
            former = _former(target)
            _make_folders(target.parent, new_folders)
            swap = swaps[path] = _Swap(target, new_draft_path(target.parent), former)
            _write_draft(swap.draft, files[path], target)
        for path in changed:
            begun.append(swaps[path])
            _rename(swaps[path].draft, swaps[path].target)
    except BaseException as error:
        stuck = _undo(list(swaps.values()), begun, new_folders)
        if not isinstance(error, OSError | ValueError):
            raise
        failure = file_error("write", path, error)
        if stuck:
            failure.message += f"; already written and not put back: {listed(file.name for file in stuck)}"
        raise failure from None
    return changed


def _former(target: Path) -> _Former | None:
    """What the target holds now, for putting it back. Refuses a target that must not be replaced."""
    if not os.path.lexists(target):
        return None
    if not target.is_file():
        raise SpritewrightError("cannot write: something that is not a file has this name", target)
    # A rename would succeed, and so defeat the lock that version control puts on a file.
    if not os.access(target, os.W_OK):
        raise LockedFileError("cannot write: the file is read-only", target)
    return _Former(target.read_bytes(), target.stat())


def _make_folders(folder: Path, created: list[Path]) -> None:
    if folder.is_dir():
        return
    for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
        created.append(missing)
        missing.mkdir(exist_ok=True)


def _write_draft(draft: Path, data: bytes, target: Path) -> None:
    with draft.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    # There may be no target yet, and FAT and some network drives have no modes.
    with suppress(OSError):
        shutil.copymode(target, draft)


def _rename(draft: Path, target: Path) -> None:
    for pause in _RETRY_PAUSES:
        try:
            draft.replace(target)
        except OSError as error:
            if getattr(error, "winerror", None) not in _IN_USE_ON_WINDOWS:
                raise
            time.sleep(pause)
        else:
            return
    draft.replace(target)


def _undo(swaps: list[_Swap], begun: list[_Swap], new_folders: list[Path]) -> list[Path]:
    """Returns the files that stay new. Drafts go first, which makes room on a full disk."""
    swapped = [swap for swap in begun if not os.path.lexists(swap.draft)]
    for swap in swaps:
        with suppress(OSError):
            swap.draft.unlink()
    # Stopping at the first failure means that new metadata never names an old image.
    with suppress(OSError):
        while swapped:
            _put_back(swapped[-1])
            swapped.pop()
    for folder in reversed(new_folders):
        with suppress(OSError, ValueError):
            folder.rmdir()
    return [swap.target for swap in swapped]


def _put_back(swap: _Swap) -> None:
    """Restores a file with its old time, so that Make does not take it for up to date."""
    if swap.former is None:
        swap.target.unlink(missing_ok=True)
        return
    try:
        _write_draft(swap.draft, swap.former.data, swap.target)
        os.utime(swap.draft, ns=(swap.former.status.st_atime_ns, swap.former.status.st_mtime_ns))
        _rename(swap.draft, swap.target)
    finally:
        swap.draft.unlink(missing_ok=True)
