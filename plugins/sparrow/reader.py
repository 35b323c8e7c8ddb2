"""Reading a Sparrow atlas as Starling and HaxeFlixel draw it."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from spritewright.core import (
    Annotations,
    Atlas,
    Notes,
    Page,
    Problem,
    Region,
    Sheet,
    Sprite,
    SpritewrightError,
    listed,
    quoted,
    replace,
    round_half_away,
)
from spritewright.plugins.shared.bad_frames import BadFrames
from spritewright.plugins.shared.distinct_names import with_repeats_numbered
from spritewright.plugins.shared.model_terms import Vec
from spritewright.plugins.shared.redrawn import Redraw, mirrored, with_redrawn
from spritewright.plugins.shared.stated_pages import found_image, stated_page
from spritewright.plugins.shared.xml_reading import Element, XmlDocument, read_xml
from spritewright.plugins.sparrow.pivots import with_lent_pivots

_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_KNOWN = "name x y width height w h rotated flipX flipY frameX frameY frameWidth frameHeight pivotX pivotY"
_SPELLINGS = {key.lower(): key for key in _KNOWN.split()}


class Overhang(Struct, frozen=True):
    """A frame that is too small for its pixels. The sprite is larger, with the frame at `x, y` in it."""

    x: int
    y: int
    frame_size: tuple[int, int]
    sprite_size: tuple[int, int]


class Source(Struct, frozen=True):
    """A Sparrow file as it was read.

    `stated` has the pivots that the file states, without those that a frame inherits from another.
    """

    document: XmlDocument
    elements: Mapping[str, Element]
    stated: Mapping[str, Vec]
    overhangs: Mapping[str, Overhang]


def read_sparrow(path: Path) -> Sheet:
    document = read_xml(path, "TextureAtlas", "SubTexture")
    entries = document.root.all("SubTexture")
    if document.root.children and not entries:
        stray = document.root.children[0]
        raise document.error(f"expected <SubTexture> elements, found {quoted(stray.tag)}", stray)
    warnings: list[Problem] = []
    elements = _by_path(document, entries, warnings)
    sprites, stated, flips = _read_frames(document, elements, warnings)
    size = document.length(document.root, "width", 0), document.length(document.root, "height", 0)
    # Engines are handed the image and ignore `imagePath`, so in real files it is often stale.
    image = found_image(path, document.root.attributes.get("imagePath", ""), warnings)
    page = stated_page(path, image, size, (sprite.regions[0] for sprite in sprites.values()))
    sprites |= _cut_to_page(sprites, page, path, warnings)
    pivots = with_lent_pivots(stated, sprites)
    redraws: dict[str, Redraw] = {}
    overhangs = {}
    for name, sprite in sprites.items():
        if name in flips:
            sprite, redraws[name] = _flipped(sprite, *flips[name])
        if overhang := _overhang(sprite):
            overhangs[name], sprite = overhang, _grown(sprite, overhang)
            if overhang.x or overhang.y:
                x, y = pivots.get(name, (0, 0))
                pivots[name] = x + overhang.x, y + overhang.y
        sprites[name] = sprite
    if overhangs:
        message = f"sprites are enlarged where their pixels pass the stated frame: {listed(overhangs)}"
        warnings.append(Problem(message, "note", "overhang", path, sprite=next(iter(overhangs))))
    return Sheet(
        with_redrawn(Atlas((page,), sprites), redraws, path),
        Annotations({name: Notes(pivot) for name, pivot in pivots.items()}),
        tuple(warnings),
        Source(document, elements, stated, overhangs),
    )


def unknown_attributes(sheet: Sheet) -> dict[str, dict[str, str]]:
    """The attributes of a Sparrow file that the model has no place for, by sprite path."""
    elements = sheet.extras.elements if isinstance(sheet.extras, Source) else {}
    return {
        path: {key: text for key, text in element.attributes.items() if key.lower() not in _SPELLINGS}
        for path, element in elements.items()
    }


def _by_path(document: XmlDocument, entries: list[Element], warnings: list[Problem]) -> dict[str, Element]:
    names = [entry.attributes.get("name", "") for entry in entries]
    elements: dict[str, Element] = {}
    for name, path, entry in zip(names, with_repeats_numbered(names), entries, strict=True):
        if path != name:
            message = f"{quoted(name)} is named again, and listed as {quoted(path)}; engines keep only one"
            warnings.append(Problem(message, code="repeated-name", path=document.path, line=entry.line))
        elements[path] = entry
    return elements


def _read_frames(
    document: XmlDocument, elements: Mapping[str, Element], warnings: list[Problem]
) -> tuple[dict[str, Sprite], dict[str, Vec], dict[str, tuple[bool, bool]]]:
    """The sprites, the pivots that are stated, and HaxeFlixel's flips."""
    sprites, pivots, flips, bad = {}, {}, {}, BadFrames()
    for name, element in elements.items():
        try:
            sprites[name] = _sprite(document, name, element)
            pivot = document.number(element, "pivotX", 0), document.number(element, "pivotY", 0)
            flip = _flag(document, element, "flipX"), _flag(document, element, "flipY")
        except SpritewrightError as error:
            sprites[name] = bad.blank(name, error)
            continue
        if any(pivot):
            pivots[name] = pivot
        if any(flip):
            flips[name] = flip
    warnings += bad.warnings(len(elements))
    if any(map(_is_version_1, elements.values())):
        message = "Starling and HaxeFlixel do not read w and h; have Adobe Animate write Sparrow v2"
        warnings.append(Problem(message, code="sparrow-v1", path=document.path))
    return sprites, pivots, flips


