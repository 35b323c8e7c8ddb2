"""Reading a `.sprat` by the rules of sprat-sdl, in its order, so that both stop at the same fault."""

from codecs import BOM_UTF8
from pathlib import Path

from spritewright.core import (
    Circle,
    Limits,
    Marker,
    NineSlice,
    Point,
    Polygon,
    Rectangle,
    Region,
    Rotation,
    counted,
)
from spritewright.plugins.shared.model_terms import Vec
from spritewright.plugins.sprat.raw.document import (
    NO_ALIAS,
    AnimationRecord,
    AtlasRecord,
    Document,
    RawFile,
    SpriteRecord,
)
from spritewright.plugins.sprat.raw.grammar import (
    COORDINATE,
    DIALECTS,
    EARLY_1,
    FILL_MODES,
    INTEGER,
    LATE_10,
    LIMIT,
    MAGIC,
    Dialect,
    fields_of,
)
from spritewright.plugins.sprat.raw.records import RecordReader, beyond
from spritewright.plugins.sprat.raw.references import check_animation_aliases, link_sprite_aliases
from spritewright.plugins.sprat.raw.scanner import Head, ScanError, Scanner

_VERSION_FIELD = f"{MAGIC}.version"
_POLYGON = 3
_ROTATIONS: dict[int, Rotation] = {0: 0, 90: 90, 270: 270}


def parse(content: bytes, path: Path | None) -> RawFile:
    data = content.removeprefix(BOM_UTF8)
    scanner = Scanner(data)
    try:
        dialect = _read_dialect(scanner)
    except ScanError as fault:
        raise fault.located(data, path) from None
    version_offset = scanner.start
    parser = _Parser(scanner, dialect, path)
    try:
        document = parser.document()
    except ScanError as fault:
        if 3 <= dialect.version <= 10:
            # Other layouts may have been written under these numbers, so the file need not be damaged.
            cause = fault.located(data, None)
            message = f"version {dialect.version} is not supported in this file's layout ({cause})"
            raise ScanError(version_offset, _VERSION_FIELD, message).located(data, path) from None
        raise fault.located(data, path) from None
    for atlas in document.atlases:
        Limits.require(path, image=(atlas.width, atlas.height))
    return RawFile(document, data, parser.ends, has_bom=len(data) != len(content))


def _read_dialect(scanner: Scanner) -> Dialect:
    if scanner.data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise ScanError(0, "", "this is UTF-16 text; save the file as UTF-8")
    scanner.tag(MAGIC)
    version = scanner.integer(_VERSION_FIELD, INTEGER)
    if version not in DIALECTS:
        message = f"version {version} is not supported; expected 1 to {max(DIALECTS)}"
        raise ScanError(scanner.start, _VERSION_FIELD, message)
    sheet = scanner.peek(26)
    if version == 1 and sheet[8].partition(b":")[0].isdigit() and b":" in sheet[8]:
        return EARLY_1
    if version == 10 and b"atlas" not in sheet[:25]:
        return LATE_10
    return DIALECTS[version]


