"""Finding the distinct pieces of art that an atlas needs room for."""

from collections.abc import Mapping
from typing import NamedTuple

from spritewright.core.imaging.sprites import opaque_bounds, paste, region_pixels, stored_area, untrimmed_area
from spritewright.core.limits import require_image_size, require_pixel_count
from spritewright.core.model.atlas import Atlas, Region, Sprite
from spritewright.core.model.packing import Constraints, Packing
from spritewright.core.progress import Progress
from spritewright.core.storage.image_codec import Pixels, blank


class Piece(NamedTuple):
    """A rectangle of pixels that is stored once. `sprite` is the path of the first sprite that uses it."""

    width: int
    height: int
    may_turn: bool
    sprite: str


class Cut(NamedTuple):
    """The index of a piece, and where it lies in the untrimmed sprite."""

    piece: int
    left: int
    top: int


class Measured(NamedTuple):
    """The distinct rectangles that must be packed, and which sprite uses which.

    `cuts` has one cut for each of a sprite's regions, and none for a sprite of no size.
    """

    pieces: list[Piece]
    cuts: dict[str, list[Cut]]


def measure(
    atlas: Atlas, maps: Mapping[str, Atlas], packing: Packing, constraints: Constraints, progress: Progress
) -> Measured:
    """Trims the sprites and finds the duplicates, whose `maps` must be equal too.

    This is where the source images are decoded.
    """
    trims = packing.trim and constraints.trim
    whole = (sprite for path, sprite in atlas.sprites.items() if not trims or path in constraints.whole)
    require_pixel_count(max(stored_area(atlas), sum(map(untrimmed_area, whole))))
    pieces: list[Piece] = []
    cuts: dict[str, list[Cut]] = {}
    # Keyed by a hash of the pixels, which only narrows down what is then compared.
    seen: dict[tuple[int, int, int], list[tuple[list[Pixels], int]]] = {}
    for done, (path, sprite) in enumerate(atlas.sprites.items()):
        progress("Reading sprites", done, len(atlas.sprites))
        is_free = path not in constraints.whole
        may_turn = is_free and packing.rotate and bool(constraints.rotation)
        cuts[path] = []
        for region in sprite.regions if sprite.width and sprite.height else ():
            if is_free and trims:
                left, top, pixels = _trimmed(atlas, maps.get("collision"), sprite, region)
            else:
                left, top, pixels = 0, 0, part_of(atlas, region, 0, 0, sprite.width, sprite.height)
            height, width = pixels.shape[:2]
            index = len(pieces)
            if packing.dedup:
                views = [
                    pixels,
                    *(part_of(other, region, left, top, width, height) for other in maps.values()),
                ]
                content = _bytes_of(views)
                alike = seen.setdefault((width, height, hash(content)), [])
                index = next((number for other, number in alike if _bytes_of(other) == content), index)
                if index == len(pieces):
                    alike.append((views, index))
            if index == len(pieces):
                pieces.append(Piece(width, height, may_turn, path))
            elif not may_turn:
                pieces[index] = pieces[index]._replace(may_turn=False)
            cuts[path].append(Cut(index, left, top))
    return Measured(pieces, cuts)


def part_of(atlas: Atlas, region: Region, left: int, top: int, width: int, height: int) -> Pixels:
    """A rectangle of the upright, untrimmed sprite: a view of the page wherever the region covers it."""
    content = region_pixels(atlas, region)
    x, y = left - region.left, top - region.top
    if x >= 0 and y >= 0 and x + width <= content.shape[1] and y + height <= content.shape[0]:
        return content[y : y + height, x : x + width]
    require_image_size(width, height, atlas.pages[region.page].picture.path)
    part = blank(width, height)
    paste(part, content, -x, -y)
    return part


def _bytes_of(views: list[Pixels]) -> bytes:
    return b"".join([view.tobytes() for view in views])


def _trimmed(
    atlas: Atlas, collisions: Atlas | None, sprite: Sprite, region: Region
) -> tuple[int, int, Pixels]:
    """The visible part.

    A clear sprite keeps its top-left pixel, since engines mishandle a frame of no size.
    """
    x, y = max(region.left, 0), max(region.top, 0)
    within = (
        slice(y - region.top, max(sprite.height - region.top, 0)),
        slice(x - region.left, max(sprite.width - region.left, 0)),
    )
    content = region_pixels(atlas, region)[within]
    # What collides may reach past what shows.
    solid = content if collisions is None else content | region_pixels(collisions, region)[within]
    if (box := opaque_bounds(solid)) is None:
        return 0, 0, part_of(atlas, region, 0, 0, 1, 1)
    left, top, right, bottom = box
    return x + left, y + top, content[top:bottom, left:right]
