"""Lines and numbers as the game reads them, in an `.air` and a `.def` alike."""

import re
from pathlib import Path

from spritewright.core import SpritewrightError, read_metadata

BOM = "\ufeff"

_MOST_LINES = 4_000_000
LARGEST = 2**31 - 1
_INTEGER = re.compile(r"\s*([-+]?)0*([0-9]{0,11})")


def read_any_text(path: Path) -> str:
    """The game decodes nothing, so bytes that are not UTF-8 are kept as they are, for `bytes_of`."""
    data = read_metadata(path)
    if not data:
        raise SpritewrightError("this file is empty", path)
    if b"\0" in data[:64]:
        raise SpritewrightError(
            "this is UTF-16 or no text, which the game cannot read; save it as UTF-8", path
        )
    if b"\r" in data and b"\n" not in data:
        raise SpritewrightError("the game cannot read lines that end in CR alone; save it with CRLF", path)
    if data.count(b"\n") > _MOST_LINES:
        raise SpritewrightError(f"the file is above the limit of {_MOST_LINES:,} lines", path)
    return data.decode(errors="surrogateescape")


def bytes_of(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def uncommented(line: str) -> str:
    return line.partition(";")[0].strip()


def code_of(line: str) -> str:
    """What the game reads of a line, in lower case."""
    return uncommented(line).lower()


def integer(text: str) -> int:
    """The number that the text starts with, or 0. So `3.7` is 3, and `5 H` is 5."""
    found = _INTEGER.match(text)
    assert found
    size = min(int(found[2] or 0), LARGEST)
    return -size if found[1] == "-" else size
