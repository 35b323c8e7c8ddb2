"""HD frames for the benchmarks, made by enlarging the corpus's painted characters."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

from spritewright.core.parallel import in_parallel
from spritewright.core.progress import no_progress


def painted_poses(corpus):
    poses = []
    for truth in sorted(corpus.glob("labelled/spine/**/truth.json")):
        width, height = json.loads(truth.read_bytes())["size"]
        with Image.open(truth.with_name("strip.png")) as strip:
            lefts = range(0, strip.width, width)
            poses += [strip.convert("RGBA").crop((left, 0, left + width, height)) for left in lefts]
    return poses


def write_hd_frames(corpus, folder: Path, count, side):
    """Each figure spans three quarters of its canvas, and has a tint of its own so that none repeats."""
    folder.mkdir(parents=True)
    poses = []
    for pose in painted_poses(corpus):
        scale = 0.75 * side / max(pose.size)
        canvas = Image.new("RGBA", (side, side))
        size = round(pose.width * scale), round(pose.height * scale)
        canvas.paste(pose.resize(size, Image.Resampling.BICUBIC), (side // 8, side // 8))
        poses.append(np.asarray(canvas))

    def write(number):
        turn, pose = divmod(number, len(poses))
        pixels = poses[pose].copy()
        pixels[:, :, 0] ^= (pixels[:, :, 3] > 0) * np.uint8(turn)
        Image.fromarray(pixels).save(folder / f"pose{pose}_{turn}.png", compress_level=1)

    in_parallel(write, range(count), no_progress, "")
    return folder
