"""Writing an atlas: a new one, or the lines that were read with only the edited keys replaced."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import assert_never

from msgspec.structs import replace

from spritewright.core import (
    Capsule,
    Circle,
    Marker,
    Notes,
    Output,
    Page,
    Point,
    Polygon,
    Rectangle,
    Report,
    Sheet,
    Sprite,
    SpritewrightError,
    Target,
    numbers_of,
)
from spritewright.plugins.libgdx.labels import UNSPELLABLE, Label, Labels, label_regions
from spritewright.plugins.libgdx.reader import (
    Source,
    can_be_patch,
    index_of,
    unknown_key_losses,
    unknown_lines,
)
from spritewright.plugins.libgdx.syntax import BLANKS, MARKER_PREFIX, Block
from spritewright.plugins.shared.animations import DEFAULT_FPS
from spritewright.plugins.shared.renaming import require_sprites_as_read

Field = tuple[str, tuple[object, ...]]
"""A key and its values."""

_DEGREES = {270: "true", 90: "270"}


def write_atlas(sheet: Sheet, target: Target) -> Output:
    report = Report()
    source = sheet.extras if isinstance(sheet.extras, Source) else None
    if target.in_place and source:
        require_sprites_as_read(sheet, source.blocks)
        text = _Saving(sheet, source, report).text()
    else:
        text = _exported(sheet, source, target, report)
    return Output({target.path.name: text.encode(errors="replace")}, report.losses, report.changes)


def _line(field: Field) -> str:
    return f"{field[0]}:{','.join(map(str, field[1]))}"


def _geometry(sprite: Sprite) -> list[Field]:
    (region,) = sprite.regions
    w, h = region.upright_size
    fields: list[Field] = [("bounds", (region.x, region.y, w, h))]
    if sprite.is_trimmed:
        fields.append(("offsets", (region.left, sprite.height - h - region.top, sprite.width, sprite.height)))
    if region.rotation:
        fields.append(("rotate", (_DEGREES[region.rotation],)))
    return fields


def _index(label: Label) -> list[Field]:
    return [("index", (label.index,))] if label.index >= 0 else []


def _timing(label: Label) -> list[Field]:
    animation = label.starts
    return [("fps", (int(animation.fps),)), ("loop", (int(animation.loop == "loop"),))] if animation else []


def _split(notes: Notes) -> list[Field]:
    insets = notes.slice
    return [("split", (insets.left, insets.right, insets.top, insets.bottom))] if insets else []


def _pad(notes: Notes) -> list[Field]:
    if not notes.slice or not notes.slice.padding:
        return []
    left, top, right, bottom = notes.slice.padding
    return [("pad", (left, right, top, bottom))]


def _pivot(notes: Notes) -> list[Field]:
    return [("pivot", notes.pivot)] if notes.pivot else []


def _markers(notes: Notes, report: Report) -> list[Field]:
    return [_marker(marker, report) for marker in notes.markers]


def _marker(marker: Marker, report: Report) -> Field:
    """A marker's field. The reader tells the shape from how many numbers there are."""
    key = UNSPELLABLE.sub("_", MARKER_PREFIX + marker.name)
    if key != MARKER_PREFIX + marker.name:
        report.change("markers whose names cannot be spelt in this format are renamed", marker.name)
    match marker:
        case Point() | Circle() | Rectangle():
            return key, tuple(numbers_of(marker))
        case Polygon() | Capsule():
            raise AssertionError(f"{marker.type}s are not among this format's features")
        case _:
            assert_never(marker)


def _sprite_fields(sprite: Sprite, notes: Notes, report: Report) -> list[Field]:
    return [*_geometry(sprite), *_split(notes), *_pad(notes), *_pivot(notes), *_markers(notes, report)]


def _body(fields: list[Field], unknown: Iterable[str]) -> list[str]:
    """A region's lines. An unknown key gives way to a field of the same name."""
    keys = {key for key, _ in fields}
    return [*map(_line, fields), *(line for line in unknown if line.partition(":")[0].strip() not in keys)]


def _region_lines(label: Label, body: Iterable[str]) -> list[str]:
    return [label.name, *map(_line, _index(label)), *body, *map(_line, _timing(label))]


