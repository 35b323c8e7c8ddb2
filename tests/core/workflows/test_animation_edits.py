"""Projects, animations and frames as scripts make them, through the public API alone."""

import json

import numpy as np
import pytest

import spritewright.core as sw
from tests.support.poses import SIDE, draw, draw_grid
from tests.support.projects import files_in

BOX = sw.Rectangle("box", 1, 2, 3, 4)


@pytest.fixture
def sheet(tmp_path):
    draw(tmp_path, "ABCD")
    return sw.add_animation(sw.create_project(tmp_path / "frames"), "left", alias_of="run", flip="h")


def stored(sheet):
    sw.save_sheet(sheet)
    return json.loads(sheet.origin.asset.path.read_bytes())


def test_a_script_makes_a_project_that_builds(tmp_path):
    draw_grid(tmp_path / "hero.png", "ABC")
    sheet = sw.create_project(tmp_path / "hero.png", cell=(SIDE, SIDE), animate=False)
    assert sheet.annotations.animations == ()
    sheet = sw.add_animation(sheet, "kick", ["hero_2.png", None, "hero_0.png"], ticks=np.array([3, 6, 1]))
    sheet = sw.set_frame(sheet, "kick", -1, markers=[BOX], move=[4, 0], values={"sound": "hit"})
    sw.save_sheet(sw.set_animation(sheet, "kick", loop_from=1, values={"cost": 3}))
    built = sw.open_sheet(sw.build_project(tmp_path).files[-1])
    last = sw.Frame("hero_0.png", 1000 / 60, (("sound", "hit"),), (BOX,), move=(4, 0))
    frames = sw.Frame("hero_2.png", 50), sw.Frame(sw.BLANK, 100), last
    assert built.annotations.animations == (sw.Animation("kick", frames, loop_from=1, values=(("cost", 3),)),)


def test_only_other_frames_stop_an_animation_following(sheet):
    sheet = sw.set_frame(sw.set_animation(sheet, "run", ticks=3, loop_from=2), "run", 1, flip="h", hide=["a"])
    assert stored(sheet)["animations"][0]["follows"] == "run_#"
    run = stored(sw.remove_frame(sheet, "run", 0))["animations"][0]
    assert ("follows" in run, len(run["frames"]), run["loop_from"]) == (False, 3, 1)


@pytest.mark.parametrize(
    ("edit", "position"),
    [
        (lambda sheet: sw.add_frame(sheet, "hold", "run_0.png", at=0), 2),
        (lambda sheet: sw.add_frame(sheet, "hold", "run_0.png", at=1), 2),
        (lambda sheet: sw.add_frame(sheet, "hold", "run_0.png"), 1),
        (lambda sheet: sw.remove_frame(sheet, "hold", 0), 0),
        (lambda sheet: sw.remove_frame(sheet, "hold", -1), 1),
        (lambda sheet: sw.set_frame(sheet, "hold", 1, ticks=9), 1),
        (lambda sheet: sw.set_animation(sheet, "hold", frames=[None, *["run_0.png"] * 3]), 2),
    ],
)
def test_the_loop_and_a_rule_stay_on_their_frame_among_equal_ones(sheet, edit, position):
    party, path = {"animation": "hold", "marker": "box"}, sheet.origin.asset.path
    document = stored(sw.add_animation(sheet, "hold", ["run_0.png"] * 3, loop_from=1))
    path.write_text(
        json.dumps(document | {"rules": [{"rule": "hits", "a": party, "b": party, "frames": [1]}]})
    )
    document = stored(edit(sw.open_sheet(path)))
    assert (document["animations"][-1].get("loop_from", 0), document["rules"][0]["frames"]) == (
        position,
        [position],
    )


def test_the_aliases_of_a_removed_animation_go_on_playing(sheet):
    sheet = sw.set_frame(sw.set_animation(sheet, "run", loop_from=1, values={"a": 1}), "run", 1, move=(1, 0))
    without = sw.remove_animation(sheet, "run").annotations
    assert sw.clips_of(without) == (sw.clip_of(sheet.annotations, "left"),)


