"""Hit tables, first hits and the stage, against a game that plays the same moves tick by tick."""

import math
import random
from itertools import islice, pairwise

import pytest
from msgspec.structs import replace

from spritewright.core.collisions.first_hit import exchange, first_hit
from spritewright.core.collisions.frame_data import frame_data
from spritewright.core.collisions.hit_table import hit_table, track_of, tracks_back
from spritewright.core.collisions.reach import reach
from spritewright.core.model.animation import BLANK, FLIPS, LOOPS, Animation, Frame
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Capsule, Circle, Point, Polygon, Rectangle
from spritewright.core.model.rules import Party
from spritewright.core.model.stage import Actor, Attachment, Stage
from spritewright.core.model.transform import Placement
from spritewright.core.playback.actors import RUN_SECONDS, Beat, next_change, stances_at
from spritewright.core.workflows import hits
from tests.support.scenes import drawn

TICK_MS = 50
PIVOT, BOX = (4, 8), Rectangle("m", 2, 3, 5, 4)
SPRITES = {"boxed": Notes(PIVOT, (BOX,)), "bare": Notes(PIVOT)}


def random_move(chance, name):
    def pair(most):
        return (
            (chance.randint(-most, most), chance.choice((0, 0, 0, 1, -1)))
            if chance.random() < 0.5
            else (0, 0)
        )

    frames = tuple(
        Frame(
            chance.choice(("boxed", "boxed", "bare", BLANK)),
            TICK_MS * chance.randint(1, 3),
            markers=chance.choice(((), (), (Rectangle("m", chance.randint(-4, 9), 0, 3, 6),))),
            hide=chance.choice(((), (), (), ("m",))),
            offset=pair(4),
            flip=chance.choice(("", "", *FLIPS)),
            move=pair(5),
        )
        for _ in range(chance.randint(1, 5))
    )
    loop_from = chance.randrange(len(frames))
    return Animation(name, frames, 10, chance.choice(LOOPS), chance.choice(("", "h")), loop_from=loop_from)


def random_fight(seed):
    chance = random.Random(seed)
    annotations = Annotations(SPRITES, (random_move(chance, "a"), random_move(chance, "b")))
    scale = chance.choice((1, 1, 2))
    return annotations, Placement(chance.randint(-25, 25), 0, scale, scale, flip=chance.choice(("", "h")))


def signs(flip):
    return -1 if "h" in flip else 1, -1 if "v" in flip else 1


def order_of(move):
    """The position of each frame as it begins, and whether the loop has returned yet."""
    last, position, way, has_returned = len(move.frames) - 1, 0, 1, False
    start = move.loop_from if move.loop in ("loop", "pingpong") else 0
    while True:
        yield position, has_returned
        if position == last and "pingpong" in move.loop and start < last:
            way = -1
        elif position == last or (way < 0 and position == start):
            if move.loop.startswith("once"):
                return
            position, way = (start + 1 if way < 0 else start) - 1, 1
            has_returned = True
        position += way
        has_returned |= way < 0 and position == start and move.loop == "pingpong"