def _repeat_lines(
    labels: Labels, sprites: Iterable[Sprite], body: Callable[[Sprite], list[str]]
) -> dict[int, list[str]]:
    """The lines of the regions that show a sprite again, by page.

    `sprites` are in the order of the file, because a repeat refers to its sprite by number.
    """
    numbered = {sprite.path: (number, sprite) for number, sprite in enumerate(sprites)}
    lines: dict[int, list[str]] = defaultdict(list)
    for label, path in labels.repeats:
        number, sprite = numbered[path]
        lines[sprite.regions[0].page] += [*_region_lines(label, body(sprite)), f"sprite:{number}"]
    return lines


def _exported(sheet: Sheet, source: Source | None, target: Target, report: Report) -> str:
    if not sheet.atlas.sprites:
        raise SpritewrightError("there are no sprites to write")
    labels = label_regions(sheet, source, report)
    sprites = sorted(sheet.atlas.sprites.values(), key=lambda sprite: sprite.regions[0].page)
    pages = [_page_lines(page, source, target) for page in sheet.atlas.pages]
    # Unknown keys may hold pixels, which would be wrong at another scale.
    unscaled = sheet.atlas.sprites if sheet.atlas.scale == 1 else {}
    for sentence in (
        unknown_key_losses(source, (p for p in source.blocks if p not in unscaled)) if source else ()
    ):
        report.lose(sentence)
    bodies = {}
    for sprite in sprites:
        fields = _sprite_fields(sprite, sheet.annotations.notes(sprite.path), report)
        unknown = unknown_lines(source, sprite.path) if source and sprite.path in unscaled else []
        body = bodies[sprite.path] = _body(fields, unknown)
        pages[sprite.regions[0].page] += _region_lines(labels.sprites[sprite.path], body)
    for page, lines in _repeat_lines(labels, sprites, lambda sprite: bodies[sprite.path]).items():
        pages[page] += lines
    return "\n\n".join("\n".join(lines) for lines in pages) + "\n"


def _page_lines(page: Page, source: Source | None, target: Target) -> list[str]:
    if UNSPELLABLE.search(page.name):
        raise SpritewrightError("libGDX cannot read this image's name; rename the image", page.picture.path)
    keys = {"filter": "Nearest,Nearest", "repeat": "none"}
    if source:
        stated = source.text.pages[0][0].keyed
        keys |= {key: entry.text for key, entry in stated.items() if key not in ("", "size", "pma")}
    if (texture_filter := str(target.options["filter"])) != "auto":
        keys["filter"] = f"{texture_filter.title()},{texture_filter.title()}"
    if target.premultiplied:
        keys["pma"] = "true"
    name = page.name.replace("\\", "/")
    return [name, f"size:{page.width},{page.height}", *(f"{key}:{text}" for key, text in keys.items())]


