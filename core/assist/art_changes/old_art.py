"""Small copies of pictures that are no longer in the art."""

import math

from msgspec import Struct

from spritewright.core.storage.image_codec import Pixels

MOST_OLD_ART_BYTES = 32 * 2**20
_LONGEST_SIDE = 512


class OldArt(Struct, frozen=True, eq=False):
    """A copy of every `step`th pixel of a sprite. It shares no memory with its page."""

    pixels: Pixels
    step: int


def copy_of(pixels: Pixels, room: int) -> OldArt | None:
    """None if it would take more than `room` bytes."""
    step = max(math.ceil(max(pixels.shape[:2]) / _LONGEST_SIDE), 1)
    sampled = pixels[::step, ::step]
    return OldArt(sampled.copy(), step) if sampled.nbytes <= room else None
