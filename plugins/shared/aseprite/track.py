"""One Aseprite slice: its keys, and the frames that each is in force on."""

import json
from contextlib import suppress

import msgspec
from msgspec import Struct

from spritewright.core import OneLine, Rectangle, Value
from spritewright.plugins.shared.aseprite.tags import Position
from spritewright.plugins.shared.frame_json import Box, Document, Offset
from spritewright.plugins.shared.model_terms import Values

CARRIER_NAMES = {"pivot": "pivot", "center": "nine-slice"}
"""Slices that cover the whole frame only to carry this field of a key, and so are not markers."""
HIDDEN = {"bounds": {"x": 0, "y": 0, "w": 0, "h": 0}}


class _Point(Struct, gc=False):
    x: Offset
    y: Offset


class _Key(Struct, gc=False):
    bounds: Box
    frame: Position = 0
    center: Box | None = None
    pivot: _Point | None = None
    data: str | None = None


class SliceShape(Struct):
    """The structure that a slice must have.

    It is only used to validate: edits work on the parsed JSON, so that unknown keys are kept.
    """

    name: str
    keys: tuple[_Key, ...] = ()
    data: str | None = None


def is_empty(key: Document) -> bool:
    return not (key["bounds"]["w"] and key["bounds"]["h"])


class Track:
    """One slice, with the key that is in force on each frame where it shows.

    A slice with no key of any size never shows in Aseprite. Here it does on its keys' own frames, so that
    the author can see and delete it.
    """

    def __init__(self, document: Document, is_stray: bool) -> None:
        self.document = document
        self.name: str = document["name"]
        self.is_stray = is_stray
        self.cells: dict[int, Document] = {}
        self.is_edited = False
        self.values = text_values(document.get("data"))
        self._carried = next((field for field, name in CARRIER_NAMES.items() if name == self.name), None)

    def carries(self, key: Document) -> bool:
        return self._carried is not None and bool(key.get(self._carried))

    def marker(self, key: Document) -> Rectangle:
        box = key["bounds"]
        values = text_values(key["data"]) if "data" in key else self.values
        return Rectangle(self.name, int(box["x"]), int(box["y"]), int(box["w"]), int(box["h"]), values)

    def put(self, position: int, key: Document | None) -> None:
        if key != self.cells.get(position):
            self.is_edited = True
            if key is None:
                del self.cells[position]
            else:
                self.cells[position] = key

    def keys(self, length: int, holds: bool, on_every_frame: bool) -> list[OneLine]:
        keys = []
        ends = holds and not self.is_stray
        for position, key in sorted(self.cells.items()):
            if on_every_frame or not ends or _content(key) != _content(self.cells.get(position - 1, {})):
                keys.append(OneLine({"frame": position, **_content(key)}))
            if ends and position + 1 < length and position + 1 not in self.cells:
                keys.append(OneLine({"frame": position + 1} | HIDDEN))
        return keys


def _content(key: Document) -> Document:
    return {field: value for field, value in key.items() if field != "frame"} if "frame" in key else key


def spans(document: Document, length: int, holds: bool) -> list[tuple[Document, range]]:
    """Each key of a slice that shows, with its frames. With `holds`, a key lasts until the next."""
    keys = sorted(document.get("keys", ()), key=lambda key: key.get("frame", 0))
    starts = [key.get("frame", 0) for key in keys]
    is_stray = all(map(is_empty, keys))
    ends = [*starts[1:], length] if holds and not is_stray else [start + 1 for start in starts]
    return [
        (key, range(min(start, length), min(end, length)))
        for key, start, end in zip(keys, starts, ends, strict=False)
        if is_stray or not is_empty(key)
    ]


def text_values(data: str | None) -> Values:
    """The values in a text of user data: the pairs of a flat JSON object, or else one named `data`."""
    if not data:
        return ()
    with suppress(msgspec.DecodeError):
        return tuple(msgspec.json.decode(data, type=dict[str, Value]).items())
    return (("data", data),)


def user_data(values: Values) -> str:
    text = dict(values).get("data", "")
    return text if isinstance(text, str) and text_values(text) == values else json.dumps(dict(values))