class _Saving:
    """The edits of a save in place.

    Each line of the file maps to the lines that replace it, which may be none or several.
    """

    def __init__(self, sheet: Sheet, source: Source, report: Report) -> None:
        self._sheet, self._source, self._report = sheet, source, report
        self._lines = source.text.lines
        first = self._lines[0]
        self._newline = first[len(first.rstrip("\r\n")) :] or "\n"
        self._replaced: dict[int, list[str]] = {}
        self._added: defaultdict[int, list[str]] = defaultdict(list)

    def text(self) -> str:
        sheet, source = self._sheet, self._source
        for path, block in source.blocks.items():
            self._set_notes(block, path)
        if sheet.annotations.animations == source.annotations.animations:
            for block, path in source.repeats.items():
                self._set_notes(block, path)
        else:
            self._set_animations(label_regions(sheet, source, self._report))
        lines: list[str] = []
        for row, line in enumerate(self._lines):
            lines += self._replaced.get(row, (line,))
            lines += self._added.get(row, ())
        ended = [line if line[-1] in "\r\n" else line + self._newline for line in lines[:-1]]
        return "\ufeff" * source.text.has_bom + "".join(ended) + lines[-1]

    def _notes(self, path: str) -> Notes:
        notes, old = self._sheet.annotations.notes(path), self._source.annotations.notes(path)
        if notes.slice and not old.slice and not can_be_patch(self._sheet.atlas.sprites[path]):
            self._report.lose("nine-slices of trimmed or rotated sprites are left out", path)
            return replace(notes, slice=None)
        if notes.slice and old.slice and _split(notes) != _split(old) and _pad(old) and not _pad(notes):
            # A script that sets new insets need not know of padding, and must not wipe it.
            self._report.change("new insets without content padding keep the pad that the file has", path)
            return replace(notes, slice=replace(notes.slice, padding=old.slice.padding))
        return notes

    def _set_notes(self, block: Block, path: str) -> None:
        notes, old = self._notes(path), self._source.annotations.notes(path)
        # Before version 1.9.13, libGDX looks for the split right after the size, and for the pad after that.
        before_split = "size" if "xy" in block.keyed else "bounds"
        if _split(notes) != _split(old):
            needs_split = "pad" in block.keyed and "xy" in block.keyed and not _pad(old)
            fields = _split(notes) or [("split", (0, 0, 0, 0))] * needs_split
            self._set(block, "split".__eq__, fields, after=before_split)
        if _pad(notes) != _pad(old):
            self._set(block, "pad".__eq__, _pad(notes), "split" if "split" in block.keyed else before_split)
        if notes.pivot != old.pivot:
            self._set(block, "pivot".__eq__, _pivot(notes))
        if notes.markers != old.markers:
            self._set(block, lambda key: key.startswith(MARKER_PREFIX), _markers(notes, self._report))

    def _set_animations(self, labels: Labels) -> None:
        source = self._source
        for path, block in source.blocks.items():
            label = labels.sprites[path]
            if label.name != block.name:
                self._replaced[block.row] = [self._lines[block.row].replace(block.name, label.name, 1)]
            if label.index != index_of(source.text, block):
                self._set(block, "index".__eq__, [("index", (label.index,))])
            first = label.starts
            is_implied = first and (first.fps, first.loop) == (DEFAULT_FPS, "loop") and len(first.frames) > 1
            if "fps" in block.keyed or "loop" in block.keyed or not is_implied:
                self._set(block, ("fps", "loop").__contains__, _timing(label))
        for block in source.repeats:
            self._replaced |= {row: [] for row in range(block.row, block.end)}

        def body(sprite: Sprite) -> list[str]:
            fields = _sprite_fields(sprite, self._notes(sprite.path), self._report)
            return _body(fields, unknown_lines(source, sprite.path))

        for page, lines in _repeat_lines(labels, self._sheet.atlas.sprites.values(), body).items():
            last = source.text.pages[page][1][-1]
            self._report_new_syntax(last)
            self._added[last.end - 1] += [line + self._newline for line in lines]

    def _set(self, block: Block, is_key: Callable[[str], bool], fields: list[Field], after: str = "") -> None:
        """Puts `fields` where the block has such keys, else after the key `after`, else at its end."""
        entries = [entry for entry in block.entries if is_key(entry.key)]
        for entry, field in zip(entries, fields, strict=False):
            if _line(field) != f"{entry.key}:{entry.text.replace(' ', '')}":
                self._replaced[entry.row] = [self._styled(field, block)]
        for entry in entries[len(fields) :]:
            self._replaced[entry.row] = []
        row = entries[-1].row if entries else block.keyed[after].row if after else block.end - 1
        for field in fields[len(entries) :]:
            self._added[row].append(self._styled(field, block))
            if field[0] not in ("split", "pad"):
                self._report_new_syntax(block)

    def _styled(self, field: Field, block: Block) -> str:
        """The line for a field, indented and spaced as the region's position is."""
        model = self._lines[block.keyed.get("bounds", block.keyed.get("xy", block.entries[0])).row]
        indent = model[: len(model) - len(model.lstrip(BLANKS))]
        colon, comma = (": " if ": " in model else ":"), (", " if ", " in model else ",")
        return f"{indent}{field[0]}{colon}{comma.join(map(str, field[1]))}{self._newline}"

    def _report_new_syntax(self, block: Block) -> None:
        if "xy" in block.keyed:
            self._report.change("the added keys need libGDX 1.9.13 or later")
