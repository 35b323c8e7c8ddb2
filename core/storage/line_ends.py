"""Comparing files whose line ends git may have changed in a checkout."""

from pathlib import Path

from spritewright.core.storage.write_files import is_current


def is_text(data: bytes) -> bool:
    """Git's own test."""
    return b"\0" not in data[:8000]


def without_crlf(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n") if is_text(data) else data


def with_line_ends_of(model: bytes, text: bytes) -> bytes:
    return without_crlf(text).replace(b"\n", b"\r\n") if b"\r\n" in model else text


def has_content(path: Path, data: bytes) -> bool:
    """Whether the file already holds these bytes, or this text with other line ends."""
    if not is_text(data):
        return is_current(path, data)
    try:
        could_match = path.is_file() and path.stat().st_size <= 2 * len(data)
        return could_match and without_crlf(path.read_bytes()) == without_crlf(data)
    except (OSError, ValueError):
        return False
