"""Reading `layout.txt`, in its current syntax and in the earlier, positional one."""

import math
import re
from dataclasses import dataclass, field
from typing import Any, Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core import (
    FillMode,
    Limits,
    NineSlice,
    Problem,
    Region,
    Rotation,
    SpritewrightError,
    quoted,
    suggestion,
)
from spritewright.plugins.shared.model_terms import SIDES
from spritewright.plugins.shared.paths import sprite_name
from spritewright.plugins.sprat.raw.document import SpriteRecord
from spritewright.plugins.sprat.raw.grammar import FILL_MODES, LIMIT
from spritewright.plugins.sprat.text.lines import Statement, TextFile
from spritewright.plugins.sprat.text.scaling import Scale

Syntax = Literal["current", "positional"]
Trim = tuple[int, ...]
"""Left, top, right and bottom."""

NO_TRIM = (0, 0, 0, 0)
MARKER_KEYWORDS = frozenset({"path", "- marker"})
ANIMATION_KEYWORDS = frozenset({"animation", "- frame", "fps", "loop"})
_NUMBER_STARTS = frozenset("+-0123456789")
_FOREIGN = re.compile("puppet|tile")
_HEADER_WORDS: dict[str, dict[str, object]] = {
    "multipack": {"true": True, "1": True, "false": False, "0": False},
    "rotation": {"cw": 90, "ccw": 270},
}
_REAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_OPTION = re.compile(r"(rotated|dither)|(rect|trim|slice|colors)([:=])(.*)")


class Header(Struct, frozen=True):
    """The statements of a layout that concern the whole sheet."""

    root: str = ""
    scale: float = 1
    extrude: int = 0
    multipack: bool = False
    rotation: Rotation = 90


class Packed(Struct, frozen=True):
    """A sprite line. `trim` and `slice` are in source pixels; `hints` are options for the packer."""

    path: str
    page: int
    rect: tuple[int, ...]
    trim: Trim = NO_TRIM
    rotated: bool = False
    slice: NineSlice | None = None
    hints: tuple[str, ...] = ()


class Duplicate(Struct, frozen=True):
    """An alias line. Without a `trim` it has the original's."""

    path: str
    original: str
    trim: Trim | None = None


@dataclass
class Layout:
    """A parsed layout file. Atlas sizes, sprites and duplicates are keyed by the index of their line."""

    header: Header = field(default_factory=Header)
    header_lines: dict[str, int] = field(default_factory=dict)
    syntax: Syntax = "current"
    pages: dict[int, tuple[int, int]] = field(default_factory=dict)
    sprites: dict[int, Packed] = field(default_factory=dict)
    duplicates: dict[int, Duplicate] = field(default_factory=dict)
    order: list[str] = field(default_factory=list)
    """The paths that frame numbers count, repeated ones included."""
    appended: set[str] = field(default_factory=set)
    """The keywords of marker and animation statements, and `puppet` and `tile`."""
    problems: list[Problem] = field(default_factory=list)

    def records(self) -> tuple[SpriteRecord, ...]:
        """The sprites in atlas pixels, duplicates last."""
        sprites = list(self.sprites.values())
        index_of = {sprite.path: index for index, sprite in enumerate(sprites)}
        records = [record_of(sprite, self.header) for sprite in sprites]
        for duplicate in self.duplicates.values():
            index = index_of[duplicate.original]
            records.append(replace(record_of(as_packed(duplicate, sprites[index]), self.header), alias=index))
        return tuple(records)


def as_packed(duplicate: Duplicate, original: Packed) -> Packed:
    return replace(original, path=duplicate.path, trim=duplicate.trim or original.trim, hints=())


def trim_inside_ring(sprite: Packed) -> Trim:
    """The trim without a nine-patch's ring of guides, which a layout counts as trim too."""
    if sprite.path.endswith(".9.png") and min(sprite.trim) >= 1:
        return tuple(margin - 1 for margin in sprite.trim)
    return sprite.trim


def largest_source(sprite: Packed, scale: float) -> tuple[int, int]:
    """The largest size that the source image can have. Scaling has rounded its content's size."""
    left, top, right, bottom = sprite.trim
    width, height = (math.ceil((side + 0.5) / scale) - 1 for side in sprite.rect[2:])
    if sprite.rotated:
        width, height = height, width
    return left + width + right, top + height + bottom


