"""Changing a JSON file without disturbing the rest of its text."""

import json
import re
from codecs import BOM_UTF8
from collections import defaultdict, deque
from itertools import pairwise
from operator import add
from typing import Any

import msgspec

from spritewright.core import OneLine, format_json

_STRING = r'[^"\\]*+(?:\\.[^"\\]*+)*+'
# The groups are what comes before a member, its key, and its value unless that is an object or an array.
_SCALAR = rf'("{_STRING}"|[\w.+-]++|(?=[{{\[]))'
_KEY_AND_VALUE = re.compile(rf'([\s,]*+)"({_STRING})"[\s:]*+{_SCALAR}')
_ITEM = re.compile(rf"([\s,]*+)(){_SCALAR}")
_CONTAINERS: dict[str, type[Any]] = {"{": dict, "[": list}
_FIRST_INDENT = re.compile(r"\n([ \t]+)\S")
_LEVELS = re.compile(r"\n( *)")
_NAMING_KEYS = ("name", "path", "filename", "sprite", "key")
_scan = json.JSONDecoder().raw_decode


def revise_json(original: bytes, before: object, after: object) -> bytes:
    """`original`, which must be valid JSON, with the changes that turn `before` into `after`.

    `before` says what the file was understood to hold, and may leave out or spell differently any part.
    What is the same in `before` and `after`, or is in neither, keeps its bytes. New parts are laid out as by
    `format_json`, with the file's own indentation and line ends.
    """
    if _is_same(before, after):
        return original
    text = original.decode("utf-8-sig")
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    revised = text[:start] + _Reviser(text).value(start, end, before, after) + text[end:]
    return (BOM_UTF8 if original.startswith(BOM_UTF8) else b"") + revised.encode()


_Member = tuple[str, int, int, int]
"""A key, and where the member starts, where its value starts, and where both end. An item's key is empty."""


class _Reviser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.is_minified = "\n" not in text.strip()
        self.step = indent[1] if (indent := _FIRST_INDENT.search(text)) else "  "

    def value(self, start: int, end: int, before: Any, document: Any) -> str:
        before = before.value if type(before) is OneLine else before
        after = document.value if type(document) is OneLine else document
        if _is_same(before, after):
            return self.text[start:end]
        if type(after) is int:
            return str(after)
        is_on_one_line = type(document) is OneLine and not self.is_minified
        if is_on_one_line and before is not ... and self.text[start:end] == _one_line(before):
            # The file has our own formatting, so writing it anew loses nothing.
            return _one_line(after)
        kind = _CONTAINERS.get(self.text[start])
        if kind and isinstance(before, kind) and isinstance(after, kind):
            members = self._members(start)
            if members and kind is dict:
                return self._object(start, end, members, before, after)
            if members and len(members) == len(before):
                return self._joined(start, end, members, self._array(members, before, after))
        return self._new(document, start)

    def _members(self, start: int) -> list[_Member]:
        text, members, end = self.text, [], start + 1
        pattern = _KEY_AND_VALUE if text[start] == "{" else _ITEM
        while match := pattern.match(text, end):
            key, (value_start, end) = match[2], match.span(3)
            if value_start == end:
                end = _scan(text, end)[1]
            members.append((json.loads(f'"{key}"') if "\\" in key else key, match.end(1), value_start, end))
        return members

    def _object(
        self, start: int, end: int, members: list[_Member], before: dict[str, Any], after: dict[str, Any]
    ) -> str:
        text, parts = self.text, []
        if before.keys() == after.keys() <= {member[0] for member in members}:
            copied = start
            for key, _, value_start, value_end in members:
                if key in after and before[key] is not after[key]:
                    parts.append(text[copied:value_start])
                    parts.append(self.value(value_start, value_end, before[key], after[key]))
                    copied = value_end
            return "".join(parts) + text[copied:end]
        for key, key_start, value_start, value_end in members:
            if key in after:
                value = self.value(value_start, value_end, before.get(key, ...), after[key])
                parts.append(text[key_start:value_start] + value)
            elif key not in before:
                parts.append(text[key_start:value_end])
        present = {member[0] for member in members}
        _, key_start, value_start, _ = members[-1]
        colon = text[text.rindex('"', key_start, value_start) + 1 : value_start]
        for key, item in after.items():
            if key not in present and before.get(key, ...) != item:
                parts.append(self._new(key, 0) + colon + self._new(item, key_start))
        return self._joined(start, end, members, parts)

    def _array(self, members: list[_Member], before: list[Any], after: list[Any]) -> list[str]:
        return [
            self._new(item, members[-1][1])
            if origin is None
            else self.value(members[origin][2], members[origin][3], before[origin], item)
            for item, origin in zip(after, _origins(before, after), strict=True)
        ]

    def _joined(self, start: int, end: int, members: list[_Member], parts: list[str]) -> str:
        """The parts between the container's own brackets, commas and blanks."""
        if not parts:
            return self.text[start] + self.text[end - 1]
        opening, closing = self.text[start : members[0][1]], self.text[members[-1][3] : end]
        gaps = [self.text[left[3] : right[1]] for left, right in pairwise(members)]
        further = gaps[-1] if gaps else "," + opening[1:]
        gaps = [opening, *gaps, *[further] * len(parts)]
        return "".join(map(add, gaps, parts)) + closing

    def _new(self, document: object, position: int) -> str:
        """The text for a value on the line that `position` is in."""
        spelled = format_json(document).decode().rstrip()
        if self.is_minified:
            return msgspec.json.format(spelled, indent=-1)
        if "\n" not in spelled:
            return spelled
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        margin = self.newline + line.removesuffix(line.lstrip(" \t"))
        return _LEVELS.sub(lambda levels: margin + self.step * (len(levels[1]) // 2), spelled)


def _is_same(before: object, after: object) -> bool:
    return before == after and _has_same_flags(before, after)


def _has_same_flags(first: Any, second: Any) -> bool:
    """Whether two equal values have their booleans in the same places. Python takes `true` for 1."""
    if first is second:
        return True
    if isinstance(first, dict):
        return all(map(_has_same_flags, first.values(), map(second.get, first)))
    if isinstance(first, list | tuple):
        return all(map(_has_same_flags, first, second))
    if isinstance(first, OneLine):
        return _has_same_flags(first.value, second.value)
    return isinstance(first, bool) == isinstance(second, bool)


def _one_line(value: object) -> str:
    return format_json(OneLine(value)).decode().rstrip()


def _name(document: object) -> str:
    item = document.value if isinstance(document, OneLine) else document
    if isinstance(item, dict):
        for key in _NAMING_KEYS:
            if key in item:
                return repr(item[key])
    return "None"


def _origins(before: list[Any], after: list[Any]) -> list[int | None]:
    """For each item, the one in `before` that it is a version of, and so inherits unknown keys from."""
    if len(before) == len(after) == 1:
        return [0]
    origins = [at if at < len(before) and before[at] == item else None for at, item in enumerate(after)]
    unused = set(range(len(before))).difference(origins)
    by_name: defaultdict[str, deque[int]] = defaultdict(deque)
    for at in sorted(unused):
        by_name[_name(before[at])].append(at)
    for at, item in enumerate(after):
        if origins[at] is None and (namesakes := by_name[_name(item)]):
            origins[at] = origin = namesakes.popleft()
            unused.remove(origin)
    if len(before) == len(after):
        return [at if origin is None and at in unused else origin for at, origin in enumerate(origins)]
    return origins
