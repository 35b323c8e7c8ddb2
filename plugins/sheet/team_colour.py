"""Turning the hue of the `rotated` layer to a team's colour."""

import colorsys

import numpy as np
from PIL import Image

from spritewright.core.imaging.sprites import layer_pixels
from spritewright.core.model.atlas import Atlas, Sprite
from spritewright.core.storage.image_codec import Pixels, blank
from spritewright.plugins.sheet.index import ROTATED

Colour = tuple[int, int, int]

_REFERENCE_HUE = 150


def turn_hue(pixels: Pixels, team: Colour) -> Pixels:
    """Saturation, value and alpha stay. Like the game it truncates, which can lower a channel by 1."""
    shift = colorsys.rgb_to_hsv(*team)[0] * 360 - _REFERENCE_HUE
    rgb = pixels[:, :, :3].astype(np.float32)
    red, green, blue = np.moveaxis(rgb, 2, 0)
    value = rgb.max(axis=2)
    chroma = value - rgb.min(axis=2)
    divisor = np.maximum(chroma, 1)
    sextant = np.select(
        [value == red, value == green],
        [(green - blue) / divisor, 2 + (blue - red) / divisor],
        4 + (red - green) / divisor,
    )
    turned = (sextant[:, :, None] + np.float32(shift / 60) + np.array([5, 3, 1], np.float32)) % 6
    channels = value[:, :, None] - chroma[:, :, None] * np.clip(np.minimum(turned, 4 - turned), 0, 1)
    return np.dstack((channels.astype(np.uint8), pixels[:, :, 3]))


def in_team_colour(atlas: Atlas, sprite: Sprite, team: Colour) -> Pixels:
    below = (
        layer_pixels(atlas, sprite, sprite.region) if sprite.region else blank(sprite.width, sprite.height)
    )
    result = Image.fromarray(below)
    for layer in sprite.layers:
        pixels = layer_pixels(atlas, sprite, layer.region)
        above = turn_hue(pixels, team) if layer.name == ROTATED else pixels
        result = Image.alpha_composite(result, Image.fromarray(above))
    return np.array(result)
