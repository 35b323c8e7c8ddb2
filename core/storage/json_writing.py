"""Writing JSON so that a small change to the document is a small change to its lines."""

import msgspec
from msgspec import Struct

from spritewright.core.errors import SpritewrightError
from spritewright.core.text import quoted


class OneLine(Struct, frozen=True, gc=False):
    """A list or an object that is written on a single line. It may hold anything that msgspec encodes."""

    value: object


def format_json(document: object) -> bytes:
    """UTF-8 with a final newline. Each entry of a `dict` or `list` gets a line; other values take one.

    A value of `bytes` is an earlier result of this function, and is only indented.
    """
    try:
        return _formatted(document, b"\n") + b"\n"
    except UnicodeEncodeError as error:
        raise SpritewrightError(f"{quoted(error.object)} is not valid Unicode; rename it") from None


def _formatted(value: object, newline: bytes) -> bytes:
    if isinstance(value, bytes):
        return value.rstrip().replace(b"\n", newline)
    inner = newline + b"  "
    if isinstance(value, dict) and value:
        entries = (msgspec.json.encode(key) + b": " + _formatted(item, inner) for key, item in value.items())
        return b"{" + inner + (b"," + inner).join(entries) + newline + b"}"
    if isinstance(value, list) and value:
        return b"[" + inner + (b"," + inner).join(_formatted(item, inner) for item in value) + newline + b"]"
    compact = msgspec.json.encode(value.value if isinstance(value, OneLine) else value)
    return msgspec.json.format(compact, indent=0)
