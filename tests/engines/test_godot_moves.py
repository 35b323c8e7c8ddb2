"""Generated moves in real Godot 4, tick by tick against poses and the core's overlaps."""

import math
import os
import random
from functools import cache

import pytest

from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.model.animation import BLANK, FLIPS, LOOPS, Animation, Frame
from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Capsule, Circle, Point, Polygon, Rectangle, corners
from spritewright.core.model.transform import Placement, place
from spritewright.core.playback.clip import clip_of
from spritewright.core.playback.pose import pose_of
from tests.engines.godot_duels import difference, duel, expected_ticks, party
from tests.engines.godot_probe import RATES, require_godot, run_jobs
from tests.support.awkward_sheets import export, row_of
from tests.support.once import prepared_once

TICK_MS = 1000 / 60
DUELS = int(os.environ.get("SPRITEWRIGHT_LONG", 60))


def random_shape(rng, name, values=()):
    x, y, w, h = rng.uniform(-6, 14), rng.uniform(-6, 10), rng.uniform(2, 14), rng.uniform(2, 8)
    return rng.choice(
        [
            Rectangle(name, x, y, w, h, values),
            Rectangle(name, x, y, w, h, values, rng.uniform(-180, 180)),
            Circle(name, x, y, h, values),
            Capsule(name, x, y, x + rng.uniform(-14, 14), y + rng.uniform(-9, 9), h / 2, values),
            Polygon(name, ((x, y), (x + w, y + 1), (x + 1, y + 2), (x, y + h + 2)), values),
        ]
    )


def random_markers(rng):
    damage = (("damage", rng.randrange(100)),)
    blades = [random_shape(rng, "blade", damage) for _ in range(rng.choice((0, 1, 1, 1, 2)))]
    hurtboxes = [random_shape(rng, "hurtbox") for _ in range(rng.choice((0, 1, 1, 2)))]
    hand = Point("hand", rng.randrange(8), rng.randrange(8), (), rng.uniform(-180, 180), rng.random() < 0.5)
    return (*blades, *hurtboxes, *[hand] * rng.randrange(2))


def random_frame(rng, paths):
    def sometimes(value, otherwise, chance=0.3):
        return value if rng.random() < chance else otherwise

    return Frame(
        sometimes(BLANK, rng.choice(paths), 0.1),
        rng.choice((None, None, TICK_MS, TICK_MS, 3 * TICK_MS, 2, 7, 130)),
        sometimes((("sound", rng.randrange(100)),), ()),
        sometimes(random_markers(rng), ()),
        sometimes((rng.choice(("blade", "hurtbox", "hand")),), (), 0.15),
        sometimes((rng.uniform(-5, 5), rng.randrange(-3, 4)), (0, 0)),
        sometimes(rng.choice(FLIPS), ""),
        sometimes((rng.uniform(-4, 6), rng.choice((0, 0, -1.5, 2))), (0, 0), 0.5),
        sometimes(True, False, 0.15),
    )


@cache
def moves():
    rng = random.Random(22)
    notes = {
        f"{at}.png": Notes((rng.randrange(9), rng.uniform(0, 8)), random_markers(rng)) for at in range(12)
    }
    animations = []
    for at in range(40):
        frames = tuple(random_frame(rng, list(notes)) for _ in range(rng.randint(1, 6)))
        loop, flip, start = rng.choice((*LOOPS, "loop")), rng.choice(FLIPS), rng.randrange(len(frames))
        animations.append(Animation(f"move{at}", frames, rng.choice((12, 30, 60)), loop, flip, None, start))
    animations += [Animation(f"alias{at}", alias_of=f"move{at}", flip="h") for at in range(5)]
    return row_of(notes, notes, animations)


def random_duel(rng, ticks):
    annotations = moves().annotations
    names = [animation.name for animation in annotations.animations]
    scale = rng.choice(((1, 1), (1, 1), (-1, 1), (1.5, -1.5), (-0.5, -0.5)))
    # Backwards, this speed keeps most ticks away from the edges of frames.
    speed = rng.choice((1, 1, 1, 1, 0.5, 9, -0.937))
    attacker = party(rng.choice(names), 3, -2, scale, rng.choice((0, 0, 90, -25)), speed)
    target = party(rng.choice(names), rng.uniform(-12, 18), rng.uniform(-8, 6), rng.choice(((1, 1), (-1, 1))))
    clip, tick, manual = (
        clip_of(annotations, attacker["animation"]),
        rng.randrange(1, ticks),
        rng.random() < 0.4,
    )
    orders = [(), (), [(tick, "pause")], [(tick, "play", rng.choice([n for n in names if n != clip.name]))]]
    if manual:
        orders += [[(tick, "rearm")]] * 2
    if manual and speed > 0 and clip.repeats:
        orders += [[(tick, "seek_to", rng.uniform(0, 3 * clip.seconds))]] * 3
    others = {"orders": rng.choice(orders), "saved_at": rng.randrange(ticks), "travels": rng.random() < 0.85}
    return duel(attacker, target, ticks, manual=manual, traced=True, **others)


