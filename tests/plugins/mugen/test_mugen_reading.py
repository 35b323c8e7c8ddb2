"""Actions as the game reads them."""

import json

import pytest

import spritewright.core as sw
from tests.support.mugen_files import AIR, write_character
from tests.support.mugen_reference import actions_in, key_of, mismatches
from tests.support.projects import save_project

PICTURE = "0,0, 0,0, 1\n"
BOX = "Clsn2[0] = 1,2,3,4\n"


def opened(folder, text):
    """Checks on the way that the sheet plays as the game does, and saves without a change."""
    sheet = sw.open_sheet(write_character(folder, text))
    assert mismatches(sheet.annotations, (folder / "a.air").read_bytes(), sheet) == []
    assert sw.save_sheet(sheet) == sw.Written(())
    return sheet


def faults(sheet):
    return [(problem.code, problem.line) for problem in sheet.warnings]


def boxes(sheet, name="0"):
    poses = (sw.pose_of(sheet.annotations, frame) for frame in sw.clip_of(sheet.annotations, name).frames)
    return [[(it.name, it.x, it.y, it.w, it.h) for it in pose.markers_from_pivot()] for pose in poses]


def test_boxes_are_the_frames_own_and_are_measured_on_the_picture(tmp_path):
    annotations = opened(tmp_path, AIR).annotations
    body, fist = sw.Rectangle("hurtbox", 1, 3, 9, 9), sw.Rectangle("hitbox", 8, 4, 8, 3)
    assert annotations.notes("200_1.png") == sw.Notes((5, 12))
    mirrored = sw.replace(body, x=2, y=4)
    assert annotations.animation("200") == sw.Animation(
        "200",
        (
            sw.Frame("200_0.png", 2000 / 60, markers=(body,)),
            sw.Frame("200_1.png", 4000 / 60, markers=(body, fist)),
            sw.Frame("200_1.png", 50, markers=(body,)),
            sw.Frame("200_0.png", 1000 / 60, markers=(mirrored,), offset=(2, -1), flip="h"),
        ),
        60,
        "once",
    )


def test_effects_and_missing_pictures_are_values_of_their_frames(tmp_path):
    sheet = opened(tmp_path, AIR)
    spark = sheet.annotations.animation("300")
    assert [(frame.sprite, dict(frame.values)) for frame in spark.frames] == [
        ("0_2.png", {"blend": "A"}),
        (
            "200_1.png",
            {"blend": "AS128D64", "scale_x": 1.5, "scale_y": 2, "angle": 45, "interpolate": "scale"},
        ),
        (sw.BLANK, {}),
        (sw.BLANK, {"missing": "777,5"}),
    ]
    assert (spark.loop_from, spark.frames[1].markers) == (1, ())
    assert boxes(sheet, "300")[3] == [("hitbox", 1, -2, 2, 6)]
    assert faults(sheet) == [("skipped-frame", 36), ("missing-picture", 32)]


@pytest.mark.parametrize("flip", ["", "H", "v", "VH", "hh"])
def test_a_flip_and_an_offset_move_the_picture_and_no_box(tmp_path, flip):
    sheet = opened(tmp_path, f"[Begin Action 0]\nClsn2: 1\n{BOX}0,0, 7,-3, 1, {flip}")
    assert boxes(sheet) == [[("hurtbox", 1, 2, 2, 2)]]
    assert sheet.annotations.animations[0].frames[0].offset == (7, -3)


@pytest.mark.parametrize(
    ("body", "counts", "found"),
    [
        (f"Clsn2: 3\n{BOX}{PICTURE}", [1], [("box-count", 2)]),
        (f"Clsn2: 99999999999\n{BOX}{PICTURE}", [1], [("box-count", 2)]),
        (f"Clsn2: 1\n{BOX}{BOX}{PICTURE}", [1], [("box-count", 2)]),
        (f"Clsn2: 2\n{BOX}\n; arm\n{BOX}{PICTURE}", [2], []),
        (f"CLSN2 : 2\nclsn1[7]=1,2,3,4,5\nclsn = 1.5, +2, 3x, 4\n{PICTURE}", [2], []),
        (f"Clsn2Default: 1\n{BOX}{PICTURE}Clsn2: 0\n{PICTURE}{PICTURE}", [1, 0, 1], []),
        (f"{PICTURE}Clsn2Default: 1\n{BOX}{PICTURE}Clsn2Default: 0\n{PICTURE}", [0, 1, 0], []),
        (f"Clsn2: 1\n{BOX}0,0, 0,0, 0\n{PICTURE}", [0], [("skipped-frame", 4)]),
        (f"{BOX}0,0, 0,0\n{PICTURE}", [0], [("ignored-line", 2)]),
        (f"{PICTURE}[Begin Action5]\n{PICTURE}", [0], [("unknown-section", 3)]),
    ],
)
def test_sloppy_typing(tmp_path, body, counts, found):
    sheet = opened(tmp_path, f"[Begin Action 0]\n{body}")
    assert [len(own) for own in boxes(sheet)] == counts
    assert {box[0] for own in boxes(sheet) for box in own} <= {"hurtbox"}
    assert faults(sheet) == found


