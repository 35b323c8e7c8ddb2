"""A sheet with only some of its sprites."""

from collections.abc import Callable

from msgspec.structs import replace

from spritewright.core.model.atlas import Atlas, Region, Sprite
from spritewright.core.model.sheet import Sheet
from spritewright.core.playback.clip import clips_of


def only_sprites(sheet: Sheet, is_kept: Callable[[str], bool]) -> Sheet:
    """The sheet without the other sprites, their notes, and pages and animations that have nothing else.

    An animation that keeps some of its frames stays whole, so that an export can report the rest.
    """
    annotations = sheet.annotations
    animations = tuple(
        animation
        for animation, clip in zip(annotations.animations, clips_of(annotations), strict=True)
        if not (shown := [frame.sprite for frame in clip.frames if frame.sprite]) or any(map(is_kept, shown))
    )
    notes = {path: own for path, own in annotations.sprites.items() if is_kept(path)}
    return replace(
        sheet,
        atlas=_on_own_pages(sheet.atlas, [s for path, s in sheet.atlas.sprites.items() if is_kept(path)]),
        annotations=replace(annotations, sprites=notes, animations=animations),
        inputs=tuple(path for path in sheet.files() if path != sheet.path),
    )


def _on_own_pages(atlas: Atlas, sprites: list[Sprite]) -> Atlas:
    used = sorted({region.page for sprite in sprites for region in sprite.regions})
    numbers = {old: new for new, old in enumerate(used)}

    def moved(region: Region) -> Region:
        return replace(region, page=numbers[region.page])

    kept = {
        sprite.path: replace(
            sprite,
            region=sprite.region and moved(sprite.region),
            layers=tuple(replace(layer, region=moved(layer.region)) for layer in sprite.layers),
        )
        for sprite in sprites
    }
    return replace(atlas, pages=tuple(atlas.pages[page] for page in used), sprites=kept)