def ticks_of(move, at):
    """For each tick: the position, the box in the world or None, and whether the first pass is over."""
    x = y = 0
    facing = [a * b * at.scale_x for a, b in zip(signs(move.flip), signs(at.flip), strict=True)]
    for position, has_returned in order_of(move):
        frame = move.frames[position]
        x, y = x + frame.move[0], y + frame.move[1]
        own = frame.markers or ((BOX,) if frame.sprite == "boxed" and not frame.hide else ())
        box = None
        for m in own:
            pivot, mirror = PIVOT if frame.sprite else (0, 0), signs(frame.flip)
            box = [
                sorted(
                    (at.x, at.y)[i]
                    + facing[i] * ((x, y)[i] + frame.offset[i] + mirror[i] * (edge - pivot[i]))
                    for edge in edges
                )
                for i, edges in enumerate(((m.x, m.x + m.w), (m.y, m.y + m.h)))
            ]
        yield from [(position, box, has_returned)] * (frame.duration_ms // TICK_MS)


def touch(a, b):
    return bool(a and b) and all(p[0] <= q[1] and q[0] <= p[1] for p, q in zip(a, b, strict=True))


def first_pass(move, at):
    return [(position, box) for position, box, is_over in islice(ticks_of(move, at), 40) if not is_over]


def simulated_hit(attack, attacker_at, target, target_at):
    attacks, targets, hit, hurt = ticks_of(attack, attacker_at), ticks_of(target, target_at), None, None
    for tick in range(60_000 // TICK_MS):
        hit, hurt = next(attacks, hit), next(targets, hurt)
        if touch(hit[1], hurt[1]):
            return tick * TICK_MS
    return None


def table_of(annotations, at):
    return hit_table(track_of(annotations, Party("a", "m")), track_of(annotations, Party("b", "m", at)))


def test_first_hits_are_those_of_a_simulation():
    times = []
    for seed in range(800):
        annotations, at = random_fight(seed)
        (a, b), sheet = annotations.animations, drawn(annotations)
        found = hits.hit_table(sheet, "a", "m", sheet, "b", "m", placement=at)
        expected = simulated_hit(a, Placement(), b, at), simulated_hit(b, at, a, Placement())
        assert (found.first_hit_ms, found.first_hit_back_ms) == expected, seed
        times.append(found.first_hit_ms)
    assert times.count(None) > 50 < sum(time is not None for time in times)
    assert sum(bool(time and time > 1500) for time in times) > 5, "some land only after several loops"


def test_the_table_and_the_reach_are_those_of_one_simulated_pass():
    for seed in range(150):
        annotations, at = random_fight(seed)
        a, b = annotations.animations
        table, attack, target = table_of(annotations, at), first_pass(a, Placement()), first_pass(b, at)
        assert set(table.pairs) == {(i, j) for i, p in attack for j, q in target if touch(p, q)}, seed
        spans = {
            (p[0][0] - q[0][1] + at.x, p[0][1] - q[0][0] + at.x)
            for _, p in attack
            for _, q in target
            if p and q and touch(p[1:], q[1:])
        }
        found = reach(table.a, table.b)
        for x in (half / 2 for half in range(-200, 200)):
            assert any(s <= x <= e for s, e in found) == any(s <= x <= e for s, e in spans), seed


def test_the_stage_plays_as_the_simulation_does_and_steps_from_frame_to_frame():
    for seed in range(80):
        annotations, at = random_fight(seed)
        move, sheets = annotations.animations[1], {"": drawn(annotations)}
        stage = Stage((Actor("B", "b", placement=at),))
        ticks = list(islice(ticks_of(move, at), 30))
        for tick, (position, box, _) in enumerate(ticks):
            [stance] = stances_at(stage, sheets, (tick + 0.5) * TICK_MS / 1000)
            boxes = [[[*shape.box[::2]], [*shape.box[1::2]]] for _, shape in stance.shapes]
            assert (stance.position, boxes) == (position, [box] if box else []), seed
        time = 0
        for (position, _), _ in pairwise(islice(order_of(move), 12)):
            before, time = time, time + move.frames[position].duration_ms / 1000
            assert next_change(stage, sheets, before + 1e-6, 1) == pytest.approx(time), seed
            assert next_change(stage, sheets, time + 1e-6, -1) == pytest.approx(before), seed


def fight(a, b, x=0, **fields):
    moves = Animation("a", a, 10, fields.pop("loop", "once"), **fields), Animation("b", b, 10)
    return table_of(Annotations(SPRITES, moves), Placement(x))


STILL = (Frame("boxed"),)


def test_a_frame_that_a_ping_pong_shows_twice_stands_in_two_places():
    frames = Frame("bare"), Frame("boxed", move=(10, 0)), Frame("bare", move=(10, 0))
    table = fight(frames, STILL, 30, loop="once-pingpong")
    assert (table.pairs, table.steps_of(1, 0), table.steps_of(2, 0)) == (((1, 0),), (3, 0), (2, 0))
    assert reach(table.a, table.b) == ((5, 15), (25, 35))


def test_a_new_swing_is_a_further_window_without_a_gap():
    frames = Frame("bare"), Frame("boxed", move=(3, 0)), Frame("boxed"), Frame("boxed", new_swing=True)
    timing = frame_data(fight(frames, STILL, flip="h").a)
    assert (timing.windows_ms, timing.gap_ms, timing.travel) == (((100, 300), (300, 400)), 0, (-3, 0))
    assert timing.text() == "start-up 100 ms, active 300 ms, recovery 0 ms, 2 hits, travels -3 px"


@pytest.mark.parametrize(("x", "expected"), [(605, 59_900), (606, None)])
def test_loops_are_searched_for_a_minute(x, expected):
    hit = first_hit(fight((Frame("boxed", move=(1, 0)),), STILL, x, loop="loop"))
    assert (hit and hit.ms) == expected


def test_the_search_ends_for_frames_of_no_length_and_for_actors_that_stand_still():
    table = fight((Frame("boxed", 1e-9),), (Frame("boxed", 3e-9),), 50, loop="loop")
    assert first_hit(table) is None
    assert first_hit(hit_table(replace(table.a, speed=0), replace(table.b, speed=0))) is None


def test_frames_that_change_on_the_same_tick_do_not_meet_by_rounding():
    attack = Frame("bare", 16.666), Frame("bare", 16.666), Frame("boxed", 16.667), Frame("bare")
    assert first_hit(fight(attack, (Frame("boxed", 2000 / 60), Frame("bare")))) is None


@pytest.mark.parametrize(
    ("wind_up", "text"),
    [
        (50, "B hits first at 50 ms, 50 ms before A"),
        (100, "they trade hits at 100 ms"),
        (900, "A hits first"),
    ],
)
def test_who_hits_first(wind_up, text):
    def jab(name, wait):
        fist = Frame("boxed", markers=(Point("fist", 13, 5),))
        return Animation(name, (Frame("boxed", wait), fist), 10, "once")

    annotations = Annotations(SPRITES, (jab("a", 100), jab("b", wind_up)))
    parties = Party("a", "fist"), Party("b", "m", Placement(10, flip="h"))
    table = hit_table(*(track_of(annotations, party) for party in parties))
    outcome = exchange(table, tracks_back(table, annotations, annotations))
    assert outcome.text("A", "B").startswith(text)
    assert outcome.first == (Beat(int(wind_up >= 100)), Beat(int(wind_up <= 100)))


@pytest.mark.parametrize(
    ("marker", "end"),
    [
        (Capsule("m", 0, -9, 6, 0, 2), 8),
        (Circle("m", 0, 0, 8), 8),
        (Rectangle("m", -4, -4, 8, 8, angle=45), round(4 * math.sqrt(2), 2)),
    ],
)
def test_round_and_turned_shapes_reach_and_fly(marker, end):
    flying, dot = (
        (Frame(BLANK, markers=(marker,), move=(-1, 0)),),
        (Frame(BLANK, markers=(Point("m", 0, 0),)),),
    )
    table = fight(dot, dot, 0)
    assert reach(fight(flying, dot).a, table.b)[0][1] == pytest.approx(end - 1)
    mirrored = Annotations({}, (Animation("a", dot), Animation("b", (replace(flying[0], move=(1, 0)),))))
    assert first_hit(table_of(mirrored, Placement(-20))).ms == 100 * (math.ceil(20 - end) - 1)


def test_the_reach_of_a_jagged_outline_runs_from_tip_to_tip():
    spokes = [(math.tau * k / 1000, 13 - k % 2 * 3) for k in range(1000)]
    star = Polygon("m", tuple((r * math.cos(turn), r * math.sin(turn)) for turn, r in spokes))
    table = fight(*[(Frame(BLANK, markers=(star,)),)] * 2)
    assert reach(table.a, table.b) == ((-26, 26),)


@pytest.mark.parametrize("speed", [1, -1])
def test_a_walker_on_the_stage_goes_on_for_some_loops_and_then_starts_again(speed):
    walk = Animation("walk", (Frame("boxed", move=(1, 0)),) * 5, 10)
    sheets, stage = {"": drawn(Annotations(SPRITES, (walk,)))}, Stage((Actor("A", "walk", speed=speed),))
    places = [stances_at(stage, sheets, (tick + 0.5) / 10)[0].at[0] for tick in range(RUN_SECONDS * 20)]
    assert places == [(1 if speed > 0 else 5) + speed * tick for tick in range(RUN_SECONDS * 10)] * 2


@pytest.mark.parametrize(("flip", "tip"), [("", (15, 7)), ("h", (-15, 7))])
@pytest.mark.parametrize("behind", [False, True])
def test_what_is_held_takes_the_angle_and_the_order_of_the_point(flip, tip, behind):
    hand = Point("hand", 6, 8, angle=90, behind=behind)
    hold = Animation("hold", (Frame("bare", markers=(hand,), offset=(3, 0), move=(10, 0)),), flip=flip)
    sprites = SPRITES | {"sword": Notes((0, 0), (Point("tip", 7, 0),))}
    actors = Actor("S", sprite="sword", attached=Attachment("A", "hand")), Actor("A", "hold")
    sword, holder = stances_at(Stage(actors), {"": drawn(Annotations(sprites, (hold,)))}, 0)
    assert sword.shapes[0][1].vertices == (tip,)
    assert (sword.depth < holder.depth) == behind
