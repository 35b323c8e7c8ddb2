"""The steady colour of each marker name."""

import colorsys
import zlib
from functools import lru_cache

Colour = tuple[int, int, int]

# Fighting games have taught everyone that red strikes and blue is struck.
_HUE_OF_WORD = {"hurt": 205, "hit": 355, "attack": 12, "blade": 28, "hand": 130, "pickup": 165}
_HUES = 24
_LEAST_APART = 15
"""Other names keep this many degrees of hue away from the hitbox and the hurtbox."""


@lru_cache(maxsize=4096)
def marker_colour(name: str) -> Colour:
    """The colour depends on the name alone, so it is the same in every sheet and on every machine."""
    hue = _HUE_OF_WORD.get(name.lower().removesuffix("box"))
    if hue is None:
        hue = zlib.crc32(name.encode(errors="replace")) % _HUES * (360 // _HUES)
        if any(abs((hue - _HUE_OF_WORD[word] + 180) % 360 - 180) < _LEAST_APART for word in ("hit", "hurt")):
            hue = (hue + 90) % 360
    red, green, blue = (round(part * 255) for part in colorsys.hls_to_rgb(hue / 360, 0.66, 0.95))
    return red, green, blue
