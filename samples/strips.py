"""The tutorial's art: the swordsman as bare strips, one image for each animation, as artists deliver them."""

import json
from pathlib import Path

import numpy as np

from spritewright.core.storage.image_codec import encode
from spritewright.core.storage.write_files import write_files
from spritewright.samples.art import poses
from spritewright.samples.art.swordsman import draw_swordsman
from spritewright.samples.catalogue import DESCRIPTION

_STRIPS = {"Attack": poses.ATTACK, "Hurt": poses.HURT, "Idle": poses.IDLE, "Run": poses.RUN}


def draw(folder: Path) -> None:
    """Writes the sample into `folder/strips`."""
    files = {
        folder / "strips" / "swordsman" / f"{name}.png": encode(np.hstack([*map(draw_swordsman, sequence)]))
        for name, sequence in _STRIPS.items()
    }
    description = {"title": "Bare strips, for the tutorial", "open": "swordsman", "order": 1}
    write_files({**files, folder / "strips" / DESCRIPTION: json.dumps(description).encode() + b"\n"})
