"""Finding sprites by where they lie on a page."""

import numpy as np

from spritewright.core.model.atlas import Atlas, Region, Sprite
from spritewright.core.model.markers import Box


class PageIndex:
    """An index of the sprites on one page of an atlas, by position."""

    def __init__(self, atlas: Atlas, page: int) -> None:
        self._entries = [
            (sprite, region)
            for sprite in atlas.sprites.values()
            for region in sprite.regions
            if region.page == page
        ]
        edges = [(r.x, r.y, r.x + r.w, r.y + r.h) for _, r in self._entries]
        self._edges = np.array(edges, np.float64).reshape(-1, 4).T.copy()

    def touching(self, box: Box) -> list[tuple[Sprite, Region]]:
        """The sprites that a box touches, in sheet order. A point is a box of no size."""
        left, top, right, bottom = self._edges
        found = np.flatnonzero((left <= box[2]) & (right > box[0]) & (top <= box[3]) & (bottom > box[1]))
        return [self._entries[index] for index in found.tolist()]
