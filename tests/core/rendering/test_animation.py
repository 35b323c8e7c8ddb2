from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from spritewright.core.errors import SpritewrightError, UsageError
from spritewright.core.model.animation import BLANK, Animation, Frame
from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Capsule, Circle, Point, Polygon, Rectangle
from spritewright.core.rendering.animation import plan_render
from spritewright.core.rendering.colours import marker_colour
from spritewright.core.rendering.movies import GIF, whole_delays
from tests.support.loose_art import framed, loose_sheet, noise, solid

MOVIES = pytest.mark.parametrize("suffix", [".gif", ".webp", ".apng"])
STEPS = {name: framed(noise(2, 2, at), 2 * at, 0, 6 - 2 * at, 0) for at, name in enumerate("abcd")}


def render(suffix, images, notes=None, frames=None, markers=False, zoom=1, **animation):
    frames = tuple(frames or map(Frame, images))
    sheet = loose_sheet(images, notes, [Animation("go", frames, **animation)])
    return plan_render(sheet, "go", Path(f"out{suffix}"), markers, zoom)


def asset(plan):
    return Image.open(BytesIO(plan.files[plan.path]))


def played(plan):
    """The frames as a viewer shows them, and their durations."""
    frames, durations = [], []
    for frame in ImageSequence.Iterator(asset(plan)):
        pixels = np.array(frame.convert("RGBA"))
        pixels[pixels[:, :, 3] == 0] = 0
        frames.append(pixels)
        durations.append(frame.info.get("duration"))
    return frames, durations


@MOVIES
def test_ping_pong_plays_each_frame_exactly_with_no_trail(suffix):
    plan = render(suffix, STEPS, loop="pingpong")
    frames, durations = played(plan)
    assert np.array_equal(frames, [STEPS[name] for name in "abcdcb"])
    assert durations == [100] * 6
    assert plan.losses == plan.changes == ()


@MOVIES
@pytest.mark.parametrize("order", ["a-b", "-ab", "ab-", "#a#", "a#-#"])
def test_clear_and_full_frames_hide_what_came_before(suffix, order):
    images = {**STEPS, "-": solid(8, 2, 0), "#": solid(8, 2, (0, 0, 0, 255))}
    frames, _ = played(render(suffix, images, frames=map(Frame, order)))
    assert np.array_equal(frames, [images[name] for name in order])


@MOVIES
def test_frames_keep_their_own_durations(suffix):
    frames = [Frame("a", 30), Frame("b"), Frame("b", 20), Frame("c", 1250)]
    assert played(render(suffix, STEPS, frames=frames))[1] == [30, 120, 1250]


@MOVIES
@pytest.mark.parametrize("fps", [12, 24, 60, 144])
def test_a_second_lasts_a_second(suffix, fps):
    images = {str(number): solid(1, 1, (number, 0, 0, 255)) for number in range(fps)}
    plan = render(suffix, images, fps=fps)
    frames, durations = played(plan)
    assert 1000 <= round(sum(durations)) <= (1000 if fps < 60 else 1020)
    assert min(durations) > 10
    assert any("left out" in loss for loss in plan.losses) == (len(frames) < fps)


def test_gif_says_that_it_rounds():
    plan = render(".gif", STEPS, fps=12)
    assert played(plan)[1] == [80, 90, 80, 80]
    assert plan.changes == ("frames are up to 7 ms off, as close as GIF can time them",)


@given(st.lists(st.floats(0.1, 500), min_size=1, max_size=40))
def test_rounding_errors_never_add_up(durations):
    drift = np.cumsum(whole_delays(durations, GIF)) - np.cumsum(durations)
    assert np.abs(drift[:-1]).max(initial=0) <= 20
    assert abs(drift[-1]) <= 40


@MOVIES
def test_a_frame_too_long_to_write_is_cut_short_and_reported(suffix):
    plan = render(suffix, STEPS, frames=[Frame("a", 1e300), Frame("a", 60_000), Frame("b")])
    assert any("cut short" in loss for loss in plan.losses)
    assert len(played(plan)[0]) == 2


@pytest.mark.parametrize(("suffix", "once"), [(".gif", None), (".webp", 1), (".apng", 1)])
def test_looping_and_playing_once(suffix, once):
    assert asset(render(suffix, STEPS)).info["loop"] == 0
    assert asset(render(suffix, STEPS, loop="once")).info.get("loop") == once


@MOVIES
def test_one_frame(suffix):
    assert np.array_equal(played(render(suffix, {"a": STEPS["a"]}))[0], [STEPS["a"]])


@pytest.mark.parametrize("suffix", [".webp", ".apng", ".gif"])
def test_soft_pixels_are_kept_or_reported(suffix):
    images = {"a": solid(2, 2, (9, 8, 7, 200)), "b": solid(2, 2, (1, 2, 3, 60))}
    plan = render(suffix, images)
    alphas = [frame[0, 0, 3] for frame in played(plan)[0]]
    assert (alphas, len(plan.losses)) == (([255, 0], 1) if suffix == ".gif" else ([200, 60], 0))


def test_gif_reduces_colours_once_for_all_frames():
    y, x = np.mgrid[:32, :32].astype(np.uint8) * 8
    first = np.dstack((x, y, x, np.full_like(x, 255)))
    plan = render(".gif", {"a": first, "b": first[::-1]})
    (a, b), _ = played(plan)
    assert plan.losses == ("GIF holds 255 colours, so these 1,024 are reduced",)
    assert np.array_equal(a, b[::-1])
    assert np.abs(a.astype(int) - first).max() <= 24