def record_of(sprite: Packed, header: Header) -> SpriteRecord:
    scaled = int if header.scale == 1 else Scale(header.scale).to_atlas
    left, top, right, bottom = map(scaled, trim_inside_ring(sprite))
    x, y, w, h = sprite.rect
    region = Region(sprite.page, x, y, w, h, header.rotation if sprite.rotated else 0, left, top)
    w, h = region.upright_size
    width, height = left + w + right, top + h + bottom
    if cuts := sprite.slice:
        sides = {side: scaled(getattr(cuts, side)) for side in SIDES}
        cuts = replace(cuts, **sides).fitted(width, height)
    return SpriteRecord(sprite.path, sprite_name(sprite.path), region, width, height, slice=cuts)


def parse_layout(file: TextFile) -> Layout:
    return _Reader().read(file)


class _Reader:
    def __init__(self) -> None:
        self.layout = Layout()
        self.statements: dict[int, Statement] = {}
        self.by_path: dict[str, Packed] = {}
        self.is_in_foreign_block = False
        self.readers = dict.fromkeys(Header.__struct_fields__, self._header)
        self.readers |= {"atlas": self._atlas, "sprite": self._sprite, "alias": self._alias}

    def read(self, file: TextFile) -> Layout:
        layout = self.layout
        Limits.require(file.path, sprites=file.count("sprite", "alias"))
        for statement in file.statements():
            self.statements[statement.index] = statement
            self._statement(statement)
        if not layout.pages:
            raise SpritewrightError('a layout needs a line "atlas W,H"', file.path)
        self._drop_repeats()
        for index, sprite in layout.sprites.items():
            self._check_sizes(sprite, index)
        for index, duplicate in layout.duplicates.items():
            if duplicate.original not in self.by_path:
                message = f"the original, {quoted(duplicate.original)}, has no sprite line"
                raise self.statements[index].error(message)
            self._check_sizes(
                replace(as_packed(duplicate, self.by_path[duplicate.original]), slice=None), index
            )
        return layout

    def _statement(self, statement: Statement) -> None:
        keyword, readers = statement.keyword, self.readers
        is_indented = statement.text[0] in " \t"
        if keyword in readers and not is_indented:
            readers[keyword](statement)
        elif keyword in MARKER_KEYWORDS or keyword in ANIMATION_KEYWORDS:
            self.layout.appended.add(keyword)
        elif foreign := _FOREIGN.match(keyword):
            self.layout.appended.add(foreign[0])
            self.is_in_foreign_block = True
        elif self.is_in_foreign_block:
            pass
        elif keyword in readers:
            raise statement.error("a layout statement must start in the first column")
        else:
            raise statement.error(f"unknown statement {quoted(keyword)}{suggestion(keyword, readers)}")

    def _header(self, statement: Statement) -> None:
        name, word = statement.keyword, statement.word(1)
        if self.layout.header_lines.setdefault(name, statement.index) != statement.index:
            raise statement.error(f"{name} is already given on line {self.layout.header_lines[name] + 1}")
        value: object
        if name == "root":
            value = "" if word == '""' else statement.name(1, "a folder", needs_quotes=True)
        elif name == "scale":
            if not (_REAL.fullmatch(word) and 1 / LIMIT <= float(word) <= LIMIT):
                raise statement.expected("a scale above 0", 1)
            value = float(word)
        elif name == "extrude":
            (value,) = _sizes(statement, 1, "N")
        elif (value := _HEADER_WORDS[name].get(word)) is None:
            raise statement.expected(" or ".join(filter(str.isalpha, _HEADER_WORDS[name])), 1)
        statement.end(2)
        self.layout.header = replace(self.layout.header, **{name: value})

    def _atlas(self, statement: Statement) -> None:
        width, height = _sizes(statement, 1, "W,H", ",".join(statement.words[1:]))
        if min(width, height) < 1:
            raise statement.error("an atlas must be at least 1×1", 1)
        Limits.require(statement.path, image=(width, height))
        self.layout.pages[statement.index] = width, height

    def _sprite(self, statement: Statement) -> None:
        pages = self.layout.pages
        if not pages:
            raise statement.error("a sprite must follow an atlas line")
        path = statement.name(1, "a path", needs_quotes=True)
        values = self._values(statement, 2)
        if "rect" not in values:
            raise statement.error("the sprite has no rect:X,Y,W,H", len(statement.words))
        x, y, w, h = values["rect"]
        width, height = pages[next(reversed(pages))]
        if min(w, h) < 1:
            raise statement.error("a sprite must be at least 1×1", 2)
        if x + w > width or y + h > height:
            raise statement.error(f"{w}×{h} at {x},{y} reaches outside the {width}×{height} atlas", 2)
        hints = tuple(values.pop(name) for name in ("dither", "colors") if name in values)
        self.layout.sprites[statement.index] = Packed(path, len(pages) - 1, hints=hints, **values)

    def _alias(self, statement: Statement) -> None:
        first = statement.name(1, "a path", needs_quotes=True)
        if statement.word(2) == "->":
            path, original = statement.name(3, "a path", needs_quotes=True), first
            trim = self._values(statement, 4, only="trim").get("trim")
        else:
            path, original = first, statement.name(2, "a path", needs_quotes=True)
            self.layout.syntax = "positional"
            trim = (
                _sizes(statement, 3, "L,T,R,B", ",".join(statement.words[3:])) if statement.word(3) else None
            )
        self.layout.duplicates[statement.index] = Duplicate(path, original, trim)

    def _values(self, statement: Statement, start: int, only: str = "") -> dict[str, Any]:
        """What follows the path, by the names that the current syntax gives it."""
        values: dict[str, Any] = {}
        end = start
        while not only and statement.word(end)[:1] in _NUMBER_STARTS:
            end += 1
        if end > start:
            self.layout.syntax = "positional"
            text = ",".join(statement.words[start:end])
            shape = {5: "X,Y,W,H,L,T", 7: "X,Y,W,H,L,T,R,B"}.get(text.count(","), "X,Y,W,H")
            numbers = _sizes(statement, start, shape, text)
            values = {"rect": numbers[:4], "trim": (*numbers[4:], *NO_TRIM)[:4]}
        for at in range(end, len(statement.words)):
            match = _OPTION.fullmatch(statement.words[at])
            if match is None or (only and match[2] != only):
                raise statement.error(f"unknown option {quoted(statement.words[at])}", at)
            if (name := match[1] or match[2]) in values:
                raise statement.error(f"{name} is given twice", at)
            values[name] = _option(statement, at, name, match[4])
        return values

    def _drop_repeats(self) -> None:
        seen: set[str] = set()
        groups: list[dict[int, Packed] | dict[int, Duplicate]] = [self.layout.sprites, self.layout.duplicates]
        for entries in groups:
            for index in list(entries):
                entry = entries[index]
                self.layout.order.append(entry.path)
                if entry.path in seen:
                    del entries[index]
                    message = f"{quoted(entry.path)} is listed again, so sprat-sdl would refuse the sheet"
                    problem = self.statements[index].problem(message, "repeated-path", 1, "error")
                    self.layout.problems.append(problem)
                seen.add(entry.path)
        self.by_path = {sprite.path: sprite for sprite in self.layout.sprites.values()}

    def _check_sizes(self, sprite: Packed, index: int) -> None:
        scale = self.layout.header.scale
        width, height = largest_source(sprite, scale)
        if max(width, height) * max(scale, 1) > LIMIT:
            raise self.statements[index].error(f"the untrimmed size is above the limit of {LIMIT}")
        if sprite.slice and sprite.slice.fitted(width, height) != sprite.slice:
            raise self.statements[index].error(f"the slice is larger than the {width}×{height} image")


