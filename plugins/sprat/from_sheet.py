"""Turning the model into a `Document`, as like the one that was read as the edits allow."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from spritewright.core import Annotations, Atlas, Marker, Notes, Page, Point, Region, Report, Sheet, clips_of
from spritewright.plugins.shared.model_terms import Vec
from spritewright.plugins.sprat.carried import carry_over
from spritewright.plugins.sprat.legal import legal_markers, legal_pivot, legal_text
from spritewright.plugins.sprat.raw.document import (
    NO_ALIAS,
    PIVOT,
    AnimationRecord,
    AtlasRecord,
    Document,
    SpriteRecord,
    marked_pivot,
    pivot_position,
    stored_at,
)
from spritewright.plugins.sprat.raw.grammar import FLIPS, LOOPS, MAX_FPS, Dialect
from spritewright.plugins.sprat.raw.spelling import spell_scale
from spritewright.plugins.sprat.to_sheet import animation_names, notes_of

NOTHING_READ = Document(None, "1")


def document_of(sheet: Sheet, old: Document, dialect: Dialect, report: Report) -> Document:
    """The records for a sheet that has been fitted to `dialect`. `old` is the document that was read."""
    atlas = sheet.atlas
    global_markers = legal_markers(sheet.annotations.global_markers, report)
    is_same_scale = old.dialect == dialect and float(old.scale) == atlas.scale
    is_same_packing = has_same_packing(atlas, old)
    document = Document(
        dialect,
        old.scale if is_same_scale else spell_scale(atlas.scale, dialect),
        extrude=old.extrude if is_same_packing else 0,
        multipack=old.multipack if is_same_packing else len(atlas.pages) > 1,
        atlases=tuple(_atlas(page, report) for page in atlas.pages),
        global_markers=global_markers,
        sprites=_sprites(sheet, old, marked_pivot(global_markers), dialect, report),
        animations=_animations(sheet.annotations, atlas, old, dialect, report),
    )
    if dialect.has_maps:
        document = _with_sheet_maps(document, old)
    return carry_over(document, old, report)


def has_same_packing(atlas: Atlas, old: Document) -> bool:
    sizes = [(page.width, page.height) for page in atlas.pages]
    return sizes == [(page.width, page.height) for page in old.atlases] and all(
        sprite.region == record.region for record in old.sprites if (sprite := atlas.sprites.get(record.path))
    )


def _atlas(page: Page, report: Report) -> AtlasRecord:
    maps = {page_map.kind: page_map.name for page_map in page.maps}
    names = page.name, maps.get("normal", ""), maps.get("collision", "")
    return AtlasRecord(page.width, page.height, *(legal_text(name, report) for name in names))


def _with_sheet_maps(document: Document, old: Document) -> Document:
    """The document with the first atlas's maps repeated in the sheet record, unless `old` did otherwise."""
    first = document.atlases[0]
    old_first = old.atlases[0] if old.atlases else AtlasRecord(0, 0, "")
    paths = {}
    for field in ("normal_path", "collision_path"):
        paths[field] = getattr(first, field)
        if getattr(old, field) and not getattr(old_first, field):
            first = replace(first, **{field: ""})
        elif paths[field] == getattr(old_first, field):
            paths[field] = getattr(old, field)
    document = replace(document, atlases=(first, *document.atlases[1:]), **paths)
    if _has_collision_map(document) == _has_collision_map(old):
        return replace(document, collision_scale=old.collision_scale)
    return replace(document, collision_scale="1" if _has_collision_map(document) else "0")


def _has_collision_map(document: Document) -> bool:
    return bool(document.collision_path) or any(atlas.collision_path for atlas in document.atlases)


def _sprites(
    sheet: Sheet, old: Document, global_pivot: Vec | None, dialect: Dialect, report: Report
) -> tuple[SpriteRecord, ...]:
    old_sprites = {record.path: record for record in old.sprites}
    old_global_pivot = marked_pivot(old.global_markers)
    regions = {path: sprite.region or Region(0, 0, 0, 0, 0) for path, sprite in sheet.atlas.sprites.items()}
    aliases = sprite_aliases(regions, old)
    records = []
    for path, sprite in sheet.atlas.sprites.items():
        notes, before = sheet.annotations.notes(path), old_sprites.get(path)
        if before and global_pivot == old_global_pivot and notes == notes_of(before, old_global_pivot):
            pivot, markers = before.pivot, before.markers
        else:
            notes = Notes(
                legal_pivot(notes.pivot, path, report), legal_markers(notes.markers, report), notes.slice
            )
            pivot, markers = place_pivot(notes, path, before, global_pivot, report)
        if not dialect.has_globals:
            pivot = None if pivot == (0, 0) else pivot
        elif pivot is None and old.dialect != dialect and pivot_position(markers) is not None:
            pivot = 0, 0
        name = before.name if before else legal_text(sprite.name, report)
        size = sprite.width, sprite.height
        alias = aliases.get(path, NO_ALIAS)
        path_text = legal_text(path, report)
        records.append(
            SpriteRecord(path_text, name, regions[path], *size, pivot, notes.slice, markers, alias)
        )
    return tuple(records)


