"""The tokens of a `.sprat`. Line breaks mean nothing in it, and lengths count bytes."""

import re
from pathlib import Path

from spritewright.core import SpritewrightError, counted, quoted
from spritewright.plugins.sprat.raw.grammar import Field, Kind

_GAP = rb"[ \t\r\n]"
_TOKEN = re.compile(_GAP + rb"*+([^ \t\r\n]*+)")
_INTEGER = re.compile(rb"(-?)0*([0-9]{1,10})")
_REAL = re.compile(rb"-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")
_LENGTH = re.compile(_GAP + rb"*+0*([0-9]{1,10}):")
_USUAL_COORDINATES = re.compile(rb"(?: -?[0-9]{1,7}+(?= ))++")
_AFTER_STRING = frozenset({b"", b" ", b"\t", b"\r", b"\n"})
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class ScanError(Exception):
    """A fault at a byte offset, or at none. Each enclosing record puts its name before `field`."""

    def __init__(self, offset: int | None, field: str, message: str) -> None:
        self.offset = offset
        self.field = field
        self.message = message

    def within(self, record: str) -> "ScanError":
        self.field = f"{record}.{self.field}" if self.field else record
        return self

    def located(self, data: bytes, path: Path | None) -> SpritewrightError:
        if self.offset is None:
            return SpritewrightError(self.message, path, field=self.field)
        before = data[data.rfind(b"\n", 0, self.offset) + 1 : self.offset]
        line, column = data.count(b"\n", 0, self.offset), len(before.translate(None, _CONTINUATION_BYTES))
        return SpritewrightError(self.message, path, line=line + 1, column=column + 1, field=self.field)


class Head:
    """A tag and the integers after it, with a pattern that takes their usual spellings in one step."""

    def __init__(self, tag: str, fields: tuple[Field, ...]) -> None:
        self.tag = tag
        self.fields = fields
        numbers = "".join(f" {field.kind.surely_valid}" for field in fields)
        self.match_usual = re.compile(rf"[ \t\r\n]*+{tag}({numbers})(?= )".encode()).match


class _Integers(dict[bytes, int]):
    """A cache of parsed integers.

    A sheet repeats few numbers many times, and a lookup is quicker than a conversion.
    """

    def __missing__(self, token: bytes) -> int:
        self[token] = number = int(token)
        return number


def found(token: bytes) -> str:
    if not token:
        return "found the end of the file"
    return f"found {quoted(token[:200].decode(errors='backslashreplace'), 40)}"


