"""Normal and collision maps as atlases of their own, so that what is done to the sprites is done to them."""

from functools import cache

import numpy as np
from msgspec.structs import replace

from spritewright.core.model.atlas import Atlas, Page
from spritewright.core.model.picture import KeyedPicture, Picture

_NEUTRAL = {"normal": (128, 128, 255, 255)}
"""What a sprite without a map gets: a normal that faces the viewer, and otherwise clear pixels."""


def map_atlases(atlas: Atlas) -> dict[str, Atlas]:
    """For each kind of map, the same sprites with that map in place of each page."""

    @cache
    def neutral(kind: str, width: int, height: int) -> Picture:
        colour = np.array(_NEUTRAL.get(kind, (0, 0, 0, 0)), np.uint8)
        return KeyedPicture(width, height, lambda: np.tile(colour, (height, width, 1)), lambda: kind)

    def page_of(kind: str, page: Page) -> Page:
        own = next((page_map.picture for page_map in page.maps if page_map.kind == kind), None)
        return Page("", page.width, page.height, own or neutral(kind, page.width, page.height))

    kinds = dict.fromkeys(page_map.kind for page in atlas.pages for page_map in page.maps)
    return {kind: replace(atlas, pages=tuple(page_of(kind, page) for page in atlas.pages)) for kind in kinds}
