"""Hit tables of 60 × 60 frames in which all 4 markers of every frame count, and lints on a huge sheet."""

import math
import random
from functools import partial

from spritewright.core.checks.lints import Linter
from spritewright.core.collisions.hit_table import hit_table, track_of
from spritewright.core.collisions.reach import reach
from spritewright.core.model.annotations import Notes
from spritewright.core.model.atlas import Atlas, Sprite
from spritewright.core.model.markers import Circle, Polygon, Rectangle
from spritewright.core.model.rules import Party
from spritewright.core.model.sheet import Sheet
from spritewright.core.model.transform import Placement
from tests.benchmarks.measure import Figure, best_of, ms
from tests.support.scenes import animated, drawn, together

RANDOM = random.Random(0)


def rectangle(x, y):
    return Rectangle("m", x, y, RANDOM.randint(3, 12), RANDOM.randint(3, 12))


def circle(x, y):
    return Circle("m", x, y, RANDOM.randint(2, 8))


def polygon(x, y):
    spokes = [(math.tau * index / 12, RANDOM.uniform(3, 10)) for index in range(12)]
    return Polygon("m", tuple((round(x + r * math.cos(a)), round(y + r * math.sin(a))) for a, r in spokes))


MIXES = {
    "rectangles": [rectangle] * 4,
    "ellipses": [circle] * 4,
    "concave 12-gons": [polygon] * 4,
    "mixed shapes": [rectangle, circle, polygon, polygon],
}


def tracks(annotations):
    squashed = Placement(5, 0, 1.5, 1, 20)
    return track_of(annotations, Party("a", "m")), track_of(annotations, Party("a", "m", squashed))


def run():
    for name, makers in MIXES.items():
        frames = [[make(RANDOM.randint(0, 40), RANDOM.randint(0, 40)) for make in makers] for _ in range(60)]
        placed = partial(tracks, animated("a", frames))
        seconds = best_of(5, lambda placed=placed: hit_table(*placed()))
        yield Figure(f"Hit table, {name}", ms(seconds), target="< 50 ms", met=seconds < 0.05)
        yield Figure(f"Reach, {name}", ms(best_of(3, lambda placed=placed: reach(*placed()))))
    yield _lints(100_000)


def _lints(count):
    notes = Notes((16, 32), (rectangle(10, 10), circle(16, 16), polygon(16, 16)))
    annotations = together(*(animated(f"a{index}_", [notes] * 10) for index in range(count // 10)))
    one = drawn(animated("a", [notes])).atlas
    sprites = {path: Sprite(path, 32, 32, one.sprites["a0"].region) for path in annotations.sprites}
    sheet = Sheet(Atlas(one.pages, sprites), annotations)
    linter = Linter()
    first, again = (best_of(1, lambda: linter.lint(sheet)) for _ in range(2))
    return Figure(f"Lints again on {count:,} sprites of 3 markers", ms(again), f"{ms(first)} at first")
