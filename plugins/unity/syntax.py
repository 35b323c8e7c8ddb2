"""The YAML that Unity writes: reading it with positions, and changing values without touching the rest."""

import math
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from spritewright.core import Limits, SpritewrightError, quoted, read_text

Fields = dict[str, Any]
"""A mapping as plain data. Its values are strings, lists and further mappings; numbers stay as spelt."""

_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[A-Za-z_][\w.()-]*( [\w.()-]+)*", re.A)
_NUMBER = re.compile(r"-?\d+(\.\d+)?", re.A)
_NEEDS_ESCAPE = re.compile(r'[^ -~]|["\\]')
_ONE_LINE_KEYS = {"x", "y", "z", "w", "fileID", "guid", "type"}


class Name(str):
    """Text of the author's. It is quoted wherever YAML could take it for anything else."""


class Node(Struct, frozen=True):
    """A value and the characters that it takes up. A mapping has one of `keys` for each of its `children`."""

    data: Any
    start: int
    end: int
    line: int
    column: int
    is_block: bool = False
    keys: tuple["Node", ...] = ()
    children: tuple["Node", ...] = ()

    def get(self, key: str) -> "Node | None":
        pairs = zip(reversed(self.keys), reversed(self.children), strict=False)
        return next((child for name, child in pairs if name.data == key), None)


class Document:
    """The first YAML document of a file."""

    def __init__(self, data: bytes, path: Path) -> None:
        self.path = path
        self._mark = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
        self._text = read_text(path, data)
        self._newline = "\r\n" if "\r\n" in self._text else "\n"
        try:
            events = yaml.parse(self._text, yaml.CBaseLoader)
            first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
            if not isinstance(first, yaml.MappingStartEvent):
                raise SpritewrightError("expected the keys and values of a Unity file", path)
            self.root = self._node(first, events, 1)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 0
            raise SpritewrightError(f"not valid YAML: {error.problem}", path, line=line) from None
        except yaml.YAMLError:
            raise SpritewrightError("not valid YAML: it holds a control character", path) from None

    def _node(self, event: Any, events: Iterator[Any], depth: int) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        line, column = event.start_mark.line + 1, event.start_mark.column
        if isinstance(event, yaml.ScalarEvent):
            return Node(event.value, start, end, line, column)
        if isinstance(event, yaml.AliasEvent):
            raise SpritewrightError("Unity does not read YAML aliases", self.path, line=line)
        Limits.require(self.path, nesting=depth)
        parts = []
        for inner in events:
            end = inner.end_mark.index
            if isinstance(inner, yaml.CollectionEndEvent):
                break
            parts.append(self._node(inner, events, depth + 1))
        is_block = not event.flow_style
        # The parser ends a block where the next one starts, beyond the blank lines and comments.
        end = parts[-1].end if is_block else end
        if isinstance(event, yaml.SequenceStartEvent):
            return Node([part.data for part in parts], start, end, line, column, is_block, (), tuple(parts))
        keys, children = tuple(parts[::2]), tuple(parts[1::2])
        if not all(isinstance(key.data, str) for key in keys):
            raise SpritewrightError("expected a name before the colon", self.path, line=line)
        data = {key.data: child.data for key, child in zip(keys, children, strict=True)}
        return Node(data, start, end, line, column, is_block, keys, children)

    def error(self, message: str, node: Node, field: str = "") -> SpritewrightError:
        return SpritewrightError(message, self.path, line=node.line, field=field)

    def mapping(self, parent: Node, key: str) -> Node:
        node = parent.get(key)
        if node is None or not isinstance(node.data, dict):
            raise self.error("expected keys and values", node or parent, key)
        return node

    def items(self, parent: Node, key: str, kind: type = dict) -> tuple[Node, ...]:
        """The entries of a list, which must each be of this kind. An absent list is an empty one."""
        node = parent.get(key)
        if node is None:
            return ()
        if not isinstance(node.data, list) or not all(isinstance(item, kind) for item in node.data):
            raise self.error("expected a list as Unity writes it", node, key)
        return node.children

    def text(self, parent: Node, key: str) -> str:
        node = parent.get(key)
        if node is None or not isinstance(node.data, str):
            raise self.error("expected text", node or parent, key)
        return node.data

    def number(self, parent: Node, key: str, default: float | None = None) -> float:
        if (node := parent.get(key)) is None:
            if default is None:
                raise self.error("this number is missing", parent, key)
            return default
        try:
            number = float(node.data)
        except (TypeError, ValueError):
            number = math.nan
        if not abs(number) <= Limits.coordinate:
            raise self.error(f"expected a number, found {quoted(str(node.data))}", node, key)
        return number

    def revised(self, wanted: Fields) -> bytes:
        """The file with `wanted` as its content. Only the values that differ are written anew."""
        pieces: list[str] = []
        position = 0
        edits = self._edits(self.root, wanted)
        if edits is None:
            edits = [(self.root.start, self.root.end, _block(wanted, self.root.column))]
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += self._text[position:start], text.replace("\n", self._newline)
            position = end
        return self._mark + "".join([*pieces, self._text[position:]]).encode()

    def _edits(self, node: Node, wanted: Any) -> list[tuple[int, int, str]] | None:
        """Replacements inside `node` that make it `wanted`, or None if it must be replaced whole."""
        if node.data == wanted:
            return []
        if not node.is_block or type(node.data) is not type(wanted):
            return None
        edits = []
        if isinstance(wanted, list):
            if len(wanted) != len(node.children):
                return None
            for child, item in zip(node.children, wanted, strict=True):
                inner = self._edits(child, item)
                edits += [(child.start, child.end, _block(item, child.column))] if inner is None else inner
            return edits
        if not node.data.keys() <= wanted.keys():
            return None
        for key, child in zip(node.keys, node.children, strict=True):
            inner = self._edits(child, wanted[key.data])
            edits += [(key.end, child.end, _value(wanted[key.data], key.column))] if inner is None else inner
        if added := {key: value for key, value in wanted.items() if key not in node.data}:
            column = node.keys[0].column
            edits.append((node.end, node.end, "\n" + " " * column + _block(added, column)))
        return edits


