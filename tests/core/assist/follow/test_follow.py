import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.markers import Circle, Point, Polygon, Rectangle, bounds, moved
from spritewright.core.progress import CancelledError
from spritewright.samples.art.poses import IDLE, RUN
from spritewright.samples.art.props import SLIME_POSES, draw_slime
from spritewright.samples.art.swordsman import draw_swordsman
from tests.support.tracking import PARTS, follow, follow_errors, sheet_of

HERO = np.pad(draw_swordsman(IDLE[0]), ((0, 16), (0, 16), (0, 0)))
SHIFTS = [(0, 0), (3, 1), (14, -9), (-2, 7)]
EYE = Point("m", 28, 26)


def shifted_frames(pixels=HERO):
    return [np.roll(pixels, (dy, dx), axis=(0, 1)) for dx, dy in SHIFTS]


def markers_of(result, count=4):
    return [result.annotations.notes(str(position)).markers for position in range(count)]


@pytest.mark.parametrize("loop", ["once", "loop"])
@pytest.mark.parametrize(
    "marker",
    [
        Point("m", 20, 42, (("damage", 2),)),
        Point("m", 28.25, 26.5),
        Point("m", 26, 63),
        Rectangle("m", 19, 18, 14, 41),
        Circle("m", 27, 24, 8),
        Polygon("m", ((38, 36), (50, 23), (52, 25), (41, 39))),
    ],
)
def test_markers_move_exactly_with_the_art_in_both_directions(marker, loop):
    expected = [(moved(marker, *shift),) for shift in SHIFTS]
    result = follow(sheet_of(shifted_frames(), {1: expected[1]}, loop), "move", "m")
    assert markers_of(result) == expected
    assert (result.keys, result.placed, result.unsure) == ((1,), (0, 2, 3), ())


@pytest.mark.parametrize(
    "marker", [Point("m", 20, 42), Rectangle("m", 19, 18, 14, 41), Circle("m", 27, 24, 8)]
)
def test_markers_move_exactly_although_the_frame_changes_elsewhere(marker):
    frames = shifted_frames()
    for frame in frames[1:]:
        frame[2:6, 70:76] = 255
    result = follow(sheet_of(frames, {0: [marker]}), "move", "m")
    assert (markers_of(result), result.unsure) == ([(moved(marker, *shift),) for shift in SHIFTS], ())


def test_large_smooth_art_is_followed_to_the_pixel():
    large = np.array(Image.fromarray(HERO).resize((640, 640), Image.Resampling.BICUBIC))
    eye = Point("m", 224, 208)
    frames = shifted_frames(large)
    frames[0][200, 400] = 255
    result = follow(sheet_of(frames, {0: [eye]}), "move", "m")
    assert markers_of(result) == [(moved(eye, *shift),) for shift in SHIFTS]


def test_a_polygon_turns_with_the_art():
    angles = [0, 30, 60, 90]
    frames = [np.array(Image.fromarray(HERO).rotate(-angle, center=(36, 38))) for angle in angles]
    corners = (20, 18), (35, 18), (34, 31), (22, 31)
    result = follow(sheet_of(frames, {0: [Polygon("m", corners)]}), "move", "m")
    for (polygon,), angle in zip(markers_of(result), angles, strict=True):
        for vertex, corner in zip(polygon.vertices, corners, strict=True):
            true = (complex(*corner) - (36 + 38j)) * np.exp(1j * math.radians(angle)) + (36 + 38j)
            assert abs(complex(*vertex) - true) < 1.6


def test_a_half_hidden_feature_is_still_found():
    frames = shifted_frames()
    frames[1][:, 32:37] = 40, 160, 60, 255
    assert markers_of(follow(sheet_of(frames, {0: [EYE]}), "move", "m"))[1] == (moved(EYE, 3, 1),)


@pytest.mark.parametrize("stranger", [HERO * 0, draw_slime(SLIME_POSES["idle"][0])])
def test_a_frame_without_the_feature_is_unsure_and_the_run_recovers(stranger):
    frames = shifted_frames()
    frames[1] = stranger
    result = follow(sheet_of(frames, {0: [EYE]}), "move", "m")
    assert result.unsure == (1,)
    assert markers_of(result)[2] == (moved(EYE, *SHIFTS[2]),)


def test_twins_make_a_frame_unsure():
    twins = np.hstack([HERO, HERO])
    assert follow(
        sheet_of([np.roll(np.hstack([HERO, HERO * 0]), 40, axis=1), twins], {0: [moved(EYE, 40, 0)]}),
        "move",
        "m",
    ).unsure == (1,)


def test_a_blank_key_frame_copies_the_marker_and_doubts_it():
    result = follow(sheet_of([HERO * 0, HERO], {0: [EYE]}), "move", "m")
    assert (markers_of(result, 2), result.unsure) == ([(EYE,), (EYE,)], (1,))


def test_a_second_key_guides_the_frames_that_look_like_it():
    slime = np.pad(draw_slime(SLIME_POSES["idle"][0]), ((0, 40), (0, 40), (0, 0)))
    frames, face = shifted_frames()[:2] + shifted_frames(slime)[2:], Point("m", 17, 30)
    result = follow(sheet_of(frames, {0: [EYE], 3: [moved(face, *SHIFTS[3])]}), "move", "m")
    assert markers_of(result) == [
        (moved(m, *shift),) for m, shift in zip([EYE, EYE, face, face], SHIFTS, strict=True)
    ]