def _is_version_1(element: Element) -> bool:
    return "width" not in element.attributes and "w" in element.attributes


def _flag(document: XmlDocument, element: Element, key: str) -> bool:
    text = element.attributes.get(key, "false").strip().lower()
    if text not in _TRUTH:
        raise document.error(f"expected true or false, found {quoted(text)}", element, key)
    return _TRUTH[text]


def _sprite(document: XmlDocument, path: str, element: Element) -> Sprite:
    for key in element.attributes:
        if _SPELLINGS.get(key.lower(), key) != key:
            raise document.error(f"engines read this only as {_SPELLINGS[key.lower()]}", element, key)
    document.required(element, "name")
    size_keys = ("w", "h") if _is_version_1(element) else ("width", "height")
    x, y, w, h = (document.length(element, key) for key in ("x", "y", *size_keys))
    is_rotated = _flag(document, element, "rotated")
    width, height = document.length(element, "frameWidth", 0), document.length(element, "frameHeight", 0)
    left, top = (-round_half_away(document.number(element, key, 0)) for key in ("frameX", "frameY"))
    if not (width and height):
        left = top = 0
        width, height = (h, w) if is_rotated else (w, h)
    if not (w and h):
        # Animate writes an empty frame with no size, and with offsets that may lie anywhere.
        x = y = w = h = left = top = 0
    return Sprite(path, width, height, Region(0, x, y, w, h, 90 if is_rotated else 0, left, top))


def _cut_to_page(
    sprites: Mapping[str, Sprite], page: Page, path: Path, warnings: list[Problem]
) -> dict[str, Sprite]:
    """The sprites that run over the edge of the image, cut there as HaxeFlixel draws them."""
    cut = {}
    for name, sprite in sprites.items():
        at = sprite.regions[0]
        w, h = min(at.w, page.width - at.x), min(at.h, page.height - at.y)
        if (w, h) != (at.w, at.h) and min(w, h) > 0:
            # The right edge of a turned region is the top of its sprite.
            top = at.top + (at.w - w if at.rotation else 0)
            cut[name] = replace(sprite, region=replace(at, w=w, h=h, top=top))
    if cut:
        message = f"frames pass the edge of the image, and are cut there: {listed(cut)}"
        warnings.append(Problem(message, code="cut-frame", path=path, sprite=next(iter(cut))))
    return cut


def _flipped(sprite: Sprite, flip_x: bool, flip_y: bool) -> tuple[Sprite, Redraw]:
    """The sprite with its offsets mirrored, and the redraw that mirrors its pixels."""
    at = sprite.regions[0]
    w, h = at.upright_size
    left = sprite.width - at.left - w if flip_x else at.left
    top = sprite.height - at.top - h if flip_y else at.top
    redraw = mirrored(flip_y, flip_x) if at.rotation else mirrored(flip_x, flip_y)
    return replace(sprite, region=replace(at, left=left, top=top)), redraw


def _overhang(sprite: Sprite) -> Overhang | None:
    """How far a sprite's pixels pass its frame, if they do. Engines draw them all."""
    at = sprite.regions[0]
    w, h = at.upright_size
    x, y = max(-at.left, 0), max(-at.top, 0)
    size = x + max(sprite.width, at.left + w), y + max(sprite.height, at.top + h)
    return (
        None if size == (sprite.width, sprite.height) else Overhang(x, y, (sprite.width, sprite.height), size)
    )


def _grown(sprite: Sprite, overhang: Overhang) -> Sprite:
    at = sprite.regions[0]
    return Sprite(
        sprite.path, *overhang.sprite_size, replace(at, left=at.left + overhang.x, top=at.top + overhang.y)
    )
