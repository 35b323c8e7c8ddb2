"""Small sheets made in memory, for checks and collisions."""

import numpy as np

from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.atlas import Atlas, Page, Region, Sprite
from spritewright.core.model.picture import DrawnPicture
from spritewright.core.model.sheet import Sheet


def animated(name, frames, **fields):
    """An animation over sprites `NAME0`, `NAME1` and so on. A frame is its `Notes` or a list of markers."""
    notes = [frame if isinstance(frame, Notes) else Notes(markers=tuple(frame)) for frame in frames]
    sprites = {f"{name}{index}": frame for index, frame in enumerate(notes)}
    animation = Animation(name, tuple(map(Frame, sprites)), **fields)
    return Annotations(animations=(animation,)).with_notes(sprites)


def together(*parts):
    sprites = {path: notes for part in parts for path, notes in part.sprites.items()}
    return Annotations(sprites, tuple(animation for part in parts for animation in part.animations))


def drawn(annotations, art=None):
    """A sheet with each sprite that the annotations name, on a page of its own.

    `art` gives some of them a size and an opaque box; the others are 32×32 and opaque from 8,8 to 24,32.
    """
    shown = [frame.sprite for animation in annotations.animations for frame in animation.frames]
    pages, sprites = [], {}
    for path in dict.fromkeys(filter(None, [*shown, *annotations.sprites])):
        (width, height), (left, top, right, bottom) = (art or {}).get(path, ((32, 32), (8, 8, 24, 32)))
        pixels = np.zeros((height, width, 4), np.uint8)
        pixels[top:bottom, left:right] = 255
        sprites[path] = Sprite(path, width, height, Region(len(pages), 0, 0, width, height))
        pages.append(Page(f"{path}.png", width, height, DrawnPicture(width, height, pixels.copy)))
    return Sheet(Atlas(tuple(pages), sprites), annotations)
