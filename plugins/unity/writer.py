"""Writing a texture's `.meta`: a save changes what was edited, and an export builds on the file there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from spritewright.core import (
    Animation,
    Annotations,
    Capsule,
    Circle,
    Marker,
    Output,
    Page,
    Polygon,
    Report,
    Sheet,
    Sprite,
    SpritewrightError,
    Target,
    Value,
    format_json,
    quoted,
    read_metadata,
)
from spritewright.plugins.shared.default_pivots import with_default_pivots
from spritewright.plugins.shared.distinct_names import spellable_names
from spritewright.plugins.shared.pairing import pair_up
from spritewright.plugins.shared.renaming import rename_sprites, require_sprites_as_read
from spritewright.plugins.shared.runtimes import C_SHARP, RUNTIME
from spritewright.plugins.shared.sheet_json import sheet_document
from spritewright.plugins.unity import identifiers, templates
from spritewright.plugins.unity.clips import clip_files, shows_texture
from spritewright.plugins.unity.geometry import (
    CIRCLE_SIDES,
    IN_SHEET,
    PHYSICS,
    SINGLE,
    Rect,
    border_fields,
    outline_of,
    pivot_fields,
    shape_fields,
)
from spritewright.plugins.unity.reader import MULTIPLE, Source, TextureFile
from spritewright.plugins.unity.settings import FILTER, FILTER_MODES, PIXELS_PER_UNIT
from spritewright.plugins.unity.syntax import Fields, Name, spelt

_IMAGE_SUFFIX = re.compile(r"(?<=.)(\.9)?\.(png|jpe?g|gif|webp|bmp|tga)\Z", re.I)
_NOT_IN_NAMES = re.compile(r'[/\\:*?"<>|\x00-\x1f\ud800-\udfff]')


def write_meta(sheet: Sheet, target: Target) -> Output:
    report = Report()
    physics, has_helper = str(target.options["physics"]), bool(target.options[RUNTIME.name])
    helper_files = _helper_files(sheet, target) if has_helper else {}
    sheet = replace(sheet, annotations=with_physics_shapes(sheet.annotations, physics, report, has_helper))
    own = [name for name in helper_files if _is_sheet_of(target.path, name)]
    if target.in_place and isinstance(sheet.extras, Source):
        files = {target.path.name: _saved(sheet, sheet.extras, target)}
    else:
        file = _file_to_build_on(sheet, target.path)
        files = _exported(sheet, file, target, report)
        clips = (name for name in files if name.endswith(".anim"))
        own += [name for name in clips if shows_texture(target.path.with_name(name), file.guid)]
    return Output(files | helper_files, report.losses, report.changes, own=tuple(own))


def _is_sheet_of(meta: Path, name: str) -> bool:
    """Whether the file of this name is the helper's data from an earlier export of this texture."""
    path = meta.with_name(name)
    image = b'"image": ' + format_json(meta.stem).strip()
    return name.endswith(".sheet.json") and meta.is_file() and path.is_file() and image in read_metadata(path)


def _helper_files(sheet: Sheet, target: Target) -> dict[str, bytes]:
    """The helper, and the sheet for it to read: Spritewright JSON, with the sprites under Unity's names."""
    names = dict(zip(sheet.atlas.sprites, sprite_names(sheet, Report()), strict=True))
    named = rename_sprites(replace(sheet, annotations=with_default_pivots(sheet, target.options)), names)
    animations = tuple(_with_whole_loops(named.annotations.animations, target.lead_ins))
    data = format_json(sheet_document(named.atlas, replace(named.annotations, animations=animations)))
    script = C_SHARP.files_for(target) if target.options["script"] else {}
    return {f"{Path(target.path.stem).stem}.sheet.json": data} | script


def _with_whole_loops(animations: Sequence[Animation], lead_ins: frozenset[int]) -> Iterator[Animation]:
    """A clip can only loop as a whole, but the helper plays a lead-in and its loop as one animation."""
    for at, animation in enumerate(animations):
        if at in lead_ins:
            frames = animation.frames + animations[at + 1].frames
            yield replace(animation, frames=frames, loop="loop", loop_from=len(animation.frames))
        elif at - 1 not in lead_ins:
            yield animation


