"""Putting a value into a PHP script by changing as little of its text as possible."""

import re
from collections.abc import Iterator, Mapping
from typing import Union

from spritewright.plugins.ichiloto.php_reading import Node, Script

Plain = Union[int, str, Mapping[str, "Plain"]]  # noqa: UP007 - a recursive alias needs Union before 3.12
Edit = tuple[int, int, str]

NEW_SCRIPT = b"""<?php

return [
    'sprites' => ['north' => ['^'], 'east' => ['>'], 'south' => ['v'], 'west' => ['<']],
];
"""
_STEP = "    "


def with_value(script: Script, key: str, value: Plain) -> bytes:
    """The script with one key of its returned array set. Comments and spelling stay where they can."""
    old = script.returned.get(key)
    edits = _changes(script, old, value) if old else _additions(script, script.returned, {key: value})
    text = script.text
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text.encode(errors="surrogateescape")


def _changes(script: Script, node: Node, value: Plain) -> Iterator[Edit]:
    keys = [item.key.value if item.key else None for item in node.items or ()]
    if isinstance(value, Mapping) and keys and all(key in value for key in keys):
        for key, inner in value.items():
            if old := node.get(key):
                yield from _changes(script, old, inner)
        yield from _additions(script, node, {key: inner for key, inner in value.items() if key not in keys})
    elif type(node.value) is not type(value) or node.value != value:
        yield node.start, node.end, _spell(value, _line_break(script, node.start))


def _additions(script: Script, array: Node, values: Mapping[str, Plain]) -> Iterator[Edit]:
    """The edits that add keys to an array. They go last, and are laid out like the key before them."""
    if not values:
        return
    closer = array.end - 1
    last = array.items[-1] if array.items else None
    line_break = _line_break(script, last.start if last else closer) + ("" if last else _STEP)
    has_own_line = not last or not script.text[: last.start].rpartition("\n")[2].strip()
    gap = line_break if has_own_line else " "
    added = "".join(
        f"{gap}{_spell(key, '')} => {_spell(value, line_break)}," for key, value in values.items()
    )
    if last is None:
        yield closer, closer, added + line_break.removesuffix(_STEP)
        return
    tail = script.text[last.value.end : closer]
    same_line = re.match(r"[ \t]*,(?:[ \t]*(?://|#)[^\r\n]*)?" if has_own_line else r"[ \t]*,", tail)
    at = last.value.end + (same_line.end() if same_line else 0)
    yield at, at, added if same_line else "," + added.removesuffix(",")


def _line_break(script: Script, at: int) -> str:
    """The file's line end, and the indentation of the line that `at` is on."""
    line = script.text[:at].rpartition("\n")[2]
    return ("\r\n" if "\r\n" in script.text else "\n") + line[: len(line) - len(line.lstrip(" \t"))]


def _spell(value: Plain, line_break: str, depth: int = 0) -> str:
    if isinstance(value, str):
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
    if isinstance(value, int):
        return str(value)
    inner = line_break + ("\t" if line_break.endswith("\t") else _STEP)
    pairs = [f"{_spell(key, '')} => {_spell(item, inner, depth + 1)}" for key, item in value.items()]
    if depth and not any(isinstance(item, Mapping) for item in value.values()):
        return f"[{', '.join(pairs)}]"
    return "[" + "".join(f"{inner}{pair}," for pair in pairs) + line_break + "]"
