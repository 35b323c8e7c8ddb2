"""What a tileset holds that the model has no place for."""

from spritewright.core import Report, Sheet
from spritewright.plugins.tiled.properties import ANIMATION, PATH, SPARE, read_properties
from spritewright.plugins.tiled.reader import Tileset


def describe_tileset(sheet: Sheet) -> dict[str, object]:
    if not isinstance(tileset := sheet.extras, Tileset):
        return {}
    return {
        "properties": read_properties(tileset.document, tileset.document.root),
        "tiles": [
            {"id": number, "sprite": tile.sprite, "properties": tile.properties}
            for number, tile in tileset.tiles.items()
        ],
    }


def losses_elsewhere(sheet: Sheet) -> tuple[str, ...]:
    if not isinstance(tileset := sheet.extras, Tileset):
        return ()
    report = Report()
    root = tileset.document.root
    if root.first("wangsets") or root.first("terraintypes"):
        report.lose("Tiled's terrains are left out")
    for owner in (root, *root.all("tile")):
        for group in owner.all("properties"):
            for name in (entry.attributes.get("name", "") for entry in group.children):
                if name not in (PATH, SPARE, ANIMATION):
                    report.lose("the properties of tiles and of the tileset are left out", name)
    for tile in tileset.tiles.values():
        objects = tile.element.first("objectgroup") if tile.element else None
        if objects and len(objects.all("object")) > len(tile.shapes):
            report.lose("objects that no marker can stand for, such as polylines, are left out", tile.sprite)
    return report.losses