def test_the_first_of_two_actions_counts_and_an_empty_one_plays_the_next(tmp_path):
    bodies = (1, PICTURE), (2, ""), (3, ""), (1, PICTURE * 2), (4, "Copy Action 1\n"), (5, "copy action 9\n")
    sheet = opened(tmp_path, "".join(f"[begin ACTION {n}] ; x\n{body}" for n, body in (*bodies, (6, ""))))
    assert [(it.name, it.alias_of, len(it.frames)) for it in sheet.annotations.animations] == [
        ("1", None, 1),
        ("2", "3", 0),
        ("3", "1", 0),
        ("4", "1", 0),
        ("5", None, 0),
        ("6", None, 0),
    ]
    assert faults(sheet) == [("duplicate-action", 5), ("unknown-action", 10)]


@pytest.mark.parametrize(
    ("lines", "ticks", "loop", "loop_from"),
    [
        ("3 0 L 4 -2 5", [3, 4, 5], "loop", 1),
        ("3 -1 4 -1", [3, 4, 1], "once", 0),
        ("3 4 L", [3, 4], "loop", 0),
        ("3 L 4 L 5 0", [3, 4, 5], "loop", 2),
        ("3 4 L 0", [3, 1], "once", 0),
        ("0 0", [1], "loop", 0),
    ],
)
def test_ticks_and_loops(tmp_path, lines, ticks, loop, loop_from):
    body = "".join("LoopStart\n" if word == "L" else f"0,0, 0,0, {word}\n" for word in lines.split())
    sheet = sw.open_sheet(write_character(tmp_path, f"[Begin Action 0]\n{body}"))
    (animation,) = sheet.annotations.animations
    assert [round(frame.duration_ms * 0.06, 6) for frame in animation.frames] == ticks
    assert (animation.loop, animation.loop_from) == (loop, loop_from)
    assert sw.save_sheet(sheet) == sw.Written(())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: AIR.encode("utf-16"), "this is UTF-16"),
        (lambda: AIR.replace("\n", "\r"), "end in CR alone"),
        (lambda: "\n" * 4_000_001, "limit of 4,000,000 lines"),
        (lambda: "", "this file is empty"),
        (lambda: f"[Begin Action 0]\nClsn2: 1001\n{BOX * 1001}", "1,001 boxes in one list"),
        (
            lambda: f"[Begin Action 1]\n[Begin Action 0]\nClsn2Default: 1000\n{BOX * 1000}{PICTURE * 501}",
            "1,002,000 boxes in all frames",
        ),
        (
            lambda: "".join(f"[Begin Action {n}]\n" for n in range(1001)) + PICTURE * 1000,
            "frames of animation",
        ),
    ],
)
def test_what_is_refused(tmp_path, data, message):
    with pytest.raises(sw.SpritewrightError, match=message):
        sw.open_sheet(write_character(tmp_path, data()))


def test_effects_are_listed_losses_elsewhere(tmp_path):
    written = sw.export_sheet(opened(tmp_path, AIR), tmp_path / "out" / "a.json", format="json")
    assert written.losses == tuple(
        f'the {what} of frames are not applied outside MUGEN: "300"'
        for what in ("blend modes", "scales", "angles", "interpolations")
    )


def test_a_project_builds_from_a_character_and_follows_its_air(cli, tmp_path):
    write_character(tmp_path)
    project = save_project(tmp_path, sources=[{"type": "sheet", "path": "a.def"}])
    for text in (AIR, AIR.replace("3,-8, 11,-5", "3,-8, 20,-5").replace("-1, H", "5, V")):
        source = opened(tmp_path, text)
        assert cli("build", project).code == 0
        assert mismatches(sw.open_sheet(tmp_path / "out/game.json").annotations, text.encode(), source) == []


@pytest.mark.parametrize(("version", "pictures"), [(1, 224), (2, 240)])
def test_every_frame_of_kung_fu_man(cli, corpus, tmp_path, version, pictures):
    air = corpus / "mugen" / f"kfm-sff{version}" / "kfm.air"
    sheet = sw.open_sheet(air.with_suffix(".def"))
    assert sheet.warnings == ()
    assert mismatches(sheet.annotations, air.read_bytes(), sheet) == []
    actions, shown = actions_in(air.read_bytes()), set()
    for animation in json.loads(cli("info", air, "--json").out)["animations"]:
        frames, _ = actions[animation["name"]]
        for pose, (key, offset, flip, both, ticks) in zip(animation["poses"], frames, strict=True):
            assert key_of(pose["sprite"]) == (None if key[0] == 65535 else key)
            assert (tuple(pose["offset"]), pose["flip"]) == (offset, flip)
            assert pose["duration_ms"] == pytest.approx(max(ticks, 1) * 1000 / 60)
            for name, expected in zip(("hitbox", "hurtbox"), both, strict=True):
                own = (it for it in pose["markers"] if it["name"] == name)
                assert [(it["x"], it["y"], it["x"] + it["w"], it["y"] + it["h"]) for it in own] == expected
            shown.add(pose["sprite"])
    assert len(shown - {None}) == pictures