def place_pivot(
    notes: Notes, path: str, before: SpriteRecord | None, global_pivot: Vec | None, report: Report
) -> tuple[Vec | None, tuple[Marker, ...]]:
    """The sprite's pivot fields, and its markers with the pivot's among them where it needs one."""
    pivot, markers = notes.pivot, notes.markers
    namesake = pivot_position(markers)
    if pivot is None:
        if namesake is not None:
            report.change(f'a point named "{PIVOT}" becomes the pivot of its sprite', path)
        return marked_pivot(markers) or global_pivot, markers
    position = pivot_position(before.markers) if before else None
    marker: Marker = Point(PIVOT, *pivot)
    if before and position is not None:
        if pivot == (before.pivot or (0, 0)):
            marker = before.markers[position]
        position = _place_among(markers, before.markers[:position], len(before.markers) - 1)
    elif before and before.pivot and namesake is None and _fields_suffice(pivot, before, global_pivot):
        return pivot, markers
    position = min(position or 0, len(markers) if namesake is None else namesake)
    return pivot, (*markers[:position], marker, *markers[position:])


def _fields_suffice(pivot: Vec, before: SpriteRecord, global_pivot: Vec | None) -> bool:
    """Whether the record's fields alone state the pivot, so that it needs no marker.

    They do not where the value would be read as no pivot of the sprite's own.
    """
    return pivot != global_pivot and (any(pivot) or pivot == before.pivot)


def _place_among(markers: tuple[Marker, ...], earlier: tuple[Marker, ...], old_count: int) -> int:
    """Where the pivot's marker goes: after those that came before it, some of which may be deleted."""
    if len(markers) >= old_count:
        return len(earlier)
    remaining: Iterable[Marker] = iter(earlier)
    return next((index for index, marker in enumerate(markers) if marker not in remaining), len(markers))


def sprite_aliases(regions: Mapping[str, Region], old: Document) -> dict[str, int]:
    """For each duplicate, the index of its original. Sprites that have not moved stay what they were."""
    places = {path: stored_at(region) for path, region in regions.items()}
    index_of = {path: index for index, path in enumerate(regions)}
    unmoved = {s.path: s for s in old.sprites if places.get(s.path) == stored_at(s.region)}
    originals: dict[tuple[int, ...], int] = {}
    for path, record in unmoved.items():
        if record.alias == NO_ALIAS and path:
            originals.setdefault(places[path], index_of[path])
    aliases = {}
    for path, region in regions.items():
        before = unmoved.get(path)
        if before and before.alias == NO_ALIAS:
            continue
        if before and (original := old.sprites[before.alias].path) in unmoved:
            aliases[path] = index_of[original]
        elif path and region.w and region.h:
            first = originals.setdefault(places[path], index_of[path])
            if first != index_of[path]:
                aliases[path] = first
    return aliases


def _animations(
    annotations: Annotations, atlas: Atlas, old: Document, dialect: Dialect, report: Report
) -> tuple[AnimationRecord, ...]:
    animations = annotations.animations
    sprite_index = {path: index for index, path in enumerate(atlas.sprites)}
    index_of = {animation.name: index for index, animation in reversed(list(enumerate(animations)))}
    old_names = list(zip(animation_names(old.animations), old.animations, strict=True))
    written_names = {name: record.name for name, record in old_names}
    # Players ignore an alias's own fps and loop mode. One that was read keeps them; others get the source's.
    had_loops = old.dialect is None or old.dialect.has_loops
    read_aliases = {name for name, record in old_names if record.alias != NO_ALIAS}
    records = []
    for animation, clip in zip(animations, clips_of(annotations), strict=True):
        was_alias = animation.alias_of is not None and animation.name in read_aliases
        fps = animation.fps if was_alias else clip.fps
        loop = animation.loop if was_alias and had_loops else clip.loop
        is_regular = animation.alias_of is None
        records.append(
            AnimationRecord(
                legal_text(written_names.get(animation.name, animation.name), report),
                min(max(round(fps), 1), MAX_FPS),
                FLIPS.index(animation.flip),
                LOOPS.index(loop) if dialect.has_loops else 0,
                NO_ALIAS if animation.alias_of is None else index_of[animation.alias_of],
                tuple([sprite_index[frame.sprite] for frame in animation.frames]) if is_regular else (),
            )
        )
    return tuple(records)
