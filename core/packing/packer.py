"""Packing a sheet, in two halves so that a build can keep the layout and skip both decoding and drawing."""

from collections.abc import Collection, Mapping
from functools import partial

from msgspec.structs import replace

from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.atlas import Atlas, Page, PageMap, Region
from spritewright.core.model.packing import Constraints, Packing
from spritewright.core.model.picture import DrawnPicture, IndexedPicture
from spritewright.core.model.sheet import Sheet
from spritewright.core.packing.drawing import draw_page
from spritewright.core.packing.layout import Layout, lay_out
from spritewright.core.packing.maps import map_atlases
from spritewright.core.packing.scaling import scale_sheet
from spritewright.core.progress import Progress, no_progress

_UNCONSTRAINED = Constraints()


def pack_sheet(
    sheet: Sheet,
    packing: Packing,
    constraints: Constraints = _UNCONSTRAINED,
    progress: Progress = no_progress,
) -> Sheet:
    """The same sprites on new, unnamed pages, which are drawn when their pixels are first wanted."""
    source, maps = _prepared(sheet, packing, constraints), _prepared_maps(sheet, packing, constraints)
    return _packed(source, maps, lay_out(source.atlas, maps, packing, constraints, progress), packing)


def layout_of(packed: Atlas) -> Layout:
    """What `apply_layout` needs in order to make this atlas again. msgspec can store it."""
    return Layout(tuple((page.width, page.height) for page in packed.pages), tuple(packed.sprites.values()))


def apply_layout(sheet: Sheet, layout: Layout, packing: Packing, constraints: Constraints) -> Sheet:
    """What `pack_sheet` gives for the art and settings that `layout` came from, with no image touched."""
    source, maps = _prepared(sheet, packing, constraints), _prepared_maps(sheet, packing, constraints)
    return _packed(source, maps, layout, packing)


def _prepared(sheet: Sheet, packing: Packing, constraints: Constraints) -> Sheet:
    if not constraints.layers:
        sheet = replace(sheet, atlas=_with_merged_layers(sheet.atlas))
    return scale_sheet(sheet, packing.scale)


def _prepared_maps(sheet: Sheet, packing: Packing, constraints: Constraints) -> dict[str, Atlas]:
    maps = map_atlases(sheet.atlas)
    return {kind: _prepared(Sheet(atlas), packing, constraints).atlas for kind, atlas in maps.items()}


def _with_merged_layers(atlas: Atlas) -> Atlas:
    pages, sprites = list(atlas.pages), dict(atlas.sprites)
    for path, sprite in atlas.sprites.items():
        if sprite.layers or sprite.region is None:
            size = sprite.width, sprite.height
            sprites[path] = replace(sprite, region=Region(len(pages), 0, 0, *size), layers=())
            pages.append(Page("", *size, DrawnPicture(*size, partial(sprite_pixels, atlas, sprite))))
    return replace(atlas, pages=tuple(pages), sprites=sprites)


def _packed(source: Sheet, maps: Mapping[str, Atlas], layout: Layout, packing: Packing) -> Sheet:
    # Keyed by position, so that duplicates are drawn once.
    moves: list[dict[tuple[int, int], tuple[Region, Region]]] = [{} for _ in layout.pages]
    for sprite in layout.sprites:
        for old, new in zip(source.atlas.sprites[sprite.path].regions, sprite.regions, strict=True):
            if new.w and new.h:
                moves[new.page].setdefault((new.x, new.y), (old, new))
    picture_kind = IndexedPicture if packing.image_format == "indexed" else DrawnPicture
    # A map holds data and not colours, so it is neither premultiplied nor reduced to a palette.
    for_maps = replace(packing, premultiply=False)

    def page(size: tuple[int, int], on_page: Collection[tuple[Region, Region]]) -> Page:
        picture = picture_kind(*size, partial(draw_page, source.atlas, on_page, *size, packing))
        page_maps = (
            PageMap(kind, "", DrawnPicture(*size, partial(draw_page, atlas, on_page, *size, for_maps)))
            for kind, atlas in maps.items()
        )
        return Page("", *size, picture, tuple(page_maps))

    pages = tuple(page(size, on_page.values()) for size, on_page in zip(layout.pages, moves, strict=True))
    sprites = {sprite.path: sprite for sprite in layout.sprites}
    return replace(source, atlas=Atlas(pages, sprites, source.atlas.scale))
