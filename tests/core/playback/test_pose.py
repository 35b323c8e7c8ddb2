import random

import pytest
from msgspec.structs import replace

from spritewright.core.geometry.overlap import outline, placed
from spritewright.core.model.animation import BLANK, FLIPS, Animation, Frame
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Capsule, Circle, Point, Polygon, Rectangle
from spritewright.core.model.transform import Affine, Placement
from spritewright.core.playback.clip import clip_of, own_clip
from spritewright.core.playback.player import Player
from spritewright.core.playback.pose import pose_of

HURT, HIT, HAND = Rectangle("hurt", 2, 2, 6, 8), Circle("hit", 9, 4, 2), Point("hand", 8, 5, angle=30)
NOTES = Annotations({"a": Notes((5, 10), (HURT, HIT, HAND))}, global_markers=(Point("pivot", 7, 7),))


def test_a_frame_replaces_and_hides_the_markers_of_its_sprite_by_name():
    own = Capsule("hit", 0, 0, 4, 0, 1), Point("spark", 1, 1), Circle("hit", 3, 3, 1)
    pose = pose_of(NOTES, Frame("a", markers=own, hide=("hurt",)))
    assert pose.markers == (own[0], HAND, own[1], own[2])


def test_a_frame_is_mirrored_about_the_pivot_and_then_shifted():
    pose = pose_of(NOTES, Frame("a", flip="h", offset=(3, -1)))
    assert pose.markers_from_pivot() == (
        Rectangle("hurt", 0, -9, 6, 8),
        Circle("hit", -1, -7, 2),
        Point("hand", 0, -6, angle=-30),
    )
    assert pose.place(Placement(100, 0, 2, 2), "h", travel=(10, 0))((8, 5)) == (80, -12)


def test_a_blank_frame_is_measured_from_the_pivot_whatever_the_global_one():
    assert pose_of(NOTES, Frame(BLANK, markers=(HIT,))).markers_from_pivot() == (HIT,)


@pytest.mark.parametrize("flip", FLIPS)
@pytest.mark.parametrize(
    "marker",
    [Rectangle("", 1, 2, 8, 3, angle=25), Capsule("", 1, 2, 9, 4, 2), Polygon("", ((0, 0), (5, 1), (2, 6)))],
)
def test_markers_from_the_pivot_lie_where_the_transform_puts_them(marker, flip):
    pose = pose_of(NOTES, Frame("a", markers=(marker,), flip=flip, offset=(3, -1)))
    shapes = placed(pose.markers_from_pivot()[-1], Affine()), placed(marker, pose.affine)
    first, second = ({(round(x, 6), round(y, 6)) for x, y in outline(shape)} for shape in shapes)
    assert first == second


def positions_by_hand(count, loop, start):
    """The endless order of frames, as the design words it."""
    yield from range(count)
    while True:
        if loop == "pingpong" and count - start > 1:
            yield from (*range(count - 2, start - 1, -1), *range(start + 1, count))
        else:
            yield from range(start, count)


@pytest.mark.parametrize("loop", ["loop", "pingpong"])
def test_a_loop_returns_to_its_start_and_travel_adds_up_over_passes(loop):
    rng = random.Random(4)
    for _ in range(60):
        count = rng.randint(1, 5)
        frames = tuple(Frame("a", rng.randint(1, 9) * 10, move=(rng.randint(-3, 9), 1)) for _ in range(count))
        clip = own_clip(Animation("a", frames, loop=loop, loop_from=(start := rng.randrange(count))))
        now = x = 0
        player = Player(clip).advanced(0.005)
        for step, position in zip(range(25), positions_by_hand(count, loop, start), strict=False):
            x += frames[position].move[0]
            assert clip.position_at(now + 0.005) == player.position == position
            assert clip.travel_at(now + 0.005) == (x, step + 1)
            now += frames[position].duration_ms / 1000
            player = player.advanced(frames[position].duration_ms / 1000)


def test_played_backwards_a_loop_never_returns_to_its_lead_in():
    clip = own_clip(Animation("a", tuple(map(Frame, "abcd")), loop_from=2))
    player, seen = Player(clip, 0.35, speed=-1), []
    for _ in range(5):
        seen.append(player.position)
        player = player.advanced(0.1)
    assert seen == [3, 2, 3, 2, 3]
    assert Player(replace(clip, loop_from=1), 0.05, speed=-1).advanced(0.1).position == 3


def test_an_alias_takes_the_start_of_the_loop_and_lays_its_values_over_its_sources():
    source = Animation("a", tuple(map(Frame, "abc")), loop_from=1, values=(("cost", 1), ("air", True)))
    alias = Animation("b", alias_of="a", flip="h", values=(("cost", 2),))
    clip = clip_of(Annotations(animations=(source, alias)), "b")
    assert (clip.name, clip.loop_from, clip.flip, dict(clip.values)) == (
        "b",
        1,
        "h",
        {"cost": 2, "air": True},
    )
