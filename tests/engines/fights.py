"""The sample's attack on a slime, in many ways and at many distances, with the hit table's verdicts."""

from functools import cache
from itertools import product

from spritewright.core.collisions.hit_table import hit_table, track_of
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.model.rules import Party
from spritewright.core.model.transform import Placement
from tests.support.awkward_sheets import HERO

PLAIN = {"scale": (1, 1), "angle": 0, "speed": 1}
WAYS = {
    "plain": PLAIN,
    "backwards": PLAIN | {"speed": -1},
    "fast": PLAIN | {"speed": 20},
    "flipped": PLAIN | {"scale": (-1, 1)},
    "scaled": PLAIN | {"scale": (1.5, 1.5)},
    "flipped, stretched, turned and backwards": {"scale": (-2, 0.75), "angle": -20, "speed": -2},
}
# None merely touches, which Godot does not count and rounding in the others may not.
DISTANCES = (0.4, 5.4, 8.4, 9.4, 17.4, 25.4, 36.4, 43.4, 44.4, 55.4, 61.4, 62.4, 80.4)
FIGHTS = {
    f"{name} at {distance}": way | {"offset": distance if way["scale"][0] > 0 else -distance}
    for (name, way), distance in product(WAYS.items(), DISTANCES)
}


@cache
def expected_hits():
    """For each fight, 1 or 0. The slime stays on the first frame of `slime_idle`."""
    annotations, hits = read_sheet(HERO).annotations, {}
    for name, fight in FIGHTS.items():
        attacker = Placement(0, 0, *fight["scale"], fight["angle"])
        blade = track_of(annotations, Party("attack", "blade", attacker))
        hurtbox = track_of(annotations, Party("slime_idle", "hurtbox", Placement(fight["offset"])))
        hits[name] = int(any(position == 0 for _, position in hit_table(blade, hurtbox).pairs))
    assert 0.25 < sum(hits.values()) / len(hits) < 0.75
    return hits


def swings_that_hit(table):
    """How many swings of the attack's first pass meet the target's first frame."""
    clip, swing, hitting = table.a.clip, 0, set()
    for step, position in enumerate(clip.steps):
        swing += clip.frames[position].new_swing or not table.a.shapes[step]
        if table.meets[step, 0]:
            hitting.add(swing)
    return len(hitting)
