"""Small folders of frames and project files on disk."""

import json

import numpy as np
from PIL import Image

from tests.support.loose_art import framed, noise


def save_image(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, **options)
    return path


def load_image(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA"))


def save_frames(folder, *names):
    for seed, name in enumerate(names):
        save_image(folder / name, framed(noise(6 + seed, 8, seed), 1, 2, 3, 0))
    return folder


def save_project(folder, **fields):
    """By default its source is the folder `frames`, and it has one export."""
    path = folder / "game.spritewright.json"
    defaults = {
        "project_version": 1,
        "sources": [{"type": "folder", "path": "frames"}],
        "exports": [{"format": "json", "path": "out/game.json"}],
    }
    path.write_text(json.dumps(defaults | fields), encoding="utf-8")
    return path


def files_in(folder):
    """The bytes and modification time of every file."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}
