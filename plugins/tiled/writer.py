"""Writing a tileset: a new one, or the one that was read with only its edited tiles changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from spritewright.core import (
    Animation,
    Atlas,
    Output,
    Page,
    Report,
    Sheet,
    Target,
    Value,
    name_pages,
    round_half_away,
    safe_name,
)
from spritewright.plugins.shared.animations import own_clip
from spritewright.plugins.shared.frame_grids import report_lost_maps, report_merged_layers
from spritewright.plugins.shared.renaming import require_sprites_as_read
from spritewright.plugins.shared.xml_reading import Element
from spritewright.plugins.shared.xml_writing import NOT_XML, new_xml, rewritten_xml
from spritewright.plugins.tiled.details import losses_elsewhere
from spritewright.plugins.tiled.images import grid_page, image_element, tile_pages
from spritewright.plugins.tiled.properties import (
    ANIMATION,
    PATH,
    SPARE,
    spellable,
    with_child,
    with_properties,
)
from spritewright.plugins.tiled.reader import Tile, Tileset
from spritewright.plugins.tiled.shapes import with_shapes


def write_tileset(sheet: Sheet, target: Target) -> Output:
    """Writes a tileset. One that was read keeps its tile ids wherever it goes, since maps refer to them."""
    report = Report()
    tileset = sheet.extras
    pages: Sequence[Page] = ()
    if isinstance(tileset, Tileset) and target.in_place:
        require_sprites_as_read(sheet, tileset.atlas.sprites)
    if isinstance(tileset, Tileset) and (target.in_place or _shows_same_tiles(tileset.atlas, sheet.atlas)):
        root = _edited_root(sheet, tileset, report)
        if not target.in_place:
            pages = name_pages(tileset.atlas.pages, target.path, sheet.files(), "tiled")
            root = _with_sources(
                root, {old.name: new.name for old, new in zip(tileset.atlas.pages, pages, strict=True)}
            )
            root = tileset.templates.detached(root, report)
        data = rewritten_xml(tileset.document, root)
    else:
        _report_images(sheet.atlas, report)
        for sentence in losses_elsewhere(sheet):
            report.lose(sentence)
        root, pages = _new_root(sheet, target, report)
        data = new_xml(root)
    images = {page.name: page.picture for page in pages}
    return Output({**images, target.path.name: data}, report.losses, report.changes)


def _shows_same_tiles(old: Atlas, new: Atlas) -> bool:
    """Whether two atlases have the same sprites in the same order and sizes, however they are packed."""
    before, after = ([(s.path, s.width, s.height) for s in atlas.sprites.values()] for atlas in (old, new))
    return before == after


def _with_sources(element: Element, names: Mapping[str, str]) -> Element:
    if element.tag == "image" and element.attributes.get("source") in names:
        return element.edited({"source": names[element.attributes["source"]]})
    if element.tag in ("tileset", "tile"):
        return element.edited(children=[_with_sources(child, names) for child in element.children])
    return element


def _report_images(atlas: Atlas, report: Report) -> None:
    for sprite in atlas.sprites.values():
        report_merged_layers(sprite, report)
        if not sprite.width or not sprite.height:
            report.change("sprites of no size become one clear pixel", sprite.path)
    report_lost_maps(atlas, report)


def _new_root(sheet: Sheet, target: Target, report: Report) -> tuple[Element, Sequence[Page]]:
    tiles = dict(enumerate(map(Tile, sheet.atlas.sprites)))
    hosts, homeless = _hosts(sheet.annotations.animations, tiles, report)
    for animation in homeless:
        report.change("animations whose frames all carry another one get a tile of their own", animation.name)
        hosts[len(tiles)] = animation
        tiles[len(tiles)] = Tile(animation.frames[0].sprite, is_spare=True)
    sprites = [sheet.atlas.sprites[tile.sprite] for tile in tiles.values()]
    stem = NOT_XML.sub("_", safe_name(target.path.stem))
    grid = grid_page(sheet.atlas, sprites)
    pages: Sequence[Page]
    if grid:
        report.change("the sprites are drawn into a grid of whole, upright tiles")
        pages = name_pages([grid[1]], target.path, sheet.files(), "tiled")
        children = [image_element(pages[0])]
    else:
        report.change("the sprites differ in size, so each becomes an image of its own")
        pages = tile_pages(sheet.atlas, sprites, f"{stem}-tiles")
        children = [Element("grid", {"orientation": "orthogonal", "width": "1", "height": "1"})]
    ids = _ids(tiles)
    for number, tile in tiles.items():
        element = Element("tile", {"id": str(number)}, [] if grid else [image_element(pages[number])])
        own: dict[str, Value] = {PATH: tile.sprite, SPARE: True} if tile.is_spare else {PATH: tile.sprite}
        children.append(_edited_tile(element, tile, own, sheet, hosts.get(number), ids, report))
    attributes = {
        "version": "1.8",
        "name": stem,
        "tilewidth": max([1, *(sprite.width for sprite in sprites)]),
        "tileheight": max([1, *(sprite.height for sprite in sprites)]),
        "tilecount": len(tiles),
        "columns": grid[0] if grid else 0,
    }
    return Element("tileset", {key: str(value) for key, value in attributes.items()}, children), pages


def _edited_root(sheet: Sheet, tileset: Tileset, report: Report) -> Element:
    hosts, homeless = _hosts(sheet.annotations.animations, tileset.tiles, report)
    for animation in homeless:
        report.lose("animations whose frames all carry another one are left out", animation.name)
    ids = _ids(tileset.tiles)
    edits: dict[Element, Element] = {}
    added = []
    for number, tile in tileset.tiles.items():
        element = tile.element or Element("tile", {"id": str(number)})
        edited = _edited_tile(element, tile, tile.properties, sheet, hosts.get(number), ids, report)
        if tile.element:
            edits[tile.element] = edited
        elif edited is not element:
            added.append((number, edited))
    numbers = {tile.element: number for number, tile in tileset.tiles.items()}
    root = tileset.document.root
    children = []
    added.reverse()
    for child in root.children:
        while added and (child.tag == "wangsets" or added[-1][0] < numbers.get(child, -1)):
            children.append(added.pop()[1])
        edited = edits.get(child, child)
        if edited is child or edited.children or len(edited.attributes) > 1:
            children.append(edited)
    return root.edited(children=children + [element for _, element in reversed(added)])


def _ids(tiles: Mapping[int, Tile]) -> dict[str, int]:
    return {tile.sprite: number for number, tile in tiles.items() if not tile.is_spare}


def _hosts(
    animations: Iterable[Animation], tiles: Mapping[int, Tile], report: Report
) -> tuple[dict[int, Animation], list[Animation]]:
    """The animation that each tile carries, and those for which no tile is free.

    An animation stays on its tile, also when renamed. A new one takes the first of its frames that is free.
    """
    waiting = []
    for animation in animations:
        if animation.frames:
            waiting.append(animation)
        else:
            report.lose("animations without frames are left out", animation.name)
    carried = {number: tile.animation for number, tile in tiles.items() if tile.animation}
    by_name = {animation.name: number for number, animation in carried.items()}
    by_frames = {animation.frames: number for number, animation in carried.items()}
    ids = _ids(tiles)
    hosts: dict[int, Animation] = {}

    def unhosted(choices: Iterable[tuple[Animation, Iterable[int | None]]]) -> Iterator[Animation]:
        for animation, numbers in choices:
            free = next((number for number in numbers if number is not None and number not in hosts), None)
            if free is None:
                yield animation
            else:
                hosts[free] = animation

    waiting = list(unhosted((a, [by_name.get(a.name)]) for a in waiting))
    waiting = list(unhosted((a, [by_frames.get(a.frames)]) for a in waiting))
    waiting = list(unhosted((a, (ids[frame.sprite] for frame in a.frames)) for a in waiting))
    return hosts, waiting


def _edited_tile(
    element: Element,
    tile: Tile,
    properties: Mapping[str, Value],
    sheet: Sheet,
    animation: Animation | None,
    ids: Mapping[str, int],
    report: Report,
) -> Element:
    element = with_shapes(element, tile.shapes, sheet.annotations.notes(tile.sprite), report)
    properties = dict(properties)
    old = tile.animation
    if animation != old:
        if animation is None:
            properties.pop(ANIMATION, None)
        elif old is None or animation.name != old.name:
            properties[ANIMATION] = spellable(animation.name, report)
        if animation is None or old is None or (animation.frames, animation.fps) != (old.frames, old.fps):
            element = _with_animation(element, animation, ids, report)
    return (
        element
        if properties == tile.properties
        else with_properties(element, tile.properties, properties, report)
    )


def _with_animation(
    tile: Element, animation: Animation | None, ids: Mapping[str, int], report: Report
) -> Element:
    old = tile.first("animation")
    if animation is None:
        return with_child(tile, old, [])
    clip = own_clip(animation)
    old_frames = iter(old.all("frame") if old else ())
    frames = []
    for frame, exact in zip(clip.frames, clip.durations_ms, strict=True):
        duration = max(1, round_half_away(exact))
        if abs(duration - exact) > 1e-6:
            report.change("durations are rounded to whole milliseconds", animation.name)
        attributes = {"tileid": str(ids[frame.sprite]), "duration": str(duration)}
        old_frame = next(old_frames, None)
        frames.append(old_frame.edited(attributes) if old_frame else Element("frame", attributes))
    return with_child(tile, old, [(old or Element("animation")).edited(children=frames)])