class Scanner:
    """A reader of the tokens in a `.sprat` file.

    `position` is just after the last token, and `start` is where the last single token began.

    Each string costs its length plus one from `string_budget`.
    """

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0
        self.start = 0
        self.string_bytes = 0
        self.string_budget = 2 * len(data)
        self._integer_of = _Integers().__getitem__

    def token(self) -> bytes:
        """The next token, which is empty at the end of the file."""
        match = _TOKEN.match(self.data, self.position)
        assert match is not None
        self.start, self.position = match.span(1)
        return match[1]

    def peek(self, count: int) -> list[bytes]:
        saved = self.start, self.position
        tokens = [self.token() for _ in range(count)]
        self.start, self.position = saved
        return tokens

    def offset_of(self, head: Head, record_start: int, name: str) -> int:
        """Where a field of a record is, for a rule that can only be tested after reading on."""
        other = Scanner(self.data)
        other.position = record_start
        for _ in range([field.name for field in head.fields].index(name) + 2):
            other.token()
        return other.start

    def tag(self, tag: str) -> None:
        if (token := self.token()) != tag.encode():
            raise ScanError(self.start, "", f'expected "{tag}", {found(token)}')

    def usual_head(self, head: Head) -> list[int]:
        """Reads the numbers of a head in one step. In any doubt it returns none and consumes nothing."""
        match = head.match_usual(self.data, self.position)
        if match is None:
            return []
        numbers = [*map(self._integer_of, match[1].split())]
        end = match.end()
        if numbers[-1] * 2 > len(self.data) - end:
            return []
        self.position = end
        return numbers

    def usual_coordinates(self, count: int) -> list[int]:
        """Reads `count` integers in one step. In any doubt it returns none and consumes nothing."""
        match = _USUAL_COORDINATES.match(self.data, self.position)
        if match is None or match[0].count(b" ") != count:
            return []
        self.position = match.end()
        return [*map(self._integer_of, match[0].split())]

    def value(self, field: Field) -> int | str:
        if field.kind.form == "string":
            return self.string(field.name)
        if field.kind.form == "real":
            return self.real(field.name, field.kind)
        return self.integer(field.name, field.kind)

    def integer(self, name: str, kind: Kind) -> int:
        token = self.token()
        match = _INTEGER.fullmatch(token)
        if match is None and not token.removeprefix(b"-").isdigit():
            raise ScanError(self.start, name, f"expected an integer, {found(token)}")
        if match is None or not -(2**31) <= (number := int(match[1] + match[2])) <= max(kind.high, 2**31 - 1):
            raise ScanError(self.start, name, f"expected an integer that fits 32 bits, {found(token)}")
        if kind.choices and number not in kind.choices:
            choices = f"{', '.join(map(str, kind.choices[:-1]))} or {kind.choices[-1]}"
            raise ScanError(self.start, name, f"expected {choices}, found {number}")
        if not kind.low <= number <= kind.high:
            bounds = f"at least {kind.low}" if kind.high >= 2**31 - 1 else f"{kind.low} to {kind.high}"
            raise ScanError(self.start, name, f"expected {bounds}, found {number}")
        if kind.form == "count" and number > (len(self.data) - self.position) // 2:
            raise ScanError(self.start, name, f"{number} is more than the rest of the file can hold")
        return number

    def real(self, name: str, kind: Kind) -> str:
        token = self.token()
        if not _REAL.fullmatch(token):
            raise ScanError(self.start, name, f"expected a number, {found(token)}")
        if not (kind.low <= float(token) <= kind.high or float(token) in kind.choices):
            bounds = f"{'0, or ' if kind.choices else ''}{kind.low:.8g} to {kind.high:.8g}"
            raise ScanError(self.start, name, f"expected {bounds}, {found(token)}")
        return token.decode()

    def string(self, name: str) -> str:
        data = self.data
        match = _LENGTH.match(data, self.position)
        if match is None:
            token = self.token()
            raise ScanError(self.start, name, f"expected a string such as 3:run, {found(token)}")
        length = self._integer_of(match[1])
        begin = match.end()
        end = begin + length
        content = data[begin:end]
        if end > len(data) or data[end : end + 1] not in _AFTER_STRING or 0 in content:
            raise self._string_fault(name, begin, end)
        if length >= self.string_budget:
            raise self._string_fault(name, begin, end)
        try:
            text = content.decode()
        except UnicodeDecodeError:
            raise self._string_fault(name, begin, end) from None
        self.position = end
        self.string_bytes += length
        self.string_budget -= length + 1
        return text

    def _string_fault(self, name: str, begin: int, end: int) -> ScanError:
        self.token()
        size = counted(end - begin, "byte")
        if end > len(self.data):
            return ScanError(self.start, name, f"a string of {size} runs past the end of the file")
        if self.data[end : end + 1] not in _AFTER_STRING:
            after = found(self.data[end : end + 200].splitlines()[0])
            return ScanError(end, name, f"expected a separator after a string of {size}, {after}")
        before_nul, nul, _ = self.data[begin:end].partition(b"\0")
        try:
            before_nul.decode()
        except UnicodeDecodeError as error:
            return ScanError(begin + error.start, name, "the string is not UTF-8")
        if nul:
            return ScanError(begin + len(before_nul), name, "the string holds a NUL")
        return ScanError(self.start, name, "the strings are longer than sheet.string_byte_total says")
