"""What a project holds besides annotations. Paths are relative to its folder and use `/`."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from spritewright.core.limits import MAX_IMAGE_SIDE
from spritewright.core.model.markers import Value
from spritewright.core.model.packing import Packing
from spritewright.core.model.rules import Rule
from spritewright.core.model.stage import Stage

Size = Annotated[int, Meta(ge=0, le=MAX_IMAGE_SIDE)]
Name = Annotated[str, Meta(min_length=1)]
FilePath = Annotated[str, Meta(min_length=1, pattern="^[^\\x00]*$")]
ColourKey = Annotated[str, Meta(pattern="^(#[0-9a-fA-F]{6})?$")]
Grouping = Literal["", "rows", "columns", "all"]


class _Stored(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Grid(_Stored, frozen=True, tag="grid"):
    """A rule that cuts an image into equal cells.

    On each axis, give the cell size or the count; 0 means that it follows from the other.
    """

    cell_width: Size = 0
    cell_height: Size = 0
    columns: Size = 0
    rows: Size = 0
    margin: Size = 0
    spacing: Size = 0
    skip_empty: bool = True


class Islands(_Stored, frozen=True, tag="islands"):
    """A rule that cuts an image into groups of opaque pixels.

    Groups within `gap` pixels of each other are one frame. With `in_rows` they are numbered row by row.
    Without it, rows that stand beside one tall island are numbered as if they were one row.
    """

    gap: Size = 0
    min_size: Size = 1
    in_rows: bool = False


class CutFrame(_Stored, frozen=True):
    name: Name
    x: Size
    y: Size
    w: Size
    h: Size


class FolderSource(_Stored, frozen=True, tag="folder"):
    """A folder of loose frames, or of strips.

    `prefix` goes before each sprite's path and animation's name, to keep several sources apart.
    `include` and `exclude` are patterns that choose among the files. With `strips`, each image is cut by that
    grid, cleared of `colour_key`, and played as one animation. `cuts` has the grids of the files that differ.
    `options` are for the format that reads a drawing program's own files, where those are included.
    With a `normal_suffix` of `_n`, `hero_n.png` is the normal map of `hero.png`; `collision_suffix` is alike.
    """

    path: FilePath
    prefix: str = ""
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    strips: Grid | None = None
    cuts: Mapping[str, Grid] = {}
    colour_key: ColourKey = ""
    options: Mapping[str, Value] = {}
    normal_suffix: str = ""
    collision_suffix: str = ""


class ImageSource(_Stored, frozen=True, tag="image"):
    """One image, cut by a rule or into the rectangles listed. `colour_key` is `#rrggbb`, or empty.

    `animations` makes one animation of each row of frames, of each column, or of them all.
    The suffixes name its maps, as for a folder.
    """

    path: FilePath
    cut: Grid | Islands | None = None
    frames: tuple[CutFrame, ...] = ()
    colour_key: ColourKey = ""
    prefix: str = ""
    animations: Grouping = ""
    normal_suffix: str = ""
    collision_suffix: str = ""


class SheetSource(_Stored, frozen=True, tag="sheet"):
    """A file in any readable format. `options` are for the format that reads it."""

    path: FilePath
    options: Mapping[str, Value] = {}
    prefix: str = ""


Source = FolderSource | ImageSource | SheetSource


class Export(_Stored, frozen=True):
    """One file that a build writes, in one format.

    `packing` overrides fields of the project's packing settings, such as `scale`.
    `include` and `exclude` are patterns that choose among the sprites by their paths.
    """

    format: str
    path: FilePath
    options: Mapping[str, Value] = {}
    packing: Mapping[str, Value] = {}
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


class Guess(_Stored, frozen=True):
    """A marker that Follow or Interpolate placed. It is a key once its shapes no longer hash to `shape`.

    `confidence` is how likely Follow thought it to be right.
    """

    shape: str
    unsure: bool = False
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None


Guesses = Mapping[str, Mapping[str, Guess]]
"""By sprite path, and then by marker name."""


class Project(Struct, frozen=True):
    """The settings of a project: its sources, packing, exports, rules and stage.

    With `packing` None, a lone sheet source keeps its own pages and other sources get the defaults.
    `art` has a fingerprint of each annotated sprite's pixels as they were when its markers were placed.
    `schema` is the file's `$schema`, which only text editors use.
    """

    sources: tuple[Source, ...] = ()
    packing: Packing | None = None
    exports: tuple[Export, ...] = ()
    export_on_save: bool = False
    rules: tuple[Rule, ...] = ()
    stage: Stage = Stage()
    art: Mapping[str, str] = {}
    guesses: Guesses = {}
    schema: str = ""
