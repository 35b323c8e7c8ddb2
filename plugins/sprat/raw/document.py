"""What a `.sprat` says, record by record, with its references still as indexes."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from spritewright.core import Marker, NineSlice, Point, Region
from spritewright.plugins.shared.model_terms import Vec
from spritewright.plugins.sprat.raw.grammar import Dialect

NO_ALIAS = -1
PIVOT = "pivot"

Record = Mapping[str, Any]
"""A tile or puppet record by field name. A count holds what it counts; a real number stays text."""


class AtlasRecord(Struct, frozen=True):
    """A page as the file stores it."""

    width: int
    height: int
    path: str
    normal_path: str = ""
    collision_path: str = ""


class SpriteRecord(Struct, frozen=True, gc=False):
    """A sprite as the file stores it.

    `pivot` comes from the record's own fields, and is None if they state none. `markers` includes a marker
    that states the pivot.
    """

    path: str
    name: str
    region: Region
    width: int
    height: int
    pivot: Vec | None = None
    slice: NineSlice | None = None
    markers: tuple[Marker, ...] = ()
    alias: int = NO_ALIAS


class AnimationRecord(Struct, frozen=True):
    """An animation as the file stores it. `flip`, `loop`, `alias` and `frames` are indexes."""

    name: str
    fps: int
    flip: int
    loop: int
    alias: int
    frames: tuple[int, ...]


class Document(Struct, frozen=True):
    """All the records of a sheet.

    The scales are text, as they were spelled. `dialect` is None for one made from the text files.
    """

    dialect: Dialect | None
    scale: str
    extrude: int = 0
    multipack: bool = False
    collision_scale: str = "0"
    normal_path: str = ""
    collision_path: str = ""
    atlases: tuple[AtlasRecord, ...] = ()
    global_markers: tuple[Marker, ...] = ()
    sprites: tuple[SpriteRecord, ...] = ()
    animations: tuple[AnimationRecord, ...] = ()
    tile_flags: tuple[Record, ...] = ()
    tiles: tuple[Record, ...] = ()
    puppets: tuple[Record, ...] = ()


class Original(Struct, frozen=True):
    """The extras of a sheet that one of these formats read."""

    document: Document


class RawFile(Original, frozen=True):
    """A `.sprat` file as it was read.

    `data` is the file without any byte-order mark, and `ends` has the offset after each record.
    """

    data: bytes
    ends: Sequence[int]
    has_bom: bool = False


def pivot_position(markers: Sequence[Marker]) -> int | None:
    """Where the marker that states the pivot is."""
    for position, marker in enumerate(markers):
        if marker.name == PIVOT and isinstance(marker, Point):
            return position
    return None


def marked_pivot(markers: Sequence[Marker]) -> Vec | None:
    for marker in markers:
        if marker.name == PIVOT and isinstance(marker, Point):
            return marker.x, marker.y
    return None


def stored_at(region: Region) -> tuple[int, ...]:
    """What duplicate sprites have in common."""
    return region.page, region.x, region.y, region.w, region.h, region.rotation


def trim_of(region: Region, width: int, height: int) -> tuple[int, int, int, int]:
    """The left, top, right and bottom margins of a sprite of this untrimmed size."""
    w, h = region.upright_size
    return region.left, region.top, width - w - region.left, height - h - region.top
