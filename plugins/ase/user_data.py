"""The text and properties that Aseprite attaches to sprites, layers, cels, tags and slices."""

import math
from collections.abc import Iterator
from uuid import UUID

from spritewright.core import Limits, Value
from spritewright.plugins.ase.cursor import Cursor, DamageError
from spritewright.plugins.shared.aseprite.track import text_values
from spritewright.plugins.shared.model_terms import Values

_HAS_TEXT, _HAS_COLOUR, _HAS_PROPERTIES = 1, 2, 4
_WHOLE_NUMBERS = dict(enumerate("bBhHiIqQ", 2))
_RECORDS = {14: "xy", 15: "wh", 16: "xywh"}
_BOOL, _FIXED, _FLOAT, _DOUBLE, _STRING, _LIST, _MAP, _UUID = 1, 10, 11, 12, 13, 17, 18, 19
_LONGEST_KEY = 256


def read_user_data(cursor: Cursor) -> Values:
    """The values of one chunk of user data.

    Nested properties get keys such as `push.x`. Those that extensions keep for themselves are left out.
    """
    flags = cursor.number("I")
    values = dict(text_values(cursor.text()) if flags & _HAS_TEXT else ())
    if flags & _HAS_COLOUR:
        cursor.take(4)
    if flags & _HAS_PROPERTIES:
        for _ in range(cursor.number("4xI")):
            extension = cursor.number("I")
            properties = dict(_flattened(cursor, _MAP, "", 0))
            if not extension:
                values |= properties
    return tuple(values.items())


def _flattened(cursor: Cursor, kind: int, key: str, depth: int) -> Iterator[tuple[str, Value]]:
    if depth > Limits.nesting:
        raise DamageError(f"properties are nested deeper than the limit of {Limits.nesting} levels")
    # Every element of a list repeats the key, so a long one would multiply the file's size.
    prefix = f"{key[:_LONGEST_KEY]}." if key else ""
    if kind == _MAP:
        for _ in range(cursor.number("I")):
            name = cursor.text()
            yield from _flattened(cursor, cursor.number("H"), prefix + name, depth + 1)
    elif kind == _LIST:
        count, common_kind = cursor.fields("IH")
        for index in range(count):
            yield from _flattened(cursor, common_kind or cursor.number("H"), f"{prefix}{index}", depth + 1)
    elif kind in _RECORDS:
        yield from ((prefix + part, cursor.number("i")) for part in _RECORDS[kind])
    else:
        value = _single(cursor, kind)
        yield key, str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _single(cursor: Cursor, kind: int) -> Value:
    if kind in _WHOLE_NUMBERS:
        return cursor.number(_WHOLE_NUMBERS[kind])
    if kind == _BOOL:
        return bool(cursor.number("B"))
    if kind == _FIXED:
        return cursor.number("i") / 65536
    if kind == _FLOAT:
        return float(f"{cursor.fields('f')[0]:.7g}")
    if kind == _DOUBLE:
        return float(cursor.fields("d")[0])
    if kind == _STRING:
        return cursor.text()
    if kind == _UUID:
        return str(UUID(bytes=bytes(cursor.take(16))))
    raise DamageError(f"a property is of the unknown type {kind}")
