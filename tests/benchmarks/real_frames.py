"""Folders of loose frames, cut from the corpus's sheets of other people's art."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from spritewright.core.storage.cache import digest
from tests.conftest import CORPUS

WARRIOR_CELL = (162, 162)
PET_CELL = (192, 208)
HD_FRAMES = 299
HD_SCALE = 2.4
"""Brings the trimmed frames to about 50 million pixels in all."""


def cells(path, size):
    """The cells of a grid that have something in them."""
    with Image.open(path) as file:
        sheet = file.convert("RGBA")
    width, height = size
    for top in range(0, sheet.height, height):
        for left in range(0, sheet.width, width):
            if (cell := sheet.crop((left, top, left + width, top + height))).getbbox():
                yield cell


def clips(*sets):
    for name in sets:
        for truth in sorted((CORPUS / "labelled" / name).glob("*/truth.json")):
            size = json.loads(truth.read_bytes())["size"]
            yield truth.parent.name, cells(truth.with_name("strip.png"), size)


def write_character_frames(folder):
    """Pixel art: the characters of the Liberated Pixel Cup and of NotSpriteCollab, and the warrior."""
    folder.mkdir()
    strips = sorted((CORPUS / "art" / "warrior-strips").glob("*.png"))
    for name, frames in (*clips("lpc", "pmd"), *((path.stem, cells(path, WARRIOR_CELL)) for path in strips)):
        for number, frame in enumerate(frames):
            frame.save(folder / f"{name}_{number}.png")
    return folder


def write_hd_frames(folder):
    """Painted art: Spineboy and two pets, facing both ways, enlarged with a Lanczos filter."""
    folder.mkdir()
    frames = [frame for _, clip in clips("spine") for frame in clip]
    for pet in ("kavana-v2", "bandit-v1"):
        frames += cells(CORPUS / "pets" / pet / "spritesheet.webp", PET_CELL)
    frames += [ImageOps.mirror(frame) for frame in frames]

    def write(number):
        enlarged = ImageOps.scale(frames[number], HD_SCALE, Image.Resampling.LANCZOS)
        enlarged.save(folder / f"frame_{number}.png")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(HD_FRAMES)))
    return folder


def kept(write):
    """The folder that `write` fills. It stays among the temporary files, so that the next run is quick."""
    key = digest(write.__name__, str(CORPUS), Path(__file__).read_bytes())
    folder = Path(tempfile.gettempdir()) / f"spritewright-frames-{key[:12]}"
    if not folder.is_dir():
        with tempfile.TemporaryDirectory() as name:
            write(Path(name) / "frames").rename(folder)
    return folder


@cache
def spineboy_poses(side):
    """Each on three quarters of a square canvas."""
    poses = []
    for pose in (frame for _, clip in clips("spine") for frame in clip):
        canvas = Image.new("RGBA", (side, side))
        canvas.paste(ImageOps.scale(pose, 0.75 * side / max(pose.size)), (side // 8, side // 8))
        poses.append(np.asarray(canvas))
    return poses


def write_tinted_pose(path, side, pose, tint):
    """No two tints give the same picture."""
    pixels = spineboy_poses(side)[pose].copy()
    for channel, bits in enumerate(reversed(divmod(tint, 256))):
        pixels[:, :, channel] ^= (pixels[:, :, 3] > 0) * np.uint8(bits)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, compress_level=1)


def write_large_frames(folder, count, side):
    """Spineboy's poses in as many tints as it takes. The files are named `pose{pose}_{tint}.png`."""
    pose_count = len(spineboy_poses(side))

    def write(number):
        tint, pose = divmod(number, pose_count)
        write_tinted_pose(folder / f"pose{pose}_{tint}.png", side, pose, tint)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(count)))
    return folder
