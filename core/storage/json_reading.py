"""Reading JSON within the limits, with failures that say where the fault is."""

import json
import re
from codecs import BOM_UTF8
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from spritewright.core.errors import SpritewrightError
from spritewright.core.limits import require_nesting
from spritewright.core.storage.read_files import decode_text
from spritewright.core.text import quoted

T = TypeVar("T")

_DEPTH_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NEITHER_BRACKET_NOR_QUOTE = bytes(set(range(256)) - set(b'[]{}"'))
_CONFLICT_MARKER = re.compile(r"^(<{7}|>{7})( |\r?$)", re.M)


def parse_json(data: bytes, path: Path, *, unique_keys: bool = False) -> object:
    """Plain values, with every number finite. A repeated key keeps its last value, or is refused."""
    data = data.removeprefix(BOM_UTF8)
    require_nesting(_depth(data), path)
    try:
        value = msgspec.json.decode(data)
    except (msgspec.DecodeError, ValueError) as error:
        raise _syntax_error(data, path, str(error)) from None
    if unique_keys and _may_repeat_keys(data, value):
        json.loads(data, object_pairs_hook=lambda pairs: _require_distinct(pairs, path))
    return value


def convert_json(value: object, path: Path, type: type[T], field: str = "") -> T:
    """A parsed value as a msgspec `type`. `field` is where the value lies in its file, for messages."""
    try:
        return msgspec.convert(value, type)
    except msgspec.ValidationError as error:
        from spritewright.core.storage.json_errors import explain

        message, place = explain(str(error), value, type)
        raise SpritewrightError(message, path, field=(field + place).removeprefix(".")) from None


def _depth(data: bytes) -> int:
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    skeleton = unescaped.translate(_DEPTH_STEPS, _NEITHER_BRACKET_NOR_QUOTE).replace(b'""', b"")
    steps = b"".join(skeleton.split(b'"')[::2])
    return max(accumulate(memoryview(steps).cast("b")), default=0)


def _may_repeat_keys(data: bytes, value: object) -> bool:
    """A repeated key is dropped with its colon, so the slow search is needless if all colons are left."""
    return b"\\u003" in data or data.count(b":") != msgspec.json.encode(value).count(b":")


def _require_distinct(pairs: list[tuple[str, Any]], path: Path) -> None:
    seen: set[str] = set()
    for key, _ in pairs:
        if key in seen:
            raise SpritewrightError(f"the key {quoted(key)} appears twice in one object; join the two", path)
        seen.add(key)


def _syntax_error(data: bytes, path: Path, reason: str) -> SpritewrightError:
    text = decode_text(data, path)
    if conflict := _CONFLICT_MARKER.search(text):
        line = text.count("\n", 0, conflict.start()) + 1
        return SpritewrightError("the file has an unresolved merge conflict", path, line=line)
    if not text.strip():
        return SpritewrightError("the file is empty", path)
    if "out of range" in reason:
        return SpritewrightError("a number is too large", path)
    if found := re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", reason):
        reason, before = found[1], data[: int(found[2])]
        if data.startswith((b"NaN", b"Infinity"), len(before)):
            reason = "NaN and Infinity are not allowed"
    else:
        reason, before = "the file ends too soon", data.rstrip()
    column = len(before.rpartition(b"\n")[2].decode(errors="ignore")) + 1
    return SpritewrightError(f"not valid JSON: {reason}", path, line=before.count(b"\n") + 1, column=column)
