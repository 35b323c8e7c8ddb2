"""What an `.aseprite` file holds, with its images still compressed."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from spritewright.plugins.shared.model_terms import Values

Depth = Literal[8, 16, 32]
"""Bits per pixel: indexed, grey with alpha, or RGBA."""


class Bitmap(Struct, frozen=True, gc=False):
    """Rows of pixels, or of tile numbers, as the file stores them."""

    width: int
    height: int
    data: bytes
    is_compressed: bool = True


class Tileset(Struct, frozen=True):
    """The tiles of a tilemap layer, one below the other in `bitmap`.

    That is None if they are in another file.
    """

    tile_width: int
    tile_height: int
    count: int
    bitmap: Bitmap | None
    first_is_empty: bool


class TileBits(Struct, frozen=True, gc=False):
    """How many bits a tilemap has for each tile, and which of them mean what."""

    bits: int
    number: int
    flip_x: int
    flip_y: int
    transpose: int


class Cel(Struct, gc=False):
    """The image of one layer on one frame. With `tiles`, it is a tilemap."""

    x: int
    y: int
    opacity: int
    z_index: int
    bitmap: Bitmap
    tiles: TileBits | None = None
    values: Values = ()


class Layer(Struct, eq=False):
    """A layer or a group. From the bottom up, `index` is its place in the file and `rank` in its group."""

    index: int
    rank: int
    name: str
    parent: "Layer | None"
    is_group: bool
    is_visible: bool
    is_background: bool
    is_reference: bool
    blend_mode: int
    opacity: int
    tileset: int | None
    values: Values = ()

    @property
    def lineage(self) -> tuple["Layer", ...]:
        """The groups that it is in, outermost first, and then the layer itself."""
        return (*self.parent.lineage, self) if self.parent else (self,)

    @property
    def path(self) -> str:
        return "/".join(layer.name for layer in self.lineage)


class TimelineFrame(Struct):
    """One frame. `cels` is keyed by layer index, and `palette` has four bytes for each of 256 colours."""

    duration: int
    palette: bytes
    cels: dict[int, Cel]


class Labelled(Struct):
    """A tag or a slice with its user data. `fields` are as Aseprite's JSON export gives them."""

    fields: dict[str, Any]
    values: Values = ()


class Document(Struct):
    """A whole file.

    With `composes_groups`, a group is drawn by itself first and has its own opacity and blend mode.
    `is_old` if it has both kinds of palette chunk, as only Aseprite before 1.3.5 wrote them.
    """

    path: Path
    width: int
    height: int
    depth: Depth
    transparent_index: int
    composes_groups: bool
    is_old: bool = False
    layers: list[Layer] = []
    frames: list[TimelineFrame] = []
    tilesets: dict[int, Tileset] = {}
    tags: list[Labelled] = []
    slices: list[Labelled] = []
    values: Values = ()

    def cel_size(self, layer: Layer, cel: Cel) -> tuple[int, int]:
        """The size of a cel in pixels, also for a tilemap."""
        tileset = self.tilesets[layer.tileset] if layer.tileset is not None else None
        across, down = (tileset.tile_width, tileset.tile_height) if tileset else (1, 1)
        return cel.bitmap.width * across, cel.bitmap.height * down


class Outline(Struct, frozen=True):
    """What a sheet keeps of its file: the sprite's user data, and what became of each layer."""

    values: Values
    roles: dict[Layer, Literal["group", "drawn", "box", "point", "hidden"]]
