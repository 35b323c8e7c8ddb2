"""A blocky fighter whose body, sword and smear are known exactly, and real characters read from strips."""

import numpy as np
from PIL import Image

from spritewright.core.model.animation import Animation, Frame
from tests.support.loose_art import loose_sheet

BODY = (30, 20, 42, 50)


def fighter(dx=0, dy=0, sword=6, smear=False, crouch=0, tint=0):
    """An 80×60 cell with the body at `BODY`, moved by `dx` and `dy`, and a sword held out to the right."""
    pixels = np.zeros((60, 80, 4), np.uint8)
    pixels[20 + crouch : 28 + crouch, 32:40] = 230, 180, 140 - tint, 255
    pixels[23 + crouch, 37] = 0, 0, 0, 255
    pixels[28 + crouch : 44, 30:42] = 40 + tint, 90, 40, 255
    pixels[44:50, 30:35] = pixels[44:50, 37:42] = 90, 50, 30 + tint, 255
    pixels[38:40, 42 : 42 + sword] = 200, 200, 230, 255
    if smear:
        pixels[10:46, 52:70] = 0, 255, 255, 255
        pixels[2, 5:25] = 255, 255, 255, 255
    return np.roll(pixels, (dy, dx), axis=(0, 1))


def character_sheet(animations, notes=None):
    """`animations` maps a name to its frames' pixels. The sprites are `name/0`, `name/1` and so on."""
    images = {f"{name}/{n}": pixels for name, frames in animations.items() for n, pixels in enumerate(frames)}
    clips = [
        Animation(name, tuple(Frame(f"{name}/{n}") for n in range(len(frames))), loop="once")
        for name, frames in animations.items()
    ]
    return loose_sheet(images, notes, clips)


def read_strips(folder):
    """Each image as the frames of one animation, in square cells."""
    strips = {path.stem: np.array(Image.open(path).convert("RGBA")) for path in sorted(folder.glob("*.png"))}
    return {name: np.hsplit(strip, strip.shape[1] // strip.shape[0]) for name, strip in strips.items()}


def boxes_of(annotations, name):
    """Left, top, right and bottom by sprite path, for the sprites that have the rectangle."""
    found = {path: notes.marker(name) for path, notes in annotations.sprites.items()}
    return {path: (m.x, m.y, m.x + m.w, m.y + m.h) for path, m in found.items() if m}
