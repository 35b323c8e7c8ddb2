"""Small copies of pictures that are no longer in the art."""

import math

from msgspec import Struct

from spritewright.core.storage.image_codec import Pixels

MOST_OLD_ART_BYTES = 32 * 2**20


class OldArt(Struct, frozen=True, eq=False):
    """A copy of every `step`th pixel of a sprite from `left`, `top` on. It shares no memory with its page."""

    pixels: Pixels
    step: int
    left: int = 0
    top: int = 0


def copy_of(pixels: Pixels, longest_side: int = 512) -> OldArt:
    step = max(math.ceil(max(pixels.shape[:2]) / longest_side), 1)
    return OldArt(pixels[::step, ::step].copy(), step)