@cache
def duels_at(ticks_per_second):
    """Each duel with the ticks that it should give."""
    rng, found = random.Random(ticks_per_second), {}
    while len(found) < DUELS:
        job = random_duel(rng, 30 if ticks_per_second == 60 else 5)
        expected = expected_ticks(moves().annotations, job, ticks_per_second)
        if expected:
            found[str(len(found))] = job, expected
    return found


def run_all(project):
    assert not export(moves(), project / "moves/hero.tres", "godot").losses
    outcomes = {}
    for rate, (_, ticks) in RATES.items():
        jobs = {key: job for key, (job, _) in duels_at(ticks).items()}
        outcomes[rate] = run_jobs(project, "duels.gd", jobs, rate, 2.6)
    return outcomes


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    require_godot()
    return prepared_once(tmp_path_factory, "godot-moves", run_all)[1]


@pytest.mark.parametrize("rate", RATES)
def test_godot_has_no_complaint(outcomes, rate):
    assert outcomes[rate]["err"] == ""


@pytest.mark.parametrize("rate", RATES)
def test_hits_travel_and_frame_values_come_on_the_right_ticks(outcomes, rate):
    duels = duels_at(RATES[rate][1])
    wrong = {key: difference(outcomes[rate][key]["ticks"], expected) for key, (_, expected) in duels.items()}
    assert [(duels[key][0], found) for key, found in wrong.items() if found] == []
    counts = [sum(len(tick["hits"]) for tick in expected) for _, expected in duels.values()]
    assert {0, 1, 2} <= {min(count, 2) for count in counts}


@pytest.mark.parametrize("rate", RATES)
def test_a_restored_actor_plays_the_same_ticks_again(outcomes, rate):
    for key, (job, _) in duels_at(RATES[rate][1]).items():
        assert outcomes[rate][key]["again"] == outcomes[rate][key]["ticks"][job["saved_at"] :], job


def expected_nodes(sheet, clip, position):
    pose = pose_of(sheet.annotations, clip.frames[position])
    affine, nodes = pose.place(Placement(), clip.flip), []
    if pose.sprite:
        nodes.append({"name": pose.sprite, "points": [(0, 0), (8, 8)]})
    for marker in pose.markers:
        match marker:
            case Point():
                held = place((0, 0), Placement(marker.x, marker.y, angle=marker.angle))
                about = {"points": map(held, ((0, 0), (1, 0), (0, 2))), "behind": marker.behind}
            case Rectangle():
                about = {"points": corners(marker)}
            case Polygon():
                about = {"points": marker.vertices}
            case Circle():
                about = {"points": [(marker.x, marker.y)] * 2, "radius": marker.radius}
            case Capsule():
                about = {"points": [(marker.x, marker.y), (marker.x2, marker.y2)], "radius": marker.radius}
        nodes.append({"name": marker.name} | about)
    return [node | {"points": list(map(affine, node["points"]))} for node in nodes]


def is_alike(found, wanted):
    return (
        (found["name"], found.get("behind")) == (wanted["name"], wanted.get("behind"))
        and found.get("radius", 0) == pytest.approx(wanted.get("radius", 0), abs=0.001)
        and len(found["points"]) == len(wanted["points"])
        and all(any(math.dist(a, b) < 0.001 for a in found["points"]) for b in wanted["points"])
    )


@pytest.mark.parametrize("rate", ["60 fps", "5 ticks"])
def test_the_nodes_show_each_ticks_pose(outcomes, rate):
    for key, (job, expected) in duels_at(RATES[rate][1]).items():
        for tick, (found, wanted) in enumerate(zip(outcomes[rate][key]["ticks"], expected, strict=True)):
            nodes = expected_nodes(
                moves(), clip_of(moves().annotations, wanted["animation"]), wanted["position"]
            )
            assert len(found["nodes"]) == len(nodes), (job, tick)
            assert all(any(is_alike(each, node) for each in found["nodes"]) for node in nodes), (job, tick)
