"""Opening a pet and a large index, reading and decoding included, against decoding their images alone."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from spritewright.core.formats.read_sheet import read_sheet
from spritewright.samples.catalogue import DATA
from tests.benchmarks.measure import Figure, best_of, ms
from tests.conftest import CORPUS


def pet_folder():
    """A real version 2 pet, or without the corpus the sample."""
    real = CORPUS / "pets/kavana-v2"
    return real if real.is_dir() else DATA / "pet"


def run():
    yield _opening(f"Open the pet in `{pet_folder().name}`", pet_folder(), 0.5)
    with tempfile.TemporaryDirectory() as folder:
        yield _opening("Open an index of 2,816 tiles", large_index(Path(folder)), 1)


def _opening(name, path, limit):
    images = [page.picture.path for page in read_sheet(path).atlas.pages]
    ours = best_of(5, lambda: [page.picture.pixels() for page in read_sheet(path).atlas.pages])
    bare = best_of(5, lambda: [Image.open(image).convert("RGBA") for image in images])
    return Figure(name, ms(ours), f"{ms(bare)} for Pillow alone", ms(limit), ours <= limit)


def large_index(folder):
    """Shaped like the game's units: 11 images of 256 tiles. Noise decodes no faster than art."""
    random = np.random.default_rng(0)
    lines = []
    for number in range(11):
        Image.fromarray(random.integers(0, 32, (640, 640, 4), np.uint8)).save(folder / f"{number}.png")
        lines.append(f"{number}.png {'rotated' if number < 7 else 'image'} {number % 7 * 256} 256 40 40\n")
    (folder / "unit.sheet").write_text("".join(lines))
    return folder / "unit.sheet"
