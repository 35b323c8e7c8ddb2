"""Clips of other people's art with the true place of a point or box on each frame, and how guesses score.

A clip is a folder with `strip.png`, in equal cells, and `truth.json`. Frame 0 is the first key.
"""

import json
import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from spritewright.core.model.markers import Point, Rectangle, bounds
from tests.support.tracking import follow, sheet_of

RIGHT_OVERLAP = 0.8


@dataclass
class Track:
    """One marker through one clip. `scored` leaves out the first key, and art that repeats."""

    source: str
    character: str
    clip: str
    frames: list
    loop: str
    truth: list
    scored: list
    tolerance: float

    @property
    def is_box(self):
        return isinstance(self.truth[0], Rectangle)

    def distance(self, position, guess):
        """In tolerances: a point is right up to 1, and far off beyond 2."""
        truth = self.truth[position]
        return math.dist((guess.x, guess.y), (truth.x, truth.y)) / self.tolerance

    def overlap(self, position, guess):
        """Intersection over union."""
        truth = self.truth[position]
        a, b = bounds(guess), bounds(truth)
        shared = math.prod(max(0, min(a[axis + 2], b[axis + 2]) - max(a[axis], b[axis])) for axis in (0, 1))
        return shared / (guess.w * guess.h + truth.w * truth.h - shared)

    def is_right(self, position, guess):
        if self.is_box:
            return self.overlap(position, guess) >= RIGHT_OVERLAP
        return self.distance(position, guess) <= 1

    def sheet(self, keys):
        return sheet_of(self.frames, {key: [self.truth[key]] for key in keys}, self.loop)


def read_tracks(folder):
    for path in sorted(folder.glob("*/*/truth.json")):
        clip = json.loads(path.read_text())
        strip = np.array(Image.open(path.with_name("strip.png")).convert("RGBA"))
        for kind, shape in ("points", Point), ("boxes", Rectangle):
            for name, rows in clip[kind].items():
                yield Track(
                    clip["source"],
                    clip["character"],
                    path.parent.name,
                    np.hsplit(strip, len(rows)),
                    "loop" if clip["loop"] else "once",
                    [shape(name, *row) for row in rows],
                    [position for position, is_scored in enumerate(clip["scored"]) if is_scored],
                    max(2, 0.03 * clip["height"]),
                )


def followed(track, keys):
    """The marker on every frame, and all that Follow said."""
    name = track.truth[0].name
    result = follow(track.sheet(keys), "move", name)
    return [result.annotations.notes(str(p)).marker(name) for p in range(len(track.frames))], result


def copied(track, keys):
    """What an author does by hand: each frame starts with the marker of the last key before it."""
    return [track.truth[max(key for key in keys if key <= p)] for p in range(len(track.frames))], None


def corrections(track, method):
    """How often the first wrong frame must be made a key, and the method run again, until all are right."""
    keys = [0]
    while True:
        guesses, _ = method(track, keys)
        wrong = [position for position in track.scored if not track.is_right(position, guesses[position])]
        if not wrong:
            return len(keys) - 1
        keys.append(wrong[0])
