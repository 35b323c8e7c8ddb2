"""Several animations selected at once."""

import pytest

from spritewright.core.session.commands import animations as commands
from tests.support.loose_art import noise
from tests.support.project_editing import session_on, step
from tests.support.projects import save_image, save_project

FRAMES = {name: [f"{name}_{number}.png" for number in range(2)] for name in ("idle", "run", "hit", "die")}


@pytest.fixture
def session(tmp_path):
    for seed, path in enumerate((*(path for paths in FRAMES.values() for path in paths), "shadow.png")):
        save_image(tmp_path / "frames" / path, noise(8, 8, seed))
    animations = [{"name": name, "frames": paths} for name, paths in FRAMES.items()]
    session = session_on(save_project(tmp_path, animations=animations))
    session.select_animation("run")
    return session


def names(session):
    return [clip.name for clip in session.clips]


def test_shift_takes_a_range_and_ctrl_toggles_with_all_their_sprites(session):
    session.click_animation("die", shift=True, ctrl=False)
    assert names(session) == ["run", "hit", "die"]
    session.click_animation("run", shift=False, ctrl=True)
    assert session.selection.sprites == (*FRAMES["hit"], *FRAMES["die"])
    assert session.selection.animation == "hit"
    session.click_animation("idle", shift=False, ctrl=False)
    assert (names(session), session.selection.sprites) == (["idle"], ("idle_0.png",))


def test_timing_and_deleting_apply_to_all_as_one_step_each(session):
    session.click_animation("die", shift=False, ctrl=True)
    commands.set_timing(session, "Set timing", loop="once", fps=24)
    timed = [a.name for a in session.annotations.animations if (a.loop, a.fps) == ("once", 24)]
    assert timed == ["run", "die"]
    commands.delete(session)
    assert [animation.name for animation in session.annotations.animations] == ["idle", "hit"]
    assert names(session) == ["idle"]
    step(session, -1)
    assert len(session.annotations.animations) == 4


def test_they_stay_selected_while_one_of_their_frames_is_worked_on(session):
    session.select_frames(1)
    commands.select_all_animations(session)
    assert session.selection.sprite == "run_1.png"
    session.select_frame_of("hit", 1)
    assert (len(names(session)), session.selection.sprites) == (4, ("hit_1.png",))
    session.select_sprite("die_0.png")
    commands.rename(session, "death")
    assert names(session) == ["idle", "run", "hit", "death"]
    commands.select_all_frames(session)
    assert len(session.selection.sprites) == 8
    session.select_sprite("shadow.png")
    assert names(session) == ["death"]


def test_a_series_is_the_selected_frames_in_playing_order_or_else_the_whole_animation(session):
    assert commands.frames_in_scope(session) == FRAMES["run"]
    commands.select_all_animations(session)
    session.select_sprite("hit_0.png", ["hit_0.png", "idle_1.png"])
    assert commands.frames_in_scope(session) == ["idle_1.png", "hit_0.png"]
    session.select_sprite("shadow.png")
    assert commands.frames_in_scope(session) == ["shadow.png"]


def test_the_loop_icon_switches_its_own_animation_or_all_that_are_selected_with_it(session):
    commands.set_timing(session, "Set loop mode", loop="pingpong")
    session.click_animation("hit", shift=False, ctrl=True)
    commands.toggle_repeating(session, "die")
    commands.toggle_repeating(session, "hit")
    assert [a.loop for a in session.annotations.animations] == ["loop", "once-pingpong", "once", "once"]
    commands.toggle_repeating(session, "run")
    assert [a.loop for a in session.annotations.animations] == ["loop", "pingpong", "loop", "once"]
