"""Reading the little-endian fields of a binary file, one after another."""

import struct
from typing import Any


class DamageError(Exception):
    """A place where the file breaks the specification. The text says how, and the parser adds where."""


class Cursor:
    """A position in a stretch of bytes that it never reads beyond."""

    def __init__(self, data: memoryview) -> None:
        self._data = data
        self._at = 0

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= len(self._data) - self._at:
            raise DamageError("it ends too soon")
        self._at += count
        return self._data[self._at - count : self._at]

    def rest(self) -> bytes:
        return bytes(self.take(len(self._data) - self._at))

    def fields(self, layout: str) -> tuple[Any, ...]:
        """The next fields. `layout` is as for `struct`, without the byte order."""
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def number(self, layout: str) -> int:
        return int(self.fields(layout)[0])

    def text(self) -> str:
        return str(self.take(self.number("H")), "utf-8", "replace")
