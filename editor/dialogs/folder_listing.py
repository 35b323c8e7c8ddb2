"""What the file browser lists."""

import ctypes
import os
import stat
import sys
from pathlib import Path
from string import ascii_uppercase

from msgspec import Struct

from spritewright.core.errors import file_error
from spritewright.core.storage.image_header import IMAGE_SUFFIXES
from spritewright.core.text import natural_order


class Entry(Struct, frozen=True):
    """A file or a folder in the browser's list."""

    name: str
    is_folder: bool


def list_folder(folder: Path, suffixes: tuple[str, ...] | None) -> list[Entry]:
    """Folders, then the files with one of these lower-case endings, or all for None. Nothing hidden.

    Images come last, or the one sheet or project in a folder of frames would be lost among them. The top
    folder of a Windows drive begins with the other drives, whose names are whole paths.
    """
    try:
        with os.scandir(folder) as scan:
            kinds = {entry.name: os.path.isdir(entry) for entry in scan if not _is_hidden(entry)}  # noqa: PTH112
    except (OSError, ValueError) as error:
        raise file_error("open this folder", folder, error) from None
    names = (name for name in kinds if kinds[name] or suffixes is None or name.lower().endswith(suffixes))
    entries = (Entry(name, kinds[name]) for name in natural_order(names))
    drives = [Entry(drive, True) for drive in _drives() if folder == folder.parent and folder != Path(drive)]
    return drives + sorted(
        entries, key=lambda e: 0 if e.is_folder else 1 + e.name.lower().endswith(IMAGE_SUFFIXES)
    )


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    """Windows marks its own folders, such as the recycle bin, with an attribute instead of a dot."""
    attributes = 0
    if sys.platform == "win32":
        attributes = entry.stat(follow_symlinks=False).st_file_attributes
    return entry.name[0] == "." or bool(attributes & stat.FILE_ATTRIBUTE_HIDDEN)


def _drives() -> list[str]:
    """The drives of Windows. None of them is touched, since a network drive may take long to answer."""
    mask = 0
    if sys.platform == "win32":
        mask = ctypes.windll.kernel32.GetLogicalDrives()
    return [f"{letter}:\\" for bit, letter in enumerate(ascii_uppercase) if mask >> bit & 1]


def typed_path(folder: Path, text: str) -> Path:
    """A name or path as typed or pasted, perhaps in quotes or starting with `~`."""
    return Path(os.path.normpath(folder / os.path.expanduser(text.strip().strip('"'))))  # noqa: PTH111