def test_markers_are_renamed_and_removed_on_frames_too(sheet):
    sheet = sw.set_frame(sw.add_marker(sheet, sw.Point("eye", 1, 1)), "run", 0, markers=[BOX], hide=["eye"])
    sheet = sw.add_frame(sheet, "run", None, markers=[BOX])
    sheet = sw.rename(sheet, markers={"box": "eye", "eye": "box"})

    def names(sheet):
        frames = sheet.annotations.animation("run").frames
        return ["".join(it.name for it in sw.pose_of(sheet.annotations, frame).markers) for frame in frames]

    assert names(sheet) == ["eye", "box", "box", "box", "eye"]
    assert names(sw.remove_marker(sheet, "eye", sprites="run_0.png")) == ["", "box", "box", "box", "eye"]
    assert names(sw.remove_marker(sheet, "eye")) == ["", "box", "box", "box", ""]


def test_a_marker_that_waits_on_a_missing_frame_is_renamed_with_the_others(sheet, tmp_path):
    path = sheet.origin.asset.path
    sw.save_sheet(sw.set_frame(sw.add_marker(sheet, BOX), "run", 3, markers=[BOX], hide=["box"]))
    (tmp_path / "frames/run_3.png").rename(tmp_path / "away.png")
    sw.save_sheet(sw.rename(sw.open_sheet(path), markers={"box": "body"}, animations={"run": "dash"}))
    (tmp_path / "away.png").rename(tmp_path / "frames/run_3.png")
    frame = sw.open_sheet(path).annotations.animation("dash").frames[3]
    assert (frame.markers, frame.hide) == ((sw.replace(BOX, name="body"),), ("body",))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: sw.add_animation(it, "run"), 'already an animation "run"'),
        (lambda it: sw.add_animation(it, ""), "needs a name"),
        (lambda it: sw.add_animation(it, "a", ["run_9.png"]), 'no sprite "run_9.png"; did you mean'),
        (lambda it: sw.add_animation(it, "a", [3]), "the sprite must be"),
        (lambda it: sw.add_animation(it, "a", 3), "frames must be"),
        (lambda it: sw.add_animation(it, "a", alias_of="rum"), 'no animation "rum"; did you mean "run"'),
        (lambda it: sw.set_animation(it, "run", alias_of="left"), "alias of itself"),
        (lambda it: sw.set_animation(it, "run", name="dash"), "`rename`"),
        (lambda it: sw.set_animation(it, "run", loop="twice"), "loop must be one of"),
        (lambda it: sw.set_animation(it, "run", loop_from=4), "has 4 frames, counted from 0, and no frame 4"),
        (lambda it: sw.set_animation(it, "run", ticks=[1, 2]), "has 4 frames, but `ticks` has 2"),
        (lambda it: sw.set_animation(it, "left", fps=3), 'is an alias, so it plays the frames of "run"'),
        (lambda it: sw.add_frame(it, "left", None), "is an alias"),
        (lambda it: sw.add_frame(it, "run", None, at=5), "no frame 5"),
        (lambda it: sw.set_frame(it, "run", 0, ticks=0), "ticks must be a number above 0"),
        (lambda it: sw.set_frame(it, "run", 0, ticks=1, duration_ms=5), "not both"),
        (lambda it: sw.set_frame(it, "run", 0, ofset=(1, 1)), 'no field "ofset"; did you mean "offset"'),
        (lambda it: sw.set_frame(it, "run", 0, hide="box"), "frame 0: hide must be a tuple"),
        (lambda it: sw.remove_frame(it, "run", 1.5), "no frame 1.5"),
        (lambda it: sw.remove_animation(it, "walk"), 'no animation "walk"'),
        (lambda it: sw.create_project(it.origin.asset.path.parent), "exists already"),
        (lambda it: sw.create_project("a.png", cell=32), "a cell is a width and a height"),
        (lambda it: sw.create_project("a.png", layout="row"), 'did you mean "rows"'),
    ],
)
def test_a_wrong_call_names_the_cause(sheet, tmp_path, call, message):
    before = files_in(tmp_path)
    with pytest.raises(sw.SpritewrightError) as raised:
        call(sheet)
    assert (message in str(raised.value), files_in(tmp_path)) == (True, before), raised.value
