"""Occupancy and the speed of `pack`, beside Pillow alone, rectpack and, if it is installed, sprat-cli."""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from spritewright.core.model.packing import Packing
from spritewright.core.packing.arranging import arrange
from spritewright.core.packing.occupancy import occupancy
from spritewright.core.packing.packer import pack_sheet
from spritewright.core.project.sources.folder import read_folder
from tests.benchmarks.measure import Figure, best_of, ms
from tests.conftest import CORPUS

RECTPACK_MOST_SPRITES = 1000
"""It takes over a minute for 3,000."""
ROUNDS = 5
COMMAND = "import sys; from spritewright.editor.command import main; sys.exit(main())"
IMPORTS = """
import spritewright.editor.command, spritewright.core.workflows.pack, spritewright.core.packing.packer
import natsort, PIL.PngImagePlugin
from spritewright.core.formats.registry import all_formats
list(all_formats())
"""


def random_sizes(count):
    chance = random.Random(count)
    return [(chance.randint(8, 96), chance.randint(8, 96)) for _ in range(count)]


def draw_frames(folder, count):
    """Distinct, opaque sprites of eight colours in blocks, which compress about as pixel art does."""
    folder.mkdir()
    chance = np.random.default_rng(count)
    for number, (width, height) in enumerate(random_sizes(count)):
        palette = chance.integers(0, 256, (8, 4), np.uint8) | np.array([0, 0, 0, 255], np.uint8)
        blocks = palette[chance.integers(0, 8, (24, 24))].repeat(4, axis=0).repeat(4, axis=1)
        Image.fromarray(blocks[:height, :width]).save(folder / f"frame_{number}.png")
    return folder


def rectpack_result(atlas):
    """Bottom-left, its rule for strips, into one as wide as our page."""
    import rectpack

    packer = rectpack.newPacker(pack_algo=rectpack.MaxRectsBl, rotation=False)
    for sprite in atlas.sprites.values():
        packer.add_rect(sprite.region.w, sprite.region.h)
    packer.add_bin(atlas.pages[0].width, 1 << 14)
    seconds = best_of(1, packer.pack)
    placed = [rectangle[1:5] for rectangle in packer.rect_list()]
    page = max(x + w for x, _, w, _ in placed) * max(y + h for _, y, _, h in placed)
    return f"rectpack {sum(w * h for _, _, w, h in placed) / page:.1%} in {ms(seconds)}"


def run_sprat_cli(folder, scratch):
    """Its layout and its PNG. A new temporary folder keeps it from using its cache."""
    with tempfile.TemporaryDirectory(dir=scratch) as private:
        quiet = {"capture_output": True, "check": True, "env": {**os.environ, "TMPDIR": private}}
        layout = subprocess.run(
            ["spratlayout", folder, "--mode", "fast", "--trim-transparent"], **quiet
        ).stdout
        return layout.decode(), subprocess.run(["spratpack"], input=layout, **quiet).stdout


def has_sprat_cli():
    return shutil.which("spratlayout") and shutil.which("spratpack")


def occupancy_figure(name, folder, target, scratch):
    atlas = pack_sheet(read_folder(folder), Packing(dedup=False)).atlas
    boxes = [(sprite.region.w, sprite.region.h, False) for sprite in atlas.sprites.values()]
    seconds = best_of(3, lambda: arrange(boxes, Packing()))
    others = [rectpack_result(atlas)] if len(boxes) <= RECTPACK_MOST_SPRITES else []
    if has_sprat_cli():
        pages = re.findall(r"^atlas (\d+),(\d+)", run_sprat_cli(folder, scratch)[0], re.M)
        share = sum(w * h for w, h, _ in boxes) / sum(int(w) * int(h) for w, h in pages)
        others.append(f"sprat-cli fast {share:.1%}")
    measured = f"{occupancy(atlas):.2%} in {ms(seconds)}"
    return Figure(
        f"Occupancy, {name}", measured, "; ".join(others), f"{target:.1%}", occupancy(atlas) >= target
    )


def pillow_floor(folder, page):
    for path in folder.iterdir():
        with Image.open(path) as image:
            image.load()
    page.save(folder.with_name("floor.png"))


def process_figures(folder, scratch):
    output = scratch / "out"

    def pack():
        shutil.rmtree(output, ignore_errors=True)
        arguments = ["pack", folder, output / "atlas.sprat"]
        subprocess.run([sys.executable, "-c", COMMAND, *arguments], check=True, capture_output=True)

    pack()
    with Image.open(output / "atlas.png") as file:
        page = file.copy()
    works = (
        pack,
        lambda: pillow_floor(folder, page),
        lambda: subprocess.run([sys.executable, "-c", IMPORTS], check=True),
    )
    # Taking turns spreads any other load on the machine over all three.
    ours, floor, start = map(
        min, zip(*([best_of(1, work) for work in works] for _ in range(ROUNDS)), strict=True)
    )
    allowed = 1.5 * floor + start
    baseline = f"Pillow alone {ms(floor)}; start and imports {ms(start)}"
    size = (output / "atlas.png").stat().st_size
    size_figure = Figure("Its PNG", f"{size:,} bytes", f"Pillow {(scratch / 'floor.png').stat().st_size:,}")
    if has_sprat_cli():
        baseline += f"; sprat-cli {ms(best_of(3, lambda: run_sprat_cli(folder, scratch)))}"
        theirs = len(run_sprat_cli(folder, scratch)[1])
        size_figure.baseline += f"; sprat-cli {theirs:,}"
        size_figure.target, size_figure.met = "no larger than sprat-cli's", size <= theirs
    yield Figure("`pack` of 3,000 PNGs, whole process", ms(ours), baseline, ms(allowed), ours <= allowed)
    yield size_figure


def growth_figure():
    seconds = []
    for count in (10_000, 100_000):
        boxes = [(width, height, False) for width, height in random_sizes(count)]
        start = time.process_time()
        arrange(boxes, Packing())
        seconds.append(time.process_time() - start)
    return Figure("Arranging 100,000 sprites", ms(seconds[1]), f"10,000 in {ms(seconds[0])}")


def run():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        yield occupancy_figure("500 sprites", draw_frames(scratch / "500", 500), 0.98, scratch)
        many = draw_frames(scratch / "3000", 3000)
        yield occupancy_figure("3,000 sprites", many, 0.993, scratch)
        if (glob2 := CORPUS / "glob2" / "frames").is_dir():
            yield occupancy_figure("Globulation 2 units", glob2, 0.99, scratch)
        yield from process_figures(many, scratch)
    yield growth_figure()
