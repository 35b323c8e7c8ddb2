"""Bringing `layout.txt` up to date with a sheet."""

from collections.abc import Hashable

from msgspec.structs import replace

from spritewright.core import NineSlice, Region, Report, Sheet, Sprite
from spritewright.plugins.shared.model_terms import SIDES
from spritewright.plugins.sprat.from_sheet import has_same_packing, sprite_aliases
from spritewright.plugins.sprat.raw.document import Document, trim_of
from spritewright.plugins.sprat.text.layout import (
    NO_TRIM,
    Duplicate,
    Header,
    Layout,
    Packed,
    Syntax,
    as_packed,
    largest_source,
    parse_layout,
    record_of,
    trim_inside_ring,
)
from spritewright.plugins.sprat.text.lines import Edits, TextFile, quote
from spritewright.plugins.sprat.text.scaling import Scale


def updated_layout(
    file: TextFile, sheet: Sheet, document: Document, syntax: Syntax | None, report: Report
) -> TextFile:
    """The layout brought up to date. `document` is the sheet as it was read.

    `file` may be empty, and keeps its syntax unless it is given one.
    """
    old = parse_layout(file) if file.lines else Layout()
    syntax = syntax or old.syntax
    header = _header(sheet, document, old)
    sprites, duplicates = _entries(sheet, document, old, header, report)
    edits = Edits(file)
    _sync_header(edits, old, header)

    has_trim = any(sprite.trim != NO_TRIM for sprite in sprites)
    by_page: list[list[tuple[str, Hashable]]] = [
        [(f"atlas {page.width},{page.height}", (page.width, page.height))] for page in sheet.atlas.pages
    ]
    for sprite in sprites:
        by_page[sprite.page].append((_sprite_line(sprite, syntax, has_trim), (syntax, sprite)))
    old_lines: dict[int, Hashable] = {**old.pages, **{at: (old.syntax, s) for at, s in old.sprites.items()}}
    top = min(old_lines, default=0) - 1
    edits.sync(sorted(old_lines.items()), [line for page in by_page for line in page], top)
    edits.sync(
        [(index, (old.syntax, duplicate)) for index, duplicate in old.duplicates.items()],
        [(_alias_line(duplicate, syntax), (syntax, duplicate)) for duplicate in duplicates],
        max(old_lines, default=-1),
    )
    return edits.applied()


def _header(sheet: Sheet, document: Document, old: Layout) -> Header:
    atlas = sheet.atlas
    turns = (region.rotation for sprite in atlas.sprites.values() for region in sprite.regions)
    is_same_packing = has_same_packing(atlas, document)
    return Header(
        old.header.root if old.pages else ".",
        atlas.scale if atlas.scale == old.header.scale else float(f"{atlas.scale:.8g}"),
        document.extrude if is_same_packing else 0,
        document.multipack if is_same_packing else len(atlas.pages) > 1,
        next(filter(None, turns), old.header.rotation),
    )


def _sync_header(edits: Edits, old: Layout, header: Header) -> None:
    lines = {
        "root": f"root {quote(header.root)}",
        "scale": f"scale {header.scale:.8g}",
        "extrude": f"extrude {header.extrude}" if header.extrude else None,
        "multipack": "multipack true" if header.multipack else None,
        "rotation": "rotation ccw" if header.rotation == 270 else None,
    }
    for name, text in lines.items():
        if old.pages and getattr(header, name) == getattr(old.header, name):
            continue
        if name in old.header_lines:
            edits.replace(old.header_lines[name], text)
        elif text:
            edits.insert_after(min(old.pages, default=0) - 1, text)


