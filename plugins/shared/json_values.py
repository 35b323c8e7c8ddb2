"""Checked numbers and markers for the formats that are JSON."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TypeVar

from msgspec import Meta

from spritewright.core import Limits, Marker, OneLine, convert_json, parse_json, plain_marker

T = TypeVar("T")

Coordinate = Annotated[float, Meta(ge=-Limits.coordinate, le=Limits.coordinate)]
Inset = Annotated[int, Meta(ge=-Limits.coordinate, le=Limits.coordinate)]
Rate = Annotated[float, Meta(ge=Limits.rate_range[0], le=Limits.rate_range[1])]


def decode_json(data: bytes, path: Path, type: type[T]) -> T:
    return convert_json(parse_json(data, path), path, type)


def markers_document(markers: Iterable[Marker]) -> list[OneLine]:
    return [OneLine(plain_marker(marker)) for marker in markers]
