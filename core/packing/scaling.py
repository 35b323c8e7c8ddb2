"""Resizing a sheet's art and annotations together. Nothing is decoded until its pixels are wanted."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from msgspec.structs import replace
from PIL import Image

from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.sprites import layer_pixels
from spritewright.core.limits import MAX_IMAGE_SIDE
from spritewright.core.model.annotations import Annotations, NineSlice, Sides
from spritewright.core.model.atlas import Atlas, Page, Region, Sprite, sprite_recipe
from spritewright.core.model.mapping import map_measures
from spritewright.core.model.markers import round_half_away, scaled_whole, tidy
from spritewright.core.model.picture import KeyedPicture
from spritewright.core.model.sheet import Sheet
from spritewright.core.packing.layout import with_regions
from spritewright.core.storage.image_codec import Pixels, blank
from spritewright.core.text import number_text, quoted


def scale_sheet(sheet: Sheet, scale: float, fractions: bool = False) -> Sheet:
    """Each sprite and layer gets an untrimmed page of its own, so that no neighbour is filtered into it.

    With `fractions`, pivots, markers and offsets are scaled exactly. Without, whole numbers stay whole.
    Travel is always exact, since any rounding would add up with every pass of a loop.
    """
    if scale == 1:
        return sheet
    atlas = _scaled_atlas(sheet.atlas, scale)
    return replace(
        sheet, atlas=atlas, annotations=scale_annotations(sheet.annotations, atlas, scale, fractions)
    )


def scaled_number(value: float, scale: float) -> float:
    """A whole number stays whole. A fraction is not rounded."""
    return scaled_whole(int(value), scale) if value == int(value) else tidy(value * scale)


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    """Whole multiples repeat pixels. Other sizes are filtered by alpha, so clear pixels lend no colour."""
    if not pixels.size or not width or not height:
        return blank(width, height)
    (across, odd_columns), (down, odd_rows) = divmod(width, pixels.shape[1]), divmod(height, pixels.shape[0])
    if not odd_columns and not odd_rows:
        return pixels.repeat(down, axis=0).repeat(across, axis=1)
    # Pillow's own premultiplying is in 8 bits, which discolours faint pixels.
    channels = pixels.astype(np.float32).transpose(2, 0, 1)
    channels[:3] *= channels[3]
    # Neither filter has negative lobes, which would ring around hard edges.
    shrinks = width <= pixels.shape[1] and height <= pixels.shape[0]
    resample = (
        Image.Resampling.BOX if shrinks and _divides(pixels, width, height) else Image.Resampling.HAMMING
    )
    filtered = (Image.fromarray(channel).resize((width, height), resample) for channel in channels)
    result = np.dstack([np.asarray(channel) for channel in filtered])
    result[:, :, :3] /= np.maximum(result[:, :, 3:], 1e-6)
    return np.asarray(np.rint(result).clip(0, 255), np.uint8)


def _divides(pixels: Pixels, width: int, height: int) -> bool:
    return not pixels.shape[1] % width and not pixels.shape[0] % height


def _scaled_atlas(atlas: Atlas, scale: float) -> Atlas:
    pages: list[Page] = []
    sprites = {}
    for path, sprite in atlas.sprites.items():
        width, height = (
            side and max(1, round_half_away(side * scale)) for side in (sprite.width, sprite.height)
        )
        if max(width, height) > MAX_IMAGE_SIDE:
            raise SpritewrightError(
                f"at scale {number_text(scale)}, {quoted(path, 200)} is {width}×{height}, "
                f"above the limit of {MAX_IMAGE_SIDE:,} pixels a side"
            )
        regions = []
        for region in sprite.regions:
            regions.append(Region(len(pages), 0, 0, width, height))
            draw = partial(_scaled_layer, atlas, sprite, region, width, height)
            recipe = partial(sprite_recipe, atlas, replace(sprite, region=region, layers=()))
            pages.append(Page("", width, height, KeyedPicture(width, height, draw, recipe).budgeted()))
        sprites[path] = replace(with_regions(sprite, regions), width=width, height=height)
    return Atlas(tuple(pages), sprites, tidy(atlas.scale * scale))


def _scaled_layer(atlas: Atlas, sprite: Sprite, region: Region, width: int, height: int) -> Pixels:
    return resized(layer_pixels(atlas, sprite, region), width, height)


def scale_annotations(annotations: Annotations, scaled: Atlas, scale: float, fractions: bool) -> Annotations:
    """The part of `scale_sheet` that needs no pixels. `scaled` is the atlas at its new size."""
    whole = cache(partial(scaled_number, scale=scale))
    # Nine decimals drop the noise of binary fractions, so that 3 × 0.1 is 0.3.
    exact = cache(lambda number: tidy(round(number * scale, 9)))
    annotations = map_measures(annotations, exact if fractions else whole, exact)
    sliced = {
        path: replace(notes, slice=_scaled_slice(notes.slice, scaled.sprites.get(path), whole))
        for path, notes in annotations.sprites.items()
        if notes.slice
    }
    return annotations.with_notes(sliced)


def _scaled_slice(insets: NineSlice, sprite: Sprite | None, convert: Callable[[float], float]) -> NineSlice:
    def scaled(sides: Sides) -> Sides:
        left, top, right, bottom = (int(convert(n)) for n in sides)
        return left, top, right, bottom

    insets = insets.map_sides(scaled)
    return insets.fitted(sprite.width, sprite.height) if sprite else insets
