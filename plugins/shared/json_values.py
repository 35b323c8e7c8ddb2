"""Checked numbers and markers for the formats that are JSON."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TypeVar

from msgspec import Meta

from spritewright.core import Limits, Marker, NineSlice, OneLine, convert_json, marker_to_json, parse_json
from spritewright.plugins.shared.model_terms import SIDES

T = TypeVar("T")

Coordinate = Annotated[float, Meta(ge=-Limits.coordinate, le=Limits.coordinate)]
Inset = Annotated[int, Meta(ge=-Limits.coordinate, le=Limits.coordinate)]
Rate = Annotated[float, Meta(ge=Limits.rate_range[0], le=Limits.rate_range[1])]


def decode_json(data: bytes, path: Path, type: type[T]) -> T:
    return convert_json(parse_json(data, path), path, type)


def markers_document(markers: Iterable[Marker]) -> list[OneLine]:
    return [OneLine(marker_to_json(marker)) for marker in markers]


def slice_to_json(insets: NineSlice | None) -> dict[str, object] | None:
    """A nine-slice as our own exports state it. The key `padding` is there only if it has some."""
    if insets is None:
        return None
    document: dict[str, object] = {name: getattr(insets, name) for name in (*SIDES, "h_mode", "v_mode")}
    if insets.padding:
        document["padding"] = dict(zip(SIDES, insets.padding, strict=True))
    return document
