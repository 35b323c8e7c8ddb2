import pytest
from hypothesis import given
from hypothesis import strategies as st

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.features import Feature
from spritewright.core.formats.fit_animations import fit_animations
from spritewright.core.formats.report import Report
from spritewright.core.model.animation import LOOPS, Animation, Frame
from spritewright.core.model.annotations import Annotations
from spritewright.core.playback.clip import clip_of
from tests.support.fake_format import EVERYTHING, all_but
from tests.support.loose_art import loose_sheet, noise

ATLAS = loose_sheet({name: noise(1, 1) for name in "34567"}).atlas
FRAMES = tuple(map(Frame, "34567"))
RUN, RUN_LEFT = Animation("run", FRAMES, 12, "pingpong"), Animation("left", flip="h", alias_of="run")


def fitted(holds, *animations):
    report = Report()
    return fit_animations(Annotations(animations=animations), ATLAS, holds, report).animations, report


def order(animation):
    return "".join(frame.sprite for frame in animation.frames)


def test_nothing_changes_for_a_format_that_holds_it_all():
    animations, report = fitted(EVERYTHING, RUN, RUN_LEFT)
    assert (animations, report.losses, report.changes) == ((RUN, RUN_LEFT), (), ())


def test_animations_that_are_left_out_are_named():
    animations, report = fitted(all_but(Feature.ANIMATIONS), RUN, RUN_LEFT)
    assert (animations, report.losses) == ((), ('animations are left out: "run", "left"',))


@pytest.mark.parametrize(
    ("loop", "frames", "becomes"), [("pingpong", "34567654", "loop"), ("once-pingpong", "345676543", "once")]
)
def test_ping_pong_is_written_out(loop, frames, becomes):
    (animation,), report = fitted(all_but(Feature.PINGPONG), Animation("a", FRAMES, loop=loop))
    assert (order(animation), animation.loop, report.losses) == (frames, becomes, ())


@pytest.mark.parametrize(("loop", "becomes"), [("once", "loop"), ("once-pingpong", "pingpong")])
def test_playing_once_is_a_loss(loop, becomes):
    (animation,), report = fitted(all_but(Feature.PLAY_ONCE), Animation("a", FRAMES, loop=loop))
    assert (animation.loop, len(report.losses)) == (becomes, 1)


def test_a_ping_pong_of_one_repeated_frame_lasts_as_long_as_it_did():
    (animation,), _ = fitted(
        all_but(Feature.DURATIONS), Animation("a", (Frame("3", 150),), loop="once-pingpong")
    )
    assert clip_of(Annotations(animations=(animation,)), "a").seconds == pytest.approx(0.15)


def test_an_alias_is_written_out_with_its_flip():
    (_, left), report = fitted(all_but(Feature.ALIASES), RUN, RUN_LEFT)
    assert (left, report.losses) == (Animation("left", FRAMES, 12, "pingpong", "h"), ())


def test_a_flip_is_a_loss():
    (_, left), report = fitted(all_but(Feature.FLIPS), RUN, RUN_LEFT)
    assert (left, len(report.losses)) == (Animation("left", alias_of="run"), 1)


def test_what_no_longer_exists_is_left_out():
    (left, stray), report = fitted(EVERYTHING, RUN_LEFT, Animation("a", (Frame("gone"), Frame("3"))))
    assert (left, order(stray), len(report.losses)) == (Animation("left"), "3", 2)


def test_a_held_frame_is_repeated_and_its_values_fire_once():
    frames = Frame("3", 100), Frame("4", 300, (("step", True),))
    (animation,), report = fitted(all_but(Feature.DURATIONS), Animation("a", frames))
    assert (order(animation), animation.fps, report.losses) == ("3444", 10, ())
    assert [bool(frame.values) for frame in animation.frames] == [False, True, False, False]


@given(st.lists(st.sampled_from([50, 100, 250]), min_size=1, max_size=5), st.sampled_from(LOOPS))
def test_repeated_frames_show_the_same_sprite_at_every_moment(durations, loop):
    original = Animation("a", tuple(map(Frame, "34567", durations)), loop=loop)
    animations, _ = fitted(all_but(Feature.DURATIONS), original)
    clips = [clip_of(Annotations(animations=each), "a") for each in ((original,), animations)]
    for step in range(80):
        assert len({clip.frames[clip.position_at(0.025 + step * 0.05)].sprite for clip in clips}) == 1


def test_timing_that_no_rate_gives_is_reported_and_endless_timing_refused():
    _, report = fitted(all_but(Feature.DURATIONS), Animation("a", (Frame("3", 2), Frame("4", 100))))
    assert report.losses == ('frames of "a" are up to 8 ms off at 100 fps',)
    with pytest.raises(SpritewrightError, match="too long"):
        fitted(all_but(Feature.DURATIONS), Animation("a", (Frame("3", 1e10), Frame("4", 100))))