@pytest.mark.parametrize("flip", ["", "h", "v", "hv"])
def test_frames_are_aligned_and_flipped_about_their_pivots(flip):
    small, large = noise(2, 3), noise(5, 4, 1)
    notes = {"small": Notes((0, 3)), "large": Notes((4, 4))}

    frames, _ = played(render(".apng", {"small": small, "large": large}, notes, flip=flip, zoom=2))

    expected = np.array([framed(small, 4, 1, 0, 0), framed(large, 0, 0, 1, 0)]).repeat(2, 1).repeat(2, 2)
    assert np.array_equal(frames, np.flip(expected, [axis for axis, key in enumerate("-vh") if key in flip]))


@pytest.mark.parametrize(
    "marker",
    [Rectangle("hit", 12, 6, 9, 9), Circle("hit", 16.5, 10.5, 4.5), Polygon("hit", ((12, 6), (21, 15)))],
)
@pytest.mark.parametrize(("flip", "columns"), [("", (16, 24)), ("h", (0, 8))])
def test_markers_mirror_with_the_art_and_widen_the_canvas(marker, flip, columns):
    images, notes = {"a": solid(8, 20, (1, 1, 1, 255))}, {"a": Notes((0, 10), (marker,))}

    (frame,), _ = played(render(".png", images, notes, markers=True, flip=flip))
    (bare,), _ = played(render(".png", images, notes, flip=flip))

    ys, xs = np.nonzero((frame == (*marker_colour("hit"), 255)).all(axis=2))
    assert (xs.min(), xs.max(), ys.min(), ys.max()) == (*columns, 6, 14)
    assert np.array_equal(bare, images["a"])


@pytest.mark.parametrize(
    "marker", [Rectangle("m", 9, 9, 0, 0), Circle("m", 9, 9, 0), Polygon("m", ((9, 9),)), Point("m", 9, 9)]
)
def test_a_marker_of_no_size_still_shows(marker):
    (frame,), _ = played(render(".png", {"a": solid(2, 2, 0)}, {"a": Notes(None, (marker,))}, markers=True))
    assert tuple(frame[13, 13]) == (*marker_colour("m"), 255)


def test_a_contact_sheet_shows_each_frame_once_in_rows():
    images = {str(seed): noise(3, 2, seed) for seed in range(10)}
    (sheet,), _ = played(render(".PNG", images, loop="pingpong"))
    art = list(images.values())
    assert np.array_equal(sheet, np.vstack([np.hstack(art[:8]), framed(np.hstack(art[8:]), 0, 0, 18, 0)]))


def test_a_vanished_sprite_is_a_blank_frame_and_is_reported():
    plan = render(".apng", STEPS, frames=[Frame("a"), Frame("gone")])
    assert not played(plan)[0][1].any()
    assert plan.losses == ('frames whose sprite no longer exists are blank: "gone"',)


def test_refusals():
    with pytest.raises(UsageError, match=r"\.gif, \.webp, \.apng"):
        render(".mp4", STEPS)
    with pytest.raises(SpritewrightError, match='"go" has no frames'):
        render(".gif", {})
    with pytest.raises(SpritewrightError, match="16,384"):
        render(".gif", STEPS, {"a": Notes((1e6, 0))})
    with pytest.raises(SpritewrightError, match="pixels in all"):
        render(".gif", STEPS, {"a": Notes((12_000, 12_000))})


def test_frames_are_flipped_shifted_and_moved_and_a_blank_one_is_no_loss():
    art = noise(2, 1) | np.array((0, 0, 0, 255), np.uint8)
    frames = (
        Frame("a"),
        Frame("a", flip="h", offset=(3, 0)),
        Frame(BLANK, move=(1, 0)),
        Frame("a", move=(3, 0)),
    )
    plan = render(".apng", {"a": art}, frames=frames)
    expected = np.zeros((4, 1, 6, 4), np.uint8)
    expected[0, :, :2], expected[1, :, 1:3], expected[3, :, 4:] = art, art[:, ::-1], art
    assert np.array_equal(played(plan)[0], expected)
    assert not plan.losses


def test_a_lead_in_plays_once_before_three_loops():
    plan = render(".webp", STEPS, loop_from=2)
    assert np.array_equal(played(plan)[0], [STEPS[name] for name in "abcdcdcd"])
    assert "lead-in" in plan.changes[0]


@pytest.mark.parametrize(
    ("marker", "on", "off"),
    [
        (Capsule("m", 10, 20, 30, 20, 5), [(20, 15), (5, 20)], [(5, 15), (20, 20)]),
        (Rectangle("m", 10, 10, 20, 20, angle=45), [(20, 6), (6, 20)], [(10, 10), (20, 10)]),
        (Point("m", 20, 20, angle=90), [(20, 28)], [(28, 20), (20, 12)]),
    ],
)
def test_capsules_and_turned_shapes_are_outlined(marker, on, off):
    frames = [Frame("a", markers=(marker,))]
    image = asset(render(".png", {"a": solid(40, 40, 0)}, {"a": Notes((35, 35))}, frames, markers=True))
    assert [image.getpixel(at)[:3] == marker_colour("m") for at in on + off] == [at in on for at in on + off]
