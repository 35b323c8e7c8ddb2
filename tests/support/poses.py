"""Frames that are easy to tell apart, named by letters, and projects of them on disk."""

import json
import shutil
from functools import cache

import numpy as np
from msgspec.structs import replace

from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Point
from spritewright.core.workflows.open import open_path
from spritewright.core.workflows.save import Origin
from tests.support.projects import save_image, save_project

SIDE = 32


@cache
def picture(letter):
    """Coloured blocks for each capital, the same retouched for its small letter, and nothing for `_`."""
    pixels = np.zeros((SIDE, SIDE, 4), np.uint8)
    if letter != "_":
        random = np.random.default_rng(ord(letter.upper()))
        palette = np.array(
            [(0, 0, 0, 0), (220, 60, 50, 255), (40, 90, 200, 255), (240, 220, 120, 255)], np.uint8
        )
        blocks = palette[random.choice(4, (8, 8), p=(0.4, 0.2, 0.2, 0.2))]
        blocks[0, 0] = blocks[-1, -1] = palette[1]
        pixels[4:28, 4:28] = blocks.repeat(3, 0).repeat(3, 1)
    if letter.islower():
        pixels[10:12, 10:12] = 0, 255, 0, 255
    return pixels


def series(letters, stem="run"):
    return {f"{stem}_{at}.png": picture(letter) for at, letter in enumerate(letters)}


def draw(folder, letters, stem="run"):
    """Replaces the project's frames."""
    shutil.rmtree(folder / "frames", ignore_errors=True)
    for path, pixels in series(letters, stem).items():
        save_image(folder / "frames" / path, pixels)


def draw_grid(path, *rows):
    save_image(path, np.vstack([np.hstack([picture(letter) for letter in row]) for row in rows]))


def aseprite_export(folder, letters, tags, slices=()):
    """As Aseprite names its frames. Each slice key is a frame and an x."""
    draw_grid(folder / "hero.png", letters)
    size = {"w": SIDE, "h": SIDE}
    frames = {
        f"hero {at}.aseprite": {
            "frame": {"x": at * SIDE, "y": 0, **size},
            "sourceSize": size,
            "duration": 100,
        }
        for at in range(len(letters))
    }
    keys = [{"frame": at, "bounds": {"x": x, "y": 8, "w": 4, "h": 4}} for at, x in slices]
    meta = {
        "app": "https://www.aseprite.org/",
        "image": "hero.png",
        "size": {"w": SIDE * len(letters), "h": SIDE},
        "frameTags": [{"name": n, "from": a, "to": b, "direction": "forward"} for n, (a, b) in tags.items()],
        "slices": [{"name": "box", "keys": keys}] if keys else [],
    }
    (folder / "hero.json").write_text(json.dumps({"frames": frames, "meta": meta}))


def tag(letter):
    """Notes that say which picture they were made for."""
    return Notes((16, 28), (Point("tag", 16, 16, (("letter", letter),)),))


def tags(annotations):
    found = ((path, notes.marker("tag")) for path, notes in annotations.sprites.items())
    return {path: marker.values[0][1] for path, marker in found if marker}


def tags_along(annotations, name):
    """The tag on each frame of an animation, or a dot."""
    return "".join(tags(annotations).get(frame.sprite, ".") for frame in annotations.animation(name).frames)


def tag_and_save(project, letters):
    """Tags the sprites in their order. A dot leaves one bare."""
    asset = open_path(project)
    notes = {path: tag(x) for path, x in zip(asset.sheet.atlas.sprites, letters, strict=True) if x != "."}
    sheet = replace(asset.sheet, annotations=asset.sheet.annotations.with_notes(notes))
    Origin.of(asset).save(sheet, always_records=True)
    return project


def tagged_project(folder, letters="ABCD", **fields):
    """A saved project of loose frames, each tagged with its letter. The animation `run` plays them all."""
    draw(folder, letters)
    animations = [{"name": "run", "frames": list(series(letters))}]
    return tag_and_save(save_project(folder, **{"animations": animations} | fields), letters)
