"""Reading files within the limits, with failures as `SpritewrightError`."""

import stat
from pathlib import Path

from spritewright.core.errors import SpritewrightError, file_error
from spritewright.core.limits import MAX_METADATA_BYTES


def read_bytes(path: Path) -> bytes:
    return _read(path, limit=None)


def read_metadata(path: Path) -> bytes:
    """The bytes of a sheet or project. Refuses one in which git has left conflict markers."""
    data = _read(path, MAX_METADATA_BYTES)
    start = 0 if data.startswith(b"<<<<<<< ") else data.find(b"\n<<<<<<< ") + 1 or None
    if start is not None and b"\n>>>>>>> " in data:
        line = data.count(b"\n", 0, start) + 1
        raise SpritewrightError("an unresolved merge conflict starts here; keep one version", path, line=line)
    return data


def read_text(path: Path, data: bytes | None = None) -> str:
    """The text of a file. Give `data` if its bytes have been read already."""
    return decode_text(read_metadata(path) if data is None else data, path)


def decode_text(data: bytes, path: Path) -> str:
    """UTF-8, with or without a byte-order mark. Line ends stay as they are."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SpritewrightError("this is not UTF-8 text; save the file as UTF-8", path, line=line) from None


def _read(path: Path, limit: int | None) -> bytes:
    try:
        status = path.stat()
        # A sheet can name any path, and reading a pipe or a device would never end.
        if not stat.S_ISREG(status.st_mode):
            raise SpritewrightError("cannot read: not a file", path)
        if limit is not None and status.st_size > limit:
            raise SpritewrightError(f"the file is above the limit of {limit >> 20} MiB for metadata", path)
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise file_error("read", path, error) from None