class _Parser(RecordReader):
    def __init__(self, scanner: Scanner, dialect: Dialect, path: Path | None) -> None:
        super().__init__(scanner, dialect)
        self.path = path
        self.has_globals = dialect.has_globals
        self.sprite_head, self.marker_head, self.animation_head = (
            Head(tag, fields_of(tag, dialect)) for tag in ("sprite", "marker", "anim")
        )
        self.atlases: tuple[AtlasRecord, ...] = ()
        self.alias_paths: list[str] = []
        self.animation_starts: list[int] = []

    def document(self) -> Document:
        sheet = self.sheet
        try:
            self._sheet()
        except ScanError as fault:
            raise fault.within("sheet") from None
        Limits.require(self.path, sprites=sheet["sprite_count"])
        self.atlases = self._each(
            "atlases", sheet["atlas_count"], lambda: AtlasRecord(**self._record("atlas"))
        )
        tile_flags = self._records("tile_flag", sheet.get("tile_flag_count", 0))
        tiles = self._records("tile", sheet.get("tile_count", 0))
        global_count = sheet.get("global_marker_count", 0)
        if not self._spend("marker_total", global_count):
            raise ScanError(self.sheet_offset, "sheet.global_marker_count", beyond("marker_total"))
        global_markers = self._each("markers", global_count, self._marker)
        sprites = self._each("sprites", sheet["sprite_count"], self._sprite)
        sprites = link_sprite_aliases(sprites, self.alias_paths)
        animations = self._each("animations", sheet["animation_count"], self._animation)
        check_animation_aliases(animations, self._alias_offset)
        puppets = self._records("puppet", sheet.get("puppet_count", 0))
        self._finish()
        return Document(
            self.dialect,
            sheet["scale"],
            sheet["extrude"],
            bool(sheet["multipack"]),
            sheet.get("collision_atlas_scale", "0"),
            sheet.get("normal_atlas_path", ""),
            sheet.get("collision_atlas_path", ""),
            self.atlases,
            global_markers,
            sprites,
            animations,
            tile_flags,
            tiles,
            puppets,
        )

    def _sprite(self) -> SpriteRecord:
        scanner, head = self.scanner, self.sprite_head
        start = scanner.position
        numbers = scanner.usual_head(head)
        if not numbers or numbers[0] >= len(self.atlases):
            scanner.position = start
            numbers = self._head(head)
        page, x, y, w, h, rotation, left, top, right, bottom = numbers[:10]
        name, path = scanner.string("name"), scanner.string("path")
        if self.has_globals:
            pivot = (numbers[11], numbers[12]) if numbers[10] else None
            alias, slice_at = numbers[20], 13
        else:
            pivot = (numbers[10], numbers[11]) if numbers[10] or numbers[11] else None
            alias, slice_at = NO_ALIAS, 12
            self.alias_paths.append(scanner.string("alias_of"))
        self.ends.append(scanner.position)

        atlas = self.atlases[page]
        if x + w > atlas.width or y + h > atlas.height:
            message = f"{w}×{h} at {x},{y} reaches outside the {atlas.width}×{atlas.height} atlas"
            raise self._fault(head, start, "rect.x", "rect", message)
        width, height = left + (h if rotation else w) + right, top + (w if rotation else h) + bottom
        if width > LIMIT or height > LIMIT:
            message = f"the untrimmed size {width}×{height} is above the limit of {LIMIT}"
            raise self._fault(head, start, "trim.left", "trim", message)
        insets = None
        if numbers[slice_at]:
            a, b, c, d, h_mode, v_mode = numbers[slice_at + 1 : slice_at + 7]
            if a + c > width or b + d > height:
                message = f"the insets {a},{b},{c},{d} are larger than the {width}×{height} sprite"
                raise self._fault(head, start, "slice.left", "slice", message)
            insets = NineSlice(a, b, c, d, FILL_MODES[h_mode], FILL_MODES[v_mode])
        if not self._spend("marker_total", numbers[-1]):
            raise self._fault(head, start, "marker_count", "marker_count", beyond("marker_total"))
        markers = self._each("markers", numbers[-1], self._marker)
        region = Region(page, x, y, w, h, _ROTATIONS[rotation], left, top)
        return SpriteRecord(path, name, region, width, height, pivot, insets, markers, alias)

    def _marker(self) -> Marker:
        scanner, head = self.scanner, self.marker_head
        start = scanner.position
        kind, x, y, radius, w, h, vertex_count = scanner.usual_head(head) or self._head(head)
        marker: Marker
        if vertex_count or kind == _POLYGON:
            vertices = self._vertices(kind, vertex_count, start)
            marker = Polygon(scanner.string("name"), vertices)
        elif kind == 0:
            marker = Point(scanner.string("name"), x, y)
        elif kind == 1:
            marker = Circle(scanner.string("name"), x, y, radius)
        else:
            marker = Rectangle(scanner.string("name"), x, y, w, h)
        self.ends.append(scanner.position)
        return marker

    def _vertices(self, kind: int, count: int, start: int) -> tuple[Vec, ...]:
        message = ""
        if kind != _POLYGON:
            message = f"only a polygon has vertices, found {count}"
        elif not count:
            message = "a polygon needs at least one vertex"
        elif not self._spend("vertex_total", count):
            message = beyond("vertex_total")
        if message:
            raise self._fault(self.marker_head, start, "vertex_count", "vertex_count", message)
        Limits.require(self.path, vertices=count)
        if numbers := self.scanner.usual_coordinates(2 * count):
            return tuple(zip(numbers[::2], numbers[1::2], strict=True))
        integer = self.scanner.integer
        return self._each("vertices", count, lambda: (integer("x", COORDINATE), integer("y", COORDINATE)))

    def _animation(self) -> AnimationRecord:
        scanner = self.scanner
        self.animation_starts.append(scanner.position)
        fps, flip, *loop, alias, count = self._head(self.animation_head)
        if count and alias != NO_ALIAS:
            message = f"an alias has no frames of its own, found {counted(count, 'frame')}"
            raise ScanError(scanner.start, "frame_count", message)
        if not self._spend("frame_total", count):
            raise ScanError(scanner.start, "frame_count", beyond("frame_total"))
        start = scanner.position
        frames = tuple(scanner.usual_coordinates(count))
        if not frames or min(frames) < 0 or max(frames) >= self.sheet["sprite_count"]:
            scanner.position = start
            frames = self._each("frames", count, self._frame)
        name = scanner.string("name")
        self.ends.append(scanner.position)
        return AnimationRecord(name, fps, flip, loop[0] if loop else 0, alias, frames)

    def _frame(self) -> int:
        return self._require_index("", self.scanner.integer("", INTEGER), "sprite")

    def _alias_offset(self, animation: int) -> int:
        return self.scanner.offset_of(self.animation_head, self.animation_starts[animation], "alias_of")
