"""Deciding which frame and layer each sprite of any sheet becomes."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from spritewright.core import Atlas, Limits, Report, Sprite
from spritewright.plugins.sheet.index import IMAGE, LAYERS, ROTATED

Tiles = dict[str, dict[int, Sprite]]
"""For each layer, the sprite that holds just that layer of each frame."""

_ENDING = r"([0-9]{1,9})(r?)\.(?:png|webp)"
_LOOSE_NAME = re.compile("(.*?)" + _ENDING, re.I)


def number_tiles(atlas: Atlas, name: str, report: Report) -> Tiles:
    """The tile for each layer of each frame.

    Loose names, such as `unit17r.png`, give the numbers. Without any, sprites count in sheet order.
    """
    pattern = _pattern(atlas.sprites, name)
    if pattern is None:
        report.change("sprites lose their names, and are numbered from 0 in sheet order")
    tiles: Tiles = {layer: {} for layer in LAYERS}
    for position, sprite in enumerate(atlas.sprites.values()):
        frame, suffix = position, ""
        if pattern and (match := pattern.fullmatch(sprite.path)):
            frame, suffix = int(match[1]), match[2]
        elif pattern:
            report.lose("images that are not frames of this sprite are left out", sprite.path)
            continue
        Limits.require(sprites=frame + 1)
        for layer, tile in ({ROTATED: sprite} if suffix else _by_layer(sprite, report)).items():
            if frame in tiles[layer]:
                report.lose("images whose frame number is already taken are left out", sprite.path)
            elif tile.width and tile.height:
                tiles[layer][frame] = tile
    return tiles


def _pattern(paths: Iterable[str], name: str) -> re.Pattern[str] | None:
    """The pattern of the loose frames' names, if the sprites have any.

    The index's own name is tried first.
    """
    paths = list(paths)
    own = re.compile(re.escape(name) + _ENDING, re.I)
    if any(map(own.fullmatch, paths)):
        return own
    matches = [match for path in paths if (match := _LOOSE_NAME.fullmatch(path))]
    for stem, count in Counter(match[1] for match in matches).most_common(1):
        family = [match for match in matches if match[1] == stem]
        starts_at_zero = any(int(match[2]) == 0 for match in family)
        if any(match[3] for match in family) or (count == len(paths) and starts_at_zero):
            return re.compile(re.escape(stem) + _ENDING, re.I)
    return None


def _by_layer(sprite: Sprite, report: Report) -> dict[str, Sprite]:
    rotated = next((layer for layer in sprite.layers if layer.name == ROTATED), None)
    others = tuple(layer for layer in sprite.layers if layer is not rotated)
    if others:
        report.lose("layers are merged into the image layer", *(layer.name for layer in others))
    tiles = {IMAGE: replace(sprite, layers=others)} if others or sprite.region or not rotated else {}
    if rotated:
        width, height = rotated.region.upright_size
        tiles[ROTATED] = Sprite(
            sprite.path, max(sprite.width, width), max(sprite.height, height), rotated.region
        )
    return tiles
