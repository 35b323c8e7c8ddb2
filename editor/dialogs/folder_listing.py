"""What the file browser lists."""

import os
from pathlib import Path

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

    Images come last, or the one sheet or project in a folder of frames would be lost among them.
    """
    try:
        with os.scandir(folder) as scan:
            kinds = {entry.name: os.path.isdir(entry) for entry in scan if entry.name[0] != "."}  # noqa: PTH112
    except (OSError, ValueError) as error:
        raise file_error("open this folder", folder, error) from None
    names = (name for name in kinds if kinds[name] or suffixes is None or name.lower().endswith(suffixes))
    entries = (Entry(name, kinds[name]) for name in natural_order(names))
    return sorted(entries, key=lambda e: 0 if e.is_folder else 1 + e.name.lower().endswith(IMAGE_SUFFIXES))


def typed_path(folder: Path, text: str) -> Path:
    """A name or path as typed or pasted, perhaps in quotes or starting with `~`."""
    return Path(os.path.normpath(folder / os.path.expanduser(text.strip().strip('"'))))  # noqa: PTH111
