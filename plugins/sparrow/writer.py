"""Writing a Sparrow atlas: a new one, or the one that was read with only its pivots changed."""

import re
from collections import defaultdict
from collections.abc import Iterator

from spritewright.core import Report, Sheet, Sprite, SpritewrightError, replace, tidy
from spritewright.plugins.shared.distinct_names import spellable_names
from spritewright.plugins.shared.model_terms import Vec
from spritewright.plugins.shared.renaming import require_sprites_as_read
from spritewright.plugins.shared.xml_reading import Element
from spritewright.plugins.shared.xml_writing import NOT_XML, new_xml, rewritten_xml
from spritewright.plugins.sparrow.pivots import DIGITS, pivots_to_state
from spritewright.plugins.sparrow.reader import Source, unknown_attributes

_EXTENSION = re.compile(r"\.[A-Za-z]+\Z")


def _pivot_attributes(pivot: Vec | None) -> dict[str, str | None]:
    x, y = (str(tidy(number)) for number in pivot) if pivot else (None, None)
    return {"pivotX": x, "pivotY": y}


def saved(sheet: Sheet, source: Source, report: Report) -> bytes:
    require_sprites_as_read(sheet, source.elements)
    _, wanted = _in_stated_frames(sheet)
    stated = pivots_to_state(wanted, source.stated, report)
    edits = {
        element: element.edited(_pivot_attributes(stated.get(path)))
        for path, element in source.elements.items()
        if stated.get(path) != source.stated.get(path)
    }
    root = source.document.root
    return rewritten_xml(source.document, root.edited(children=(edits.get(c, c) for c in root.children)))


def exported(sheet: Sheet, report: Report) -> bytes:
    if not sheet.atlas.pages:
        raise SpritewrightError("there are no sprites to write")
    sprites, by_path = _in_stated_frames(sheet)
    names = spellable_names(_zero_padded(list(sprites), report), NOT_XML, "sprites", report)
    wanted = dict(zip(names, by_path.values(), strict=True))
    pivots = pivots_to_state(wanted, names, report)
    unknown = unknown_attributes(sheet)
    entries = []
    for name, sprite in zip(names, sprites.values(), strict=True):
        entry = Element("SubTexture", {"name": name, **_geometry(sprite), **unknown.get(sprite.path, {})})
        entries.append(entry.edited(_pivot_attributes(pivots.get(name))))
    page = sheet.atlas.pages[0]
    attributes = {"imagePath": page.name, "width": str(page.width), "height": str(page.height)}
    return new_xml(Element("TextureAtlas", attributes, entries))


def _zero_padded(paths: list[str], report: Report) -> Iterator[str]:
    """The paths with their numbers padded, since engines sort `a_10` before `a_2`."""
    widths: defaultdict[str, int] = defaultdict(int)
    numbered = []
    for path in paths:
        stem = _EXTENSION.sub("", path)
        prefix = stem.rstrip(DIGITS)
        numbered.append((prefix, stem[len(prefix) :], path[len(stem) :]))
        widths[prefix] = max(widths[prefix], len(stem) - len(prefix))
    for path, (prefix, number, extension) in zip(paths, numbered, strict=True):
        if 0 < len(number) < widths[prefix]:
            report.change("frame numbers get leading zeros, so that they sort in order", path)
            number = number.zfill(widths[prefix])
        yield prefix + number + extension


def _geometry(sprite: Sprite) -> dict[str, str]:
    (region,) = sprite.regions
    fields: dict[str, object] = {"x": region.x, "y": region.y, "width": region.w, "height": region.h}
    if region.rotation:
        fields["rotated"] = "true"
    if sprite.is_trimmed:
        fields |= {"frameX": -region.left, "frameY": -region.top}
        fields |= {"frameWidth": sprite.width, "frameHeight": sprite.height}
    return {key: str(number) for key, number in fields.items()}


def _in_stated_frames(sheet: Sheet) -> tuple[dict[str, Sprite], dict[str, Vec]]:
    """The sprites and pivots, with those that were enlarged on reading measured from their frames again."""
    sprites = dict(sheet.atlas.sprites)
    pivots = {path: sheet.annotations.pivot(path) for path in sprites}
    for path, frame in sheet.extras.overhangs.items() if isinstance(sheet.extras, Source) else ():
        if (sprite := sprites.get(path)) and (sprite.width, sprite.height) == frame.sprite_size:
            at = sprite.regions[0]
            region = replace(at, left=at.left - frame.x, top=at.top - frame.y)
            sprites[path] = Sprite(path, *frame.frame_size, region)
            pivots[path] = round(pivots[path][0] - frame.x, 9), round(pivots[path][1] - frame.y, 9)
    return sprites, pivots