def with_physics_shapes(
    annotations: Annotations, name: str, report: Report, has_helper: bool = False
) -> Annotations:
    """The annotations with only the markers of this name, turned into polygons."""

    def kept(marker: Marker) -> bool:
        if marker.name != name:
            sentence = f"{marker.type} markers are left out, unless the option physics names them"
            if not has_helper:
                report.lose(sentence, marker.name)
        elif len(outline_of(marker)) < 3:
            report.lose("physics shapes with fewer than three vertices are left out", name)
        else:
            if isinstance(marker, Circle):
                report.change(f"circles become polygons of {CIRCLE_SIDES} sides", name)
            elif isinstance(marker, Capsule):
                report.change("capsules become polygons", name)
            return True
        return False

    return annotations.with_notes(
        {
            path: replace(
                notes, markers=tuple(Polygon(name, outline_of(m)) for m in notes.markers if kept(m))
            )
            for path, notes in annotations.sprites.items()
        }
    )


def _saved(sheet: Sheet, source: Source, target: Target) -> bytes:
    require_sprites_as_read(sheet, source.rects)
    file, annotations = source.file, with_default_pivots(sheet, target.options)
    before = with_physics_shapes(source.annotations, PHYSICS, Report())
    names = IN_SHEET if file.mode == MULTIPLE else SINGLE
    placements, shapes = [], []
    for path, rect in source.rects.items():
        was, now = before.notes(path), annotations.notes(path)
        pivot = pivot_fields(annotations.pivot(path), names, rect) if now.pivot != was.pivot else {}
        placements.append(pivot | (border_fields(now.slice, names) if now.slice != was.slice else {}))
        shapes.append(shape_fields(now.markers, rect) if now.markers != was.markers else {})
    importer = _with_settings(file, annotations.settings, target)
    if file.mode == MULTIPLE:
        edited = zip(file.entries, placements, shapes, strict=True)
        entries = [entry.data | placement | shape for entry, placement, shape in edited]
        importer["spriteSheet"] = file.sheet.data | ({"sprites": entries} if entries else {})
    else:
        importer |= placements[0] | {"spriteSheet": file.sheet.data | shapes[0]}
    return file.document.revised(file.document.root.data | {"TextureImporter": importer})


def _with_settings(file: TextureFile, settings: Mapping[str, Value], target: Target) -> Fields:
    """The importer's fields. An option overrules the sheet's setting, and that the file's own."""
    asked = {name: value for name in file.settings() if (value := target.options[name]) not in ("keep", 0)}
    own = file.settings()
    wanted = own | dict(settings) | asked
    importer = dict(file.importer.data)
    if wanted[FILTER.name] != own[FILTER.name]:
        mode = FILTER_MODES.index(str(FILTER.parse(wanted[FILTER.name])))
        importer["textureSettings"] = file.filtering.data | {"filterMode": str(mode)}
    if wanted[PIXELS_PER_UNIT.name] != own[PIXELS_PER_UNIT.name]:
        importer["spritePixelsToUnits"] = spelt(float(PIXELS_PER_UNIT.parse(wanted[PIXELS_PER_UNIT.name])))
    return importer


def _exported(sheet: Sheet, file: TextureFile, target: Target, report: Report) -> dict[str, bytes]:
    if not sheet.atlas.pages:
        raise SpritewrightError("there are no sprites to write")
    (page,) = sheet.atlas.pages
    sprites = list(sheet.atlas.sprites.values())
    names = sprite_names(sheet, report)
    rects = [_rect_on(page, sprite) for sprite in sprites]
    earlier, file_ids = _identities(file, names, rects, report)

    annotations = with_default_pivots(sheet, target.options)
    sets_shapes = isinstance(sheet.extras, Source) or any(n.markers for n in annotations.sprites.values())
    entries = []
    for at, (sprite, name) in enumerate(zip(sprites, names, strict=True)):
        notes, (region,) = annotations.notes(sprite.path), sprite.regions
        rect = Rect(region.left, region.top, region.w, region.h)
        entry = earlier.get(at) or _new_entry(identifiers.guid_of(file.guid, file_ids[name]))
        area = dict(zip(("x", "y", "width", "height"), map(str, rects[at]), strict=True))
        entry = entry | {"name": Name(name), "rect": entry["rect"] | area, "internalID": file_ids[name]}
        entry |= pivot_fields(annotations.pivot(sprite.path), IN_SHEET, rect)
        entry |= border_fields(notes.slice, IN_SHEET)
        if sets_shapes:
            entry |= shape_fields(notes.markers, rect)
        elif entry.get("physicsShape"):
            report.change("the file's physics shapes are kept, since no marker takes their place", name)
        entries.append(entry)

    importer = _with_room_for(page, _with_settings(file, annotations.settings, target))
    importer |= {"spriteMode": str(MULTIPLE), "spriteSheet": file.sheet.data | {"sprites": entries}}
    if not file.mode:
        importer |= {"textureType": "8", "nPOTScale": "0", "alphaIsTransparency": "1"}
    importer = identifiers.with_file_ids(importer, file_ids, names)
    by_path = {sprite.path: file_ids[name] for sprite, name in zip(sprites, names, strict=True)}
    meta = file.document.revised(file.document.root.data | {"TextureImporter": importer})
    return {target.path.name: meta} | clip_files(annotations, target.path, file.guid, by_path, report)


