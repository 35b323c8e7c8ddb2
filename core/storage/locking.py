"""Taking turns with the user's other commands and editors."""

from contextlib import ExitStack

from spritewright.core.errors import LockedFileError
from spritewright.core.storage.home import own_folder

_LONGEST_WAIT_SECONDS = 120


def writing_lock() -> ExitStack:
    """A lock for reading files that several exports share, and replacing them, as one step."""
    return _lock("writing")


def saving_lock() -> ExitStack:
    """A lock for checking that nobody else has saved a file, and replacing it, as one step."""
    return _lock("saving")


def _lock(name: str) -> ExitStack:
    """There is one for all folders, in Spritewright's own, so it leaves nothing among the user's files.

    It is not re-entrant.
    """
    from filelock import FileLock, Timeout

    path, held = own_folder("data") / f"{name}.lock", ExitStack()
    try:
        held.enter_context(FileLock(path, timeout=_LONGEST_WAIT_SECONDS))
    except Timeout:
        raise LockedFileError(
            "cannot write: another Spritewright has held this lock for too long", path
        ) from None
    except (OSError, NotImplementedError):
        # A full or read-only home folder must not stop a write to somewhere else.
        pass
    return held
