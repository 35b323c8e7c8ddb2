"""How the time to open, save, check, reload, pack and build grows from 1,000 to 100,000 sprites.

Each figure is the CPU time of this process. Its baseline is plain code that does the least the job needs.
"""

import math
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PIL import Image

from spritewright.core.formats.export import plan_export, plan_save
from spritewright.core.formats.registry import get_format
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.atlas import Atlas, Page, Region, Sprite
from spritewright.core.model.markers import Point, Polygon, Rectangle
from spritewright.core.model.packing import Packing
from spritewright.core.model.picture import DrawnPicture
from spritewright.core.model.sheet import Sheet
from spritewright.core.packing.packer import pack_sheet
from spritewright.core.session.background.reloading import read_reload
from spritewright.core.session.document.document import Document
from spritewright.core.session.document.snapshot import read_document
from spritewright.core.storage.cache import NO_CACHE
from spritewright.core.workflows.build.plan import plan_build
from spritewright.core.workflows.check import check_sheet
from spritewright.core.workflows.open import open_path
from tests.benchmarks.measure import Figure, cpu_seconds, ms
from tests.support.projects import save_project

COUNTS = (1_000, 10_000, 100_000)
SIDE, FRAMES = 16, 10
LEEWAY = 1.5
"""On top of n log n, for noise and for data that outgrows the processor's caches."""


def cell_art(count, columns):
    """Each cell has a block of its own colour and of varying size, so it is trimmed and has no duplicate."""
    pixels = np.zeros((math.ceil(count / columns) * SIDE, columns * SIDE, 4), np.uint8)
    for number, (left, top) in enumerate(np.random.default_rng(0).integers(0, 6, (count, 2)).tolist()):
        y, x = (SIDE * at for at in divmod(number, columns))
        pixels[y + top : y + SIDE - 1, x + left : x + SIDE - 1] = *number.to_bytes(3, "big"), 255
    return pixels


def sheet_of(count):
    """Each sprite has a pivot and three markers, and is one of ten frames of an animation."""
    columns = math.isqrt(count)
    sprites, notes = {}, {}
    for number, (a, b, c, d, e) in enumerate(np.random.default_rng(1).integers(0, 5, (count, 5)).tolist()):
        path = f"actor{number // FRAMES}/run_{number % FRAMES}.png"
        y, x = (SIDE * at for at in divmod(number, columns))
        sprites[path] = Sprite(path, SIDE, SIDE, Region(0, x, y, SIDE, SIDE))
        blade = Polygon("blade", ((a, b), (15 - c, d), (15 - e, 15 - a), (8, 9), (c, 15 - e)))
        markers = Rectangle("hitbox", a, b, 8 + c, 8 + d), Point("hand", 4 + e, 8), blade
        notes[path] = Notes((8, 13 + number % 3), markers)
    frames = [Frame(path) for path in sprites]
    animations = [Animation(f"run {at}", tuple(frames[at : at + FRAMES])) for at in range(0, count, FRAMES)]
    pixels = cell_art(count, columns)
    size = pixels.shape[1::-1]
    page = Page("large.png", *size, DrawnPicture(*size, lambda: pixels))
    return Sheet(Atlas((page,), sprites), Annotations(notes, tuple(animations)))


def with_pivot_moved(annotations, index):
    path, notes = list(annotations.sprites.items())[index]
    return annotations.with_notes({path: replace(notes, pivot=(notes.pivot[0] + 1, notes.pivot[1]))})


class Jobs:
    """Each job's method prepares it, and returns the work to time."""

    def __init__(self, count, folder):
        self.path = folder / "large.sprat"
        plan_export(sheet_of(count), self.path, get_format("sprat")).write()
        self.project = save_project(folder, sources=[{"type": "sheet", "path": self.path.name}], packing={})

    def split_file(self):
        data = self.path.read_bytes()
        return lambda: [int(word) for word in data.split() if word.isdigit()]

    def crop_sprites(self):
        def crop():
            with Image.open(self.path.with_suffix(".png")) as page:
                for y in range(0, page.height, SIDE):
                    for x in range(0, page.width, SIDE):
                        page.crop((x, y, x + SIDE, y + SIDE)).getbbox()

        return crop

    def open(self):
        return partial(open_path, self.path)

    def save(self):
        sheet = open_path(self.path).sheet
        edited = replace(sheet, annotations=with_pivot_moved(sheet.annotations, 0))
        return lambda: plan_save(edited).write()

    def check(self):
        return partial(check_sheet, open_path(self.path))

    def reload(self):
        """Another program has moved one pivot, and the author another."""
        document = Document(read_document(self.path))
        sheet = document.sheet
        plan_save(replace(sheet, annotations=with_pivot_moved(sheet.annotations, 1))).write()
        document.commit("Move", replace(document.state, annotations=with_pivot_moved(sheet.annotations, 2)))
        return lambda: document.take(read_reload(document.version).after)

    def pack(self):
        sheet = open_path(self.path).sheet
        return lambda: [page.picture.pixels() for page in pack_sheet(sheet, Packing()).atlas.pages]

    def build(self):
        def build():
            asset = open_path(self.project, packed=False)
            plan_build(asset, cache=NO_CACHE).write()

        return build


BASELINES = {
    Jobs.split_file: "to split the file into integers",
    Jobs.crop_sprites: "to crop each with Pillow",
}
MEASURED = (
    ("Open a `.sprat`", Jobs.open, Jobs.split_file),
    ("Save one edit", Jobs.save, Jobs.split_file),
    ("Reload and merge", Jobs.reload, Jobs.split_file),
    ("Check", Jobs.check, Jobs.crop_sprites),
    ("Pack and draw", Jobs.pack, Jobs.crop_sprites),
    ("Build, repacked as `json`, with no cache", Jobs.build, Jobs.crop_sprites),
)


def run():
    earlier = {}
    for count in COUNTS:
        with tempfile.TemporaryDirectory() as folder:
            jobs = Jobs(count, Path(folder))

            def least(job, jobs=jobs, repeats=1 if count == COUNTS[-1] else 3):
                return min(cpu_seconds(job(jobs)) for _ in range(repeats))

            baselines = {job: f"{ms(least(job))} {words}" for job, words in BASELINES.items()}
            for name, job, baseline in MEASURED:
                seconds = least(job)
                figure = Figure(f"{name}, {count:,} sprites", ms(seconds), baselines[baseline])
                if job in earlier:
                    fewer, before = earlier[job]
                    most = LEEWAY * count * math.log(count) / (fewer * math.log(fewer))
                    figure.value += f", {seconds / before:.1f}× that of {fewer:,}"
                    figure.target, figure.met = f"{most:.0f}× ({LEEWAY} n log n)", seconds / before <= most
                earlier[job] = count, seconds
                yield figure