def _entries(
    sheet: Sheet, document: Document, old: Layout, header: Header, report: Report
) -> tuple[list[Packed], list[Duplicate]]:
    known = {sprite.path: sprite for sprite in old.sprites.values()}
    known |= {entry.path: as_packed(entry, known[entry.original]) for entry in old.duplicates.values()}
    old_duplicates = {entry.path: entry for entry in old.duplicates.values()}
    regions = {path: sprite.region or Region(0, 0, 0, 0, 0) for path, sprite in sheet.atlas.sprites.items()}
    packed = [
        _packed(sprite, regions[path], sheet.annotations.notes(path).slice, known.get(path), header, report)
        for path, sprite in sheet.atlas.sprites.items()
    ]
    aliases = sprite_aliases(regions, document)
    sprites, duplicates = [], []
    for sprite in packed:
        original = packed[aliases[sprite.path]] if sprite.path in aliases else None
        # An alias line has no slice of its own, so a duplicate with another one needs a sprite line.
        if original and _slice_of(replace(sprite, slice=original.slice), header) == _slice_of(sprite, header):
            before = old_duplicates.get(sprite.path)
            states_trim = sprite.trim != original.trim or (before and before.trim)
            duplicates.append(Duplicate(sprite.path, original.path, sprite.trim if states_trim else None))
        else:
            sprites.append(sprite)
    return sprites, duplicates


def _slice_of(sprite: Packed, header: Header) -> NineSlice | None:
    return sprite.slice and record_of(sprite, header).slice


def _packed(
    sprite: Sprite,
    region: Region,
    cuts: NineSlice | None,
    known: Packed | None,
    header: Header,
    report: Report,
) -> Packed:
    """The sprite line for a sprite. Source values that were read are kept where they still give its own."""
    scale = Scale(header.scale)
    margins = trim_of(region, sprite.width, sprite.height)
    if known and tuple(map(scale.to_atlas, trim_inside_ring(known))) == margins:
        trim = known.trim
    else:
        trim = tuple(scale.to_source(margin) + sprite.path.endswith(".9.png") for margin in margins)
    rect = region.x, region.y, region.w, region.h
    old_cuts, hints = (known.slice, known.hints) if known else (None, ())
    packed = Packed(sprite.path, region.page, rect, trim, bool(region.rotation), old_cuts, hints)
    if _slice_of(packed, header) != cuts:
        packed = replace(packed, slice=cuts and _source_slice(cuts, packed, scale))
    record = record_of(packed, header)
    if (record.region, record.width, record.height, record.slice) != (
        region,
        sprite.width,
        sprite.height,
        cuts,
    ):
        report.lose("trims and insets are rounded to whole pixels of the unscaled art", sprite.path)
    return packed


def _source_slice(cuts: NineSlice, packed: Packed, scale: Scale) -> NineSlice:
    sides = {
        side: scale.to_source(getattr(cuts, side), [getattr(packed.slice, side)] if packed.slice else [])
        for side in SIDES
    }
    return replace(cuts, **sides).fitted(*largest_source(packed, scale.factor))


def _numbers(name: str, numbers: tuple[int, ...], syntax: Syntax) -> str:
    return ("{}:{},{},{},{}" if syntax == "current" else "{1},{2} {3},{4}").format(name, *numbers)


def _sprite_line(sprite: Packed, syntax: Syntax, has_trim: bool) -> str:
    sign = ":" if syntax == "current" else "="
    words = ["sprite", quote(sprite.path), _numbers("rect", sprite.rect, syntax)]
    if sprite.trim != NO_TRIM or (has_trim and syntax == "positional"):
        words.append(_numbers("trim", sprite.trim, syntax))
    if sprite.rotated:
        words.append("rotated")
    if cuts := sprite.slice:
        modes = "" if cuts.h_mode == cuts.v_mode == "stretch" else f",{cuts.h_mode},{cuts.v_mode}"
        words.append(f"slice{sign}{cuts.left},{cuts.top},{cuts.right},{cuts.bottom}{modes}")
    return " ".join([*words, *(hint.replace(":", sign) for hint in sprite.hints)])


def _alias_line(duplicate: Duplicate, syntax: Syntax) -> str:
    path, original = quote(duplicate.path), quote(duplicate.original)
    line = f"alias {original} -> {path}" if syntax == "current" else f"alias {path} {original}"
    return f"{line} {_numbers('trim', duplicate.trim, syntax)}" if duplicate.trim else line