def test_sizes_blend_between_keys():
    keys = {0: [Circle("m", 27, 24, 6)], 3: [Circle("m", 25, 31, 9)]}
    result = follow(sheet_of(shifted_frames(), keys), "move", "m")
    assert markers_of(result)[1:3] == [(Circle("m", 30, 25, 7),), (Circle("m", 41, 15, 8),)]


def test_only_the_chosen_frames_change_and_stale_markers_are_replaced():
    stale, other = Point("m", 0, 0), Point("other", 1, 1)
    sheet = sheet_of(shifted_frames(), {0: [EYE], 1: [stale, other], 2: [stale]})
    result = follow(sheet, "move", "m", keys=[0], only=[1])
    assert markers_of(result) == [(EYE,), (moved(EYE, 3, 1), other), (stale,), ()]


def test_every_shape_of_the_name_is_carried():
    shapes = EYE, Circle("m", 20, 42, 3)
    result = follow(sheet_of(shifted_frames(), {0: shapes}), "move", "m")
    assert markers_of(result)[1] == tuple(moved(shape, 3, 1) for shape in shapes)


def test_repeated_and_lost_sprites():
    sheet = sheet_of(shifted_frames(), {0: [EYE]})
    animation = Animation("move", tuple(map(Frame, ["0", "1", "lost", "1", "0"])))
    result = follow(
        replace(sheet, annotations=replace(sheet.annotations, animations=(animation,))), "move", "m"
    )
    assert (result.keys, result.placed) == ((0, 4), (1, 3))
    assert set(result.annotations.sprites) == {"0", "1"}


def test_an_unknown_marker_is_named():
    with pytest.raises(SpritewrightError, match='has a marker "M"; did you mean "m"'):
        follow(sheet_of([HERO], {0: [EYE]}), "move", "M")


def test_a_marker_absurdly_far_away_is_refused():
    with pytest.raises(SpritewrightError, match="reaches more than 65,536 px"):
        follow(sheet_of([HERO, HERO], {0: [Point("m", 1e300, 0)]}), "move", "m")


def test_progress_counts_up_and_can_cancel():
    calls = []

    def progress(activity, done, total):
        calls.append((done, total))
        if done == 2:
            raise CancelledError

    with pytest.raises(CancelledError):
        follow(sheet_of(shifted_frames(), {0: [EYE]}), "move", "m", progress=progress)
    assert calls == [(0, 3), (1, 3), (2, 3)]


def running(part, keys):
    sheet = sheet_of([draw_swordsman(pose) for pose in RUN], loop="loop")
    return follow_errors(sheet, [PARTS[part](pose) for pose in RUN], keys)


@pytest.mark.parametrize(("part", "keys"), [("head", [0]), ("hand", [0, 3]), ("near foot", [0, 4])])
def test_the_running_swordsman_is_followed(part, keys):
    assert max(error for error, _ in running(part, keys)) <= 2


@pytest.mark.parametrize("part", ["hand", "near foot"])
def test_from_one_key_a_limb_that_passes_its_twin_is_right_or_flagged(part):
    errors = running(part, [0])
    assert all(error <= 2 or is_unsure for error, is_unsure in errors)
    assert sum(error <= 2 for error, _ in errors) >= 4


numbers = st.integers(-12, 24) | st.sampled_from([0.5, -30_000, 30_000])
lengths = numbers.map(abs)
odd_markers = st.one_of(
    st.builds(Point, st.just("m"), numbers, numbers),
    st.builds(Rectangle, st.just("m"), numbers, numbers, numbers, numbers),
    st.builds(Circle, st.just("m"), numbers, numbers, lengths),
    st.builds(
        Polygon, st.just("m"), st.lists(st.tuples(numbers, numbers), min_size=1, max_size=4).map(tuple)
    ),
)
odd_frames = st.sampled_from([HERO[:1, :1], HERO[25:26, 25:26], HERO[25:26], HERO[20:32, 20:32]])


@settings(max_examples=20)
@given(st.lists(odd_frames, min_size=3, max_size=3), odd_markers, st.lists(odd_markers, max_size=2))
def test_odd_shapes_on_odd_frames_give_finite_markers(frames, first, last):
    result = follow(sheet_of(frames, {0: [first], 2: last}), "move", "m")
    assert all(math.isfinite(number) for number in bounds(result.annotations.notes("1").marker("m")))


def test_a_pets_nose_is_followed_through_redrawn_frames(corpus):
    """The positions are model-labelled."""
    image = np.array(Image.open(corpus / "pets/kavana-v2/spritesheet.webp").convert("RGBA"))
    frames = [image[4 * 208 : 5 * 208, column * 192 : (column + 1) * 192] for column in range(5)]
    errors = follow_errors(sheet_of(frames), [(59, 109), (52, 102), (60, 105), (58, 93), (59, 94)], [0])
    assert all(error < 5 and not is_unsure for error, is_unsure in errors)