def sprite_names(sheet: Sheet, report: Report) -> list[str]:
    """What Unity calls each sprite, in sheet order: `hero/run_1.png` is `hero_run_1`."""
    wanted = (_IMAGE_SUFFIX.sub("", path).replace("/", "_") for path in sheet.atlas.sprites)
    return spellable_names(wanted, _NOT_IN_NAMES, "sprites", report)


def _file_to_build_on(sheet: Sheet, path: Path) -> TextureFile:
    if path.is_file():
        return TextureFile(read_metadata(path), path)
    guid = identifiers.texture_guid(path, sheet.path)
    text = templates.TEXTURE.format(guid=guid, pixels_per_unit=spelt(100 * sheet.atlas.scale))
    return TextureFile(text.encode(), path)


def _rect_on(page: Page, sprite: Sprite) -> tuple[int, int, int, int]:
    (region,) = sprite.regions
    return region.x, page.height - region.y - region.h, region.w, region.h


def _identities(
    file: TextureFile, names: list[str], rects: list[tuple[int, int, int, int]], report: Report
) -> tuple[dict[int, Fields], dict[str, str]]:
    """The file's entry for each sprite that it has, by position, and every identifier by name.

    A sprite is known by its name. One that is new takes over from one that is gone from the same rectangle.
    """
    file_ids = identifiers.known_file_ids(file)
    old = list(zip(file.names, file.rects, strict=True))
    new = [(name, None if name in file_ids else rect) for name, rect in zip(names, rects, strict=True)]
    pairs = pair_up(new, old, [lambda sprite: sprite[0], lambda sprite: sprite[1]])
    current = set(names)
    for at, was in pairs.items():
        if file.names[was] in file_ids and file.names[was] not in current:
            report.change("renamed sprites keep their identifiers", f"{file.names[was]} → {names[at]}")
            file_ids[names[at]] = file_ids.pop(file.names[was])
    kept = set(pairs.values())
    if file.mode == MULTIPLE and (gone := [name for at, name in enumerate(file.names) if at not in kept]):
        report.change("sprites that only the existing file has are removed from it", *gone)
    elif file.mode not in (0, MULTIPLE):
        stem = quoted(Path(file.document.path.stem).stem)
        report.change(f"the single sprite {stem} becomes a sheet, so what showed it needs a new sprite")
    taken = set(file_ids.values())
    is_old = "fileIDToRecycleName" in file.importer.data
    for name in names:
        if name not in file_ids:
            new_id = identifiers.next_recycled_id(taken) if is_old else identifiers.new_file_id(name, taken)
            file_ids[name] = new_id
    return {at: file.entries[was].data for at, was in pairs.items()}, file_ids


def _new_entry(sprite_id: str) -> Fields:
    """A blank sprite entry, in the order of Unity's own fields so that its next save moves none."""
    entry: Fields = {"serializedVersion": "2", "name": "", "rect": {"serializedVersion": "2"}}
    entry |= {"alignment": "", "pivot": {}, "border": {}, "outline": [], "physicsShape": []}
    entry |= {"tessellationDetail": "0", "bones": [], "spriteID": sprite_id, "internalID": ""}
    return entry | {"vertices": [], "indices": "", "edges": [], "weights": []}


def _with_room_for(page: Page, importer: Fields) -> Fields:
    """The importer with a Max Size that fits the page, since Unity shrinks a texture to it.

    A platform that overrides the size is left alone.
    """
    side = 1 << (max(page.width, page.height, 1) - 1).bit_length()

    def widened(settings: Fields) -> Fields:
        stated = str(settings.get("maxTextureSize"))
        return (
            settings | {"maxTextureSize": str(side)}
            if stated.isdecimal() and float(stated) < side
            else settings
        )

    importer = widened(importer)
    if isinstance(platforms := importer.get("platformSettings"), list):
        platforms = [
            p if not isinstance(p, dict) or p.get("overridden") == "1" else widened(p) for p in platforms
        ]
        return importer | {"platformSettings": platforms}
    return importer