def _option(statement: Statement, at: int, name: str, text: str) -> object:
    if name == "rotated":
        return True
    if name == "dither":
        return name
    if name == "colors":
        (count,) = _sizes(statement, at, "N", text)
        if count == 1 or count > 256:
            raise statement.expected("0 or 2 to 256 colours", at)
        return f"colors:{count}"
    if name != "slice":
        return _sizes(statement, at, "X,Y,W,H" if name == "rect" else "L,T,R,B", text)
    parts = text.split(",")
    left, top, right, bottom = _sizes(statement, at, "L,T,R,B", ",".join(parts[:4]))
    if len(parts) not in (4, 6) or not set(parts[4:]) <= set(FILL_MODES):
        raise statement.expected(f"two fill modes or none, from {', '.join(FILL_MODES)}", at)
    h_mode, v_mode = cast(list[FillMode], parts[4:] or ["stretch", "stretch"])
    return NineSlice(left, top, right, bottom, h_mode, v_mode)


def _sizes(statement: Statement, at: int, shape: str, text: str | None = None) -> tuple[int, ...]:
    numbers = statement.numbers(at, shape, text)
    if min(numbers) < 0 or max(numbers) > LIMIT:
        raise statement.expected(f"{shape} from 0 to {LIMIT}", at)
    return tuple(numbers)
