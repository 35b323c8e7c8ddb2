"""The XML texture atlas of Sparrow and Starling, which Adobe Animate, HaxeFlixel and Phaser also use."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from spritewright.core import (
    Annotations,
    Atlas,
    Feature,
    Format,
    Limits,
    Notes,
    Options,
    Output,
    Probe,
    Problem,
    Region,
    Report,
    Sheet,
    Sprite,
    SpritewrightError,
    Target,
    Vec,
    listed,
    quoted,
    round_half_away,
    tidy,
)
from spritewright.plugins.shared.distinct_names import DistinctNames, spellable_names
from spritewright.plugins.shared.stated_pages import found_image, stated_page
from spritewright.plugins.shared.xml_reading import Element, XmlDocument, read_xml, root_tag
from spritewright.plugins.shared.xml_writing import NOT_XML, new_xml, rewritten_xml

_DIGITS = "0123456789"
_EXTENSION = re.compile(r"\.[A-Za-z]+\Z")
_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_KNOWN = "name x y width height rotated frameX frameY frameWidth frameHeight pivotX pivotY"
_SPELLINGS = {key.lower(): key for key in _KNOWN.split()}


class _Source(Struct, frozen=True):
    """A Sparrow file as it was read.

    `stated` has the pivots that the file states, without those that a frame inherits from another.
    """

    document: XmlDocument
    elements: Mapping[str, Element]
    stated: Mapping[str, Vec]


class SparrowFormat(Format):
    title = "Sparrow and Starling XML atlas"
    suffixes = (".xml",)
    holds = frozenset({Feature.PIVOTS, Feature.FRACTIONS, Feature.TRIM, Feature.ROTATION_CW})

    def recognises(self, probe: Probe) -> bool:
        return root_tag(probe.data) == "TextureAtlas"

    def read(self, path: Path, options: Options) -> Sheet:
        document = read_xml(path, "TextureAtlas", "SubTexture")
        entries = document.root.all("SubTexture")
        if document.root.children and not entries:
            stray = document.root.children[0]
            raise document.error(f"expected <SubTexture> elements, found {quoted(stray.tag)}", stray)
        warnings: list[Problem] = []
        elements = _by_path(document, entries, warnings)
        sprites = {name: _sprite(document, name, element) for name, element in elements.items()}
        pivots = {name: _pivot(document, element) for name, element in elements.items()}
        stated = {name: pivot for name, pivot in pivots.items() if pivot != (0, 0)}
        size = document.length(document.root, "width", 0), document.length(document.root, "height", 0)
        regions = (region for sprite in sprites.values() for region in sprite.regions)
        # Engines are handed the image and ignore `imagePath`, so in real files it is often stale.
        image = found_image(path, document.root.attributes.get("imagePath", ""), warnings)
        page = stated_page(path, image, size, regions)
        notes = {name: Notes(pivot) for name, pivot in _with_lent_pivots(stated, sprites).items()}
        source = _Source(document, elements, stated)
        return Sheet(Atlas((page,), sprites), Annotations(notes), tuple(warnings), source)

    def write(self, sheet: Sheet, target: Target) -> Output:
        report = Report()
        if target.in_place and isinstance(sheet.extras, _Source):
            data = _saved(sheet, sheet.extras, report)
        else:
            data = _exported(sheet, report)
        return Output({target.path.name: data}, report.losses, report.changes)

    def losses_elsewhere(self, sheet: Sheet) -> tuple[str, ...]:
        keys = [key for attributes in _unknown_attributes(sheet).values() for key in attributes]
        return (f"attributes that Starling does not define are left out: {listed(keys)}",) if keys else ()


def _by_path(document: XmlDocument, entries: list[Element], warnings: list[Problem]) -> dict[str, Element]:
    names = [document.required(entry, "name") for entry in entries]
    distinct = DistinctNames(names)
    elements: dict[str, Element] = {}
    for name, entry in zip(names, entries, strict=True):
        for key in entry.attributes:
            if _SPELLINGS.get(key.lower(), key) != key:
                raise document.error(f"engines read this only as {_SPELLINGS[key.lower()]}", entry, key)
        path = distinct.take(name) if name in elements else name
        if path != name:
            message = f"{quoted(name)} is named again, and listed as {quoted(path)}; engines keep only one"
            warnings.append(Problem(message, code="repeated-name", path=document.path, line=entry.line))
        elements[path] = entry
    return elements


def _sprite(document: XmlDocument, path: str, element: Element) -> Sprite:
    x, y, w, h = (document.length(element, key) for key in ("x", "y", "width", "height"))
    rotated = element.attributes.get("rotated", "false").strip().lower()
    if rotated not in _TRUTH:
        raise document.error(f"expected true or false, found {quoted(rotated)}", element, "rotated")
    width, height = document.length(element, "frameWidth", 0), document.length(element, "frameHeight", 0)
    left, top = (-round_half_away(document.number(element, key, 0)) for key in ("frameX", "frameY"))
    if not (width and height):
        left = top = 0
        width, height = (h, w) if _TRUTH[rotated] else (w, h)
    Limits.require(document.path, image=(width, height))
    return Sprite(path, width, height, Region(0, x, y, w, h, 90 if _TRUTH[rotated] else 0, left, top))


def _pivot(document: XmlDocument, element: Element) -> Vec:
    return document.number(element, "pivotX", 0), document.number(element, "pivotY", 0)


def _unknown_attributes(sheet: Sheet) -> dict[str, dict[str, str]]:
    """The attributes of a Sparrow file that the model has no place for, by sprite path."""
    elements = sheet.extras.elements if isinstance(sheet.extras, _Source) else {}
    return {
        path: {key: text for key, text in element.attributes.items() if key.lower() not in _SPELLINGS}
        for path, element in elements.items()
    }


def _with_lent_pivots(stated: Mapping[str, Vec], names: Iterable[str]) -> dict[str, Vec]:
    """Starling lends the pivot of a numbered frame to the frames of that name which have none."""
    lent = {
        name.rstrip(_DIGITS): pivot for name, pivot in reversed(list(stated.items())) if name[-1:].isdigit()
    }
    lent.pop("", None)
    pivots = {name: stated.get(name) or lent.get(name.rstrip(_DIGITS)) for name in names}
    return {name: pivot for name, pivot in pivots.items() if pivot}


def _pivots_to_state(wanted: Mapping[str, Vec], was_stated: Iterable[str], report: Report) -> dict[str, Vec]:
    """The pivots that were in the file before, and of the rest those that lending would get wrong."""
    chosen = set(was_stated)
    while True:
        stated = {name: pivot for name, pivot in wanted.items() if name in chosen and pivot != (0, 0)}
        shown = _with_lent_pivots(stated, wanted)
        wrong = [name for name, pivot in wanted.items() if shown.get(name, (0, 0)) != pivot]
        if chosen.issuperset(wrong):
            break
        chosen.update(wrong)
    for name in wrong:
        report.lose("frames without a pivot, or with one at 0,0, take that of a frame named like them", name)
    return stated


def _pivot_attributes(pivot: Vec | None) -> dict[str, str | None]:
    x, y = (str(tidy(number)) for number in pivot) if pivot else (None, None)
    return {"pivotX": x, "pivotY": y}


def _saved(sheet: Sheet, source: _Source, report: Report) -> bytes:
    wanted = {path: sheet.annotations.pivot(path) for path in source.elements}
    stated = _pivots_to_state(wanted, source.stated, report)
    edits = {
        element: element.edited(_pivot_attributes(stated.get(path)))
        for path, element in source.elements.items()
        if stated.get(path) != source.stated.get(path)
    }
    root = source.document.root
    return rewritten_xml(source.document, root.edited(children=(edits.get(c, c) for c in root.children)))


def _exported(sheet: Sheet, report: Report) -> bytes:
    if not sheet.atlas.pages:
        raise SpritewrightError("there are no sprites to write")
    sprites = sheet.atlas.sprites
    names = spellable_names(_zero_padded(list(sprites), report), NOT_XML, "sprites", report)
    wanted = {name: sheet.annotations.pivot(path) for name, path in zip(names, sprites, strict=True)}
    pivots = _pivots_to_state(wanted, names, report)
    unknown = _unknown_attributes(sheet)
    entries = []
    for name, sprite in zip(names, sprites.values(), strict=True):
        entry = Element("SubTexture", {"name": name, **_geometry(sprite), **unknown.get(sprite.path, {})})
        entries.append(entry.edited(_pivot_attributes(pivots.get(name))))
    page = sheet.atlas.pages[0]
    attributes = {"imagePath": page.name, "width": str(page.width), "height": str(page.height)}
    return new_xml(Element("TextureAtlas", attributes, entries))


def _zero_padded(paths: list[str], report: Report) -> Iterator[str]:
    """Engines play frames in alphabetical order, in which `a_10` comes before `a_2`."""
    widths: defaultdict[str, int] = defaultdict(int)
    numbered = []
    for path in paths:
        stem = _EXTENSION.sub("", path)
        prefix = stem.rstrip(_DIGITS)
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
