"""Making moves of an attack's pictures, by mouse."""

import pytest

from spritewright.core import BLANK, Capsule, Frame, add_animation, clip_of, open_sheet, pose_of, save_sheet
from spritewright.core.collisions.frame_data import frame_data
from spritewright.core.collisions.hit_table import track_of
from spritewright.core.model.rules import Party
from spritewright.samples.catalogue import copy_sample, samples
from tests.gui.looking import await_dialog, count_actions, says

RIGHT = 3


@pytest.fixture
def swordsman(tmp_path):
    return copy_sample(samples()[0], tmp_path)


def duplicate(editor, animation, name):
    editor.click(editor.animation_row(animation), RIGHT)
    editor.click("Duplicate animation")
    await_dialog(editor, "Rename animation")
    editor.type(name)
    editor.key("Return")
    editor.until(f"session.selection.animation == {name!r}")


def saved_frames(editor, path, animation):
    editor.save()
    return clip_of(open_sheet(path).annotations, animation).frames


def test_a_feint_and_a_lunge_that_hits_twice_take_at_most_15_actions(launch, swordsman):
    before = open_sheet(swordsman).annotations
    editor = launch(swordsman)
    counts = count_actions(editor)
    duplicate(editor, "attack", "feint")
    editor.drag(editor.on_timeline(2, "blade"), editor.on_timeline(4, "blade"))
    duplicate(editor, "attack", "charge")
    editor.click(editor.on_timeline(4), RIGHT)
    editor.click("New swing: it can hit again")
    editor.click("Travel: drag the actor along the ground")
    editor.drag(editor.on_sprite(28, 40), editor.on_sprite(44, 43))
    editor.save()
    assert counts["actions"] <= 15

    after = open_sheet(swordsman).annotations
    assert (after.sprites, after.animations[:-2]) == (before.sprites, before.animations)
    feint = clip_of(after, "feint").frames
    assert [frame.sprite for frame in feint] == [frame.sprite for frame in clip_of(after, "attack").frames]
    assert all({"hurtbox", "hand"} == {m.name for m in pose_of(after, frame).markers} for frame in feint)
    timing = frame_data(track_of(after, Party("charge", "blade")))
    assert (len(timing.windows_ms), timing.gap_ms, timing.travel) == (2, 0, (16, 0))


def test_the_switch_shows_only_for_shared_pictures_and_decides_where_an_edit_goes(launch, swordsman):
    editor = launch(swordsman)
    editor.click(editor.animation_row("idle"))
    assert not any("Pictures are shared" in text for text in editor.ask("texts()"))
    editor.click(editor.animation_row("lunge"))
    says(editor, "Pictures are shared")
    body = editor.marker("hurtbox")
    inside = body["x"] + 3, body["y"] + body["h"] - 4
    editor.click("Edit this frame")
    editor.drag(editor.on_sprite(*inside), editor.on_sprite(inside[0] + 5, inside[1]))
    assert editor.marker("hurtbox") == body
    assert [marker.x for marker in saved_frames(editor, swordsman, "lunge")[0].markers] == [body["x"] + 5]
    editor.click("Give to picture")
    assert editor.marker("hurtbox")["x"] == body["x"] + 5
    editor.key("ctrl+z")
    editor.click("Revert")
    assert editor.marker("hurtbox") == body
    editor.key("l")
    editor.drag(editor.on_sprite(28, 40), editor.on_sprite(31, 38))
    assert saved_frames(editor, swordsman, "lunge")[0] == Frame("hero/attack_01.png", offset=(3, -2))


def test_a_loop_start_a_blank_frame_a_capsule_and_an_angle_are_set_by_mouse(launch, swordsman):
    editor = launch(swordsman)
    editor.click(editor.animation_row("run"))
    (first, y), (second, _) = editor.on_timeline(0), editor.on_timeline(1)
    width = second - first
    editor.drag((first - width / 2, y - 40), (second + width / 2, y - 40))
    hand = editor.marker("hand")
    editor.click("Marker hand")
    handle = hand["x"] + 4 * editor.ask("workspace.view.reach"), hand["y"]
    with editor.holding("shift"):
        editor.drag(editor.on_sprite(*handle), editor.on_sprite(hand["x"] + 1, hand["y"] - 15))
    editor.click("Behind")
    assert editor.marker("hand") == hand | {"angle": -90, "behind": True}
    editor.click(editor.on_timeline(0), RIGHT)
    editor.click("Insert a blank frame")
    editor.click("Capsule")
    x, y = editor.ask("session.posed.pivot(session.subject)")
    editor.drag(editor.on_sprite(x, y - 10), editor.on_sprite(x + 12, y - 10))
    frames = saved_frames(editor, swordsman, "run")
    assert frames[1] == Frame(BLANK, markers=(Capsule("capsule", 0, -10, 12, -10, 2),))
    assert open_sheet(swordsman).annotations.animation("run").loop_from == 3


def test_travel_from_a_planted_foot_is_previewed_and_then_applied(launch, swordsman):
    editor = launch(swordsman)
    editor.click(editor.animation_row("run"))
    editor.key("j")
    editor.click("Planted foot…")
    says(editor, "px in all")
    assert not editor.ask("app.document.is_dirty")
    editor.click("Apply")
    assert all(6 <= frame.move[0] <= 11 for frame in saved_frames(editor, swordsman, "run"))


def test_captions_in_review_pick_frames_and_not_every_showing_of_their_picture(launch, swordsman):
    frames = clip_of(open_sheet(swordsman).annotations, "idle").frames
    save_sheet(add_animation(open_sheet(swordsman), "nod", frames[:2] * 2))
    editor = launch(swordsman)
    editor.click(editor.animation_row("nod"))
    editor.key("e", "6")
    editor.idle()
    boxes = editor.ask("[box for _, box in workspace.view.cells_in_view()]")
    captions = [editor.within("Review canvas", (box[0] + 20, box[3] + 8)) for box in boxes]
    editor.click(captions[2])
    with editor.holding("ctrl"):
        editor.click(captions[3])
    assert editor.ask("session.selection.positions") == [2, 3]
