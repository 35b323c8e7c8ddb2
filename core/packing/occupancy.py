"""How well an atlas uses its pages."""

from msgspec import Struct

from spritewright.core.model.atlas import Atlas


class PageUse(Struct, frozen=True):
    """How full one page is. `used` is the area of the page's regions, with duplicates counted once."""

    width: int
    height: int
    used: int

    @property
    def occupancy(self) -> float:
        return self.used / (self.width * self.height or 1)


def page_uses(atlas: Atlas) -> tuple[PageUse, ...]:
    used = [0] * len(atlas.pages)
    regions = (region for sprite in atlas.sprites.values() for region in sprite.regions)
    for page, _, _, width, height in {(r.page, r.x, r.y, r.w, r.h) for r in regions if r.w and r.h}:
        used[page] += width * height
    return tuple(PageUse(page.width, page.height, area) for page, area in zip(atlas.pages, used, strict=True))


def occupancy(atlas: Atlas) -> float:
    """The share of all pages that sprites cover, from 0 to 1."""
    uses = page_uses(atlas)
    return sum(use.used for use in uses) / (sum(use.width * use.height for use in uses) or 1)