def spelt(number: float) -> str:
    """A number with the seven or eight digits that Unity's 32-bit numbers have, and no exponent."""
    decimals = max(0, 8 - len(str(int(abs(number)))))
    text = f"{round(number, decimals) + 0.0:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def vector(*numbers: float) -> Fields:
    return dict(zip("xyzw", map(spelt, numbers), strict=False))


def _is_one_line(value: Any) -> bool:
    return isinstance(value, str) or not value or (isinstance(value, dict) and value.keys() <= _ONE_LINE_KEYS)


def _one_line(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_one_line, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_one_line(key)}: {_one_line(item)}" for key, item in value.items()) + "}"
    is_ours = not isinstance(value, Name) and (not value or value.isalnum() or _NUMBER.fullmatch(value))
    if (is_ours and value.isascii()) or _PLAIN.fullmatch(value):
        return str(value)
    return '"' + _NEEDS_ESCAPE.sub(_escape, value) + '"'


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    if match[0] in '"\\':
        return "\\" + match[0]
    return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"


def _block(value: Any, column: int) -> str:
    """The text of a value whose first line starts at `column`."""
    line_start = "\n" + " " * column
    if _is_one_line(value):
        return _one_line(value)
    if isinstance(value, list):
        return line_start.join("- " + _block(item, column + 2) for item in value)
    return line_start.join((_one_line(key) or '""') + _value(item, column) for key, item in value.items())


def _value(value: Any, column: int) -> str:
    """What follows a key at `column`. Unity does not indent a list under its key."""
    if _is_one_line(value):
        return ": " + _one_line(value)
    column += 0 if isinstance(value, list) else 2
    return ":\n" + " " * column + _block(value, column)
