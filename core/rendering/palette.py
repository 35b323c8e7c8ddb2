"""One palette for all the frames of a GIF, so that no colour flickers."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from spritewright.core.formats.report import Report
from spritewright.core.storage.image_codec import Pixels

CLEAR_INDEX = 0
_MOST_COLOURS = 255
_LEAST_OPAQUE = 128


def paletted(frames: Sequence[Pixels], report: Report) -> list[Image.Image]:
    """The frames as indexed images with one palette. Colours are exact wherever there are few enough."""
    distinct = {id(frame): frame for frame in frames}
    if any(((frame[:, :, 3] > 0) & (frame[:, :, 3] < 255)).any() for frame in distinct.values()):
        report.lose("GIF has no partial transparency, so soft pixels become opaque or clear")
    masks = {key: frame[:, :, 3] >= _LEAST_OPAQUE for key, frame in distinct.items()}
    # One number for each visible pixel, with its alpha made opaque.
    visible = {key: distinct[key].view("<u4")[mask, 0] | 0xFF000000 for key, mask in masks.items()}
    colours = np.unique(np.concatenate([np.unique(pixels) for pixels in visible.values()]))
    palette, entries = _reduced(colours.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3], report)
    images = {}
    for key, mask in masks.items():
        indexes = np.full(mask.shape, CLEAR_INDEX, np.uint8)
        indexes[mask] = 1 + entries[np.searchsorted(colours, visible[key])]
        images[key] = Image.fromarray(indexes)
        images[key].putpalette(bytes(3) + palette)
    return [images[id(frame)] for frame in frames]


def _reduced(colours: Pixels, report: Report) -> tuple[bytes, Pixels]:
    """A palette for these rows of red, green and blue, and the entry that stands for each row."""
    if len(colours) <= _MOST_COLOURS:
        return colours.tobytes(), np.arange(len(colours), dtype=np.uint8)
    report.lose(f"GIF holds {_MOST_COLOURS} colours, so these {len(colours):,} are reduced")
    strip = Image.fromarray(colours[np.newaxis]).quantize(_MOST_COLOURS)
    return bytes(strip.getpalette() or ())[: 3 * _MOST_COLOURS], np.asarray(strip)[0]
