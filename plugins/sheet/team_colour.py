"""Turning the hue of the `rotated` layer to a team's colour."""

import colorsys

import numpy as np
from msgspec.structs import replace
from PIL import Image

from spritewright.core import Atlas, Sprite, sprite_pixels
from spritewright.plugins.shared.pixels import Pixels
from spritewright.plugins.sheet.index import ROTATED

Colour = tuple[int, int, int]

_REFERENCE_HUE = 150


def turn_hue(pixels: Pixels, team: Colour) -> Pixels:
    """The pixels with only their hue turned. Like the game it truncates, which can lower a channel by 1."""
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
    result = Image.fromarray(sprite_pixels(atlas, replace(sprite, layers=())))
    for layer in sprite.layers:
        pixels = sprite_pixels(atlas, replace(sprite, region=layer.region, layers=()))
        above = turn_hue(pixels, team) if layer.name == ROTATED else pixels
        result = Image.alpha_composite(result, Image.fromarray(above))
    return np.array(result)
