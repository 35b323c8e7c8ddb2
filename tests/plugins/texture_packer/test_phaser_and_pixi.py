import json

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import NineSlice, Notes
from spritewright.core.model.atlas import Region
from spritewright.core.model.markers import Capsule, Circle, Point, Polygon, Rectangle
from spritewright.core.model.packing import Packing
from tests.support.awkward_sheets import export, row_of, save
from tests.support.json_sheets import entry, parsed, problem_codes, save_edited, strip, written

BOTH = pytest.mark.parametrize("format_name", ["phaser", "pixi"])
TRIMMED = {"spriteSourceSize": {"x": 3, "y": 2, "w": 12, "h": 12}, "sourceSize": {"w": 48, "h": 16}}
ONE_SPRITE_A_PAGE = Packing(max_size=12)


def test_a_rotated_frame_is_cropped_swapped_and_turned_back(corpus):
    folder = corpus / "engines/tp-same-sprites-three-formats"
    atlas = read_sheet(folder / "atlas-test.json").atlas
    stored = Image.open(folder / "atlas-test.png").convert("RGBA").crop((47, 80, 47 + 46, 80 + 32))
    expected = Image.new("RGBA", (42, 56))
    expected.paste(stored.transpose(Image.Transpose.ROTATE_90), (5, 5))
    assert np.array_equal(sprite_pixels(atlas, atlas.sprites["7.png"]), expected)


def test_pivots_and_slices_are_read_in_either_spelling(tmp_path):
    frames = {
        "a": entry(
            **TRIMMED, anchor={"x": 0.333333, "y": 1}, scale9Borders={"x": 1, "y": 2, "w": 40, "h": 9}
        ),
        "b": entry(pivot={"x": 0.125, "y": 0}, borders={"left": 1, "top": 2, "right": 0.5, "bottom": 0}),
    }
    sheet = read_sheet(written(tmp_path / "a.json", {"frames": frames, "meta": {"scale": "2"}}))
    assert sheet.annotations.sprites == {
        "a": Notes((16, 16), slice=NineSlice(1, 2, 7, 5)),
        "b": Notes((1.5, 0), slice=NineSlice(2, 4, 1, 0)),
    }


def test_offsets_count_unless_trimmed_is_false(tmp_path):
    frames = [entry(filename="a", trimmed=False, **TRIMMED), entry(filename="b", **TRIMMED)]
    path = written(tmp_path / "a.json", {"frames": frames})
    cropped, trimmed = read_sheet(path).atlas.sprites.values()
    assert (cropped.width, cropped.region.left, trimmed.width, trimmed.region.left) == (12, 0, 48, 3)
    assert problem_codes(path) == {"unflagged-trim": "warning"}


def test_frames_with_one_name_are_all_kept(tmp_path):
    path = written(tmp_path / "a.json", {"frames": [entry(0, filename="a"), entry(1, filename="a", own=1)]})
    save_edited(path, {"a #1": Notes((6, 3))})
    assert parsed(path)["frames"] == [
        entry(0, filename="a"),
        entry(1, filename="a", own=1, anchor={"x": 0.5, "y": 0.25}),
    ]


def test_an_edited_pivot_is_saved_in_every_spelling_and_removed_from_them(tmp_path):
    path = written(tmp_path / "a.json", {"frames": {"a": entry(pivot={"x": 0.5, "y": 0.5})}})
    save_edited(path, {"a": Notes((3, 12))})
    fraction = {"x": 0.25, "y": 1}
    assert parsed(path)["frames"]["a"] == entry(pivot=fraction, anchor=fraction)
    save_edited(path, {"a": Notes()})
    assert parsed(path)["frames"]["a"] == entry()


def test_rotation_stays_in_place_with_a_warning_and_goes_in_an_export(tmp_path):
    sheet = strip(["a"])
    turned = replace(sheet.atlas.sprites["a"], region=Region(0, 0, 0, 12, 12, 90))
    export(replace(sheet, atlas=replace(sheet.atlas, sprites={"a": turned})), tmp_path / "pixi.json", "pixi")
    assert problem_codes(tmp_path / "pixi.json") == {"rotated-frame": "note"}
    document = {key: parsed(tmp_path / "pixi.json")[key] for key in ("frames", "meta")}
    path = written(tmp_path / "plain.json", document)
    save_edited(path, {"a": Notes(slice=NineSlice(1, 1, 1, 1))})
    assert parsed(path)["frames"]["a"]["rotated"]
    assert problem_codes(path) == {"rotated-frame": "warning", "trimmed-slice": "warning"}
    plan = export(read_sheet(path), tmp_path / "out.json", "phaser")
    assert "no sprite is rotated" in plan.changes[0]
    assert problem_codes(tmp_path / "out.json") == {}


@BOTH
def test_a_nine_slice_with_a_clear_edge_is_not_trimmed(format_name, tmp_path):
    sheet = strip(["panel"], {"panel": Notes(slice=NineSlice(5, 5, 5, 5))})
    framed = replace(
        sheet.atlas.sprites["panel"], width=20, height=20, region=Region(0, 0, 0, 12, 12, 0, 4, 4)
    )
    sheet = replace(sheet, atlas=replace(sheet.atlas, sprites={"panel": framed}))
    export(sheet, tmp_path / "a.json", format_name, Packing(trim=True, rotate=True))
    frame = parsed(tmp_path / "a.json")["frames"]["panel"]
    assert (frame["trimmed"], frame["rotated"], frame["frame"]["w"]) == (False, False, 20)


@BOTH
def test_shapes_values_flips_and_fractions_read_back_from_two_pages(format_name, tmp_path):
    markers = (
        Point("p", 0.5, -1),
        Circle("p", 1, 2, 3.25),
        Polygon("g", ((0, 0), (4, 1)), (("__proto__", True),)),
    )
    frames = (Frame("2", 12.5, (("sound", "step"),)), Frame("1"))
    animations = (Animation("run", frames, 7.5, "once", "hv"), Animation("empty"))
    sheet = strip(["2", "1"], {"2": Notes((0.1, 7.3), markers), "1": Notes((-5, 100))}, animations)
    assert export(sheet, tmp_path / "a.json", format_name, ONE_SPRITE_A_PAGE).losses == ()
    again = read_sheet(tmp_path / "a.json")
    assert (again.annotations, len(again.atlas.pages)) == (sheet.annotations, 2)


def test_a_normal_map_stays_in_place_and_is_reported_if_it_is_missing(tmp_path):
    export(strip(["a"]), tmp_path / "a.json", "phaser", multiatlas=True)
    document = parsed(tmp_path / "a.json")
    document["textures"][0]["normalMap"] = "a_n.png"
    path = written(tmp_path / "a.json", document)
    save_edited(path, {"a": Notes((1, 1))})
    assert export(read_sheet(path), tmp_path / "b.json", "pixi").losses == (
        'normal maps that cannot be read are left out: "a_n.png"',
    )


def test_two_pages_make_one_multi_atlas(tmp_path):
    export(strip(["a", "b"]), tmp_path / "a.json", "phaser", ONE_SPRITE_A_PAGE)
    assert [texture["image"] for texture in parsed(tmp_path / "a.json")["textures"]] == ["a-0.png", "a-1.png"]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a-0.png", "a-1.png", "a.json"]


@BOTH
def test_reserved_and_repeated_names_are_changed_and_reported(format_name, tmp_path):
    run = Animation("run", (Frame("__proto__"),))
    sheet = strip(["__proto__", "__proto___"], animations=[run, run, replace(run, name="__proto__")])
    assert len(export(sheet, tmp_path / "a.json", format_name).changes) == 2
    again = read_sheet(tmp_path / "a.json")
    assert list(again.atlas.sprites) == ["__proto____", "__proto___"]
    assert [animation.name for animation in again.annotations.animations] == ["run", "run_", "__proto___"]
    assert again.annotations.animations[0].frames == (Frame("__proto____"),)


def test_phaser_options_and_an_export_over_an_older_one(tmp_path):
    sheet, path = strip(["a"], animations=[Animation("run", (Frame("a"),))]), tmp_path / "a.json"
    export(sheet, path, "phaser", key="player", multiatlas=True)
    assert len(parsed(path)["textures"]) == 1
    assert parsed(tmp_path / "a.anims.json")["anims"][0]["frames"] == [{"key": "player", "frame": "a"}]
    export(strip(["a"]), path, "phaser")
    assert read_sheet(path).annotations.animations == ()


def test_a_repeat_that_is_spelt_with_a_point_is_read(tmp_path):
    path = written(tmp_path / "a.json", {"frames": {"0": entry()}})
    written(
        tmp_path / "a.anims.json", {"anims": [{"key": "run", "frames": [{"frame": "0"}], "repeat": -1.0}]}
    )
    assert read_sheet(path).annotations.animations[0].loop == "loop"


def test_a_games_own_animation_file_keeps_what_we_do_not_know(tmp_path):
    path = written(tmp_path / "a.json", {"frames": {"0": entry()}})
    ours = {"key": "run", "frames": [{"key": "player", "frame": 0}], "duration": 500, "repeat": 3, "delay": 9}
    foreign = {"key": "boom", "frames": [{"key": "effects", "frame": "boom_1"}]}
    side = written(tmp_path / "a.anims.json", {"anims": [ours, foreign], "globalTimeScale": 2})
    run, boom = read_sheet(path).annotations.animations
    assert run == Animation("run", (Frame("0"),), 2)
    save_edited(path, animations=[boom, replace(run, fps=4, frames=run.frames * 2)])
    edited = ours | {"frameRate": 4, "frames": [*ours["frames"], {"key": "player", "frame": "0"}]}
    assert parsed(side) == {"anims": [foreign, edited], "globalTimeScale": 2}


def linked_packs(folder):
    (folder / "more").mkdir()
    meta = {"image": "b.png", "related_multi_packs": ["../a.json"]}
    written(folder / "more/b.json", {"frames": {"b": entry()}, "animations": {"run": ["b"]}, "meta": meta})
    meta = {"image": "a.png", "related_multi_packs": ["more\\b.json", "a.json", "more/b.json"]}
    return written(folder / "a.json", {"frames": {"a": entry()}, "animations": {"run": ["a"]}, "meta": meta})


def test_an_animation_split_over_linked_packs_is_joined_and_saved_whole(tmp_path):
    path = linked_packs(tmp_path)
    sheet = read_sheet(path)
    assert [page.name for page in sheet.atlas.pages] == ["a.png", "more/b.png"]
    assert tmp_path / "more/b.json" in sheet.files()
    assert sheet.annotations.animations == (Animation("run", (Frame("a"), Frame("b"))),)
    saved = save_edited(path, {"b": Notes((1, 2))}, [replace(sheet.annotations.animations[0], fps=5)])
    assert read_sheet(path).annotations == saved


def test_a_missing_linked_pack_is_named(tmp_path):
    path = linked_packs(tmp_path)
    (tmp_path / "more/b.json").unlink()
    with pytest.raises(SpritewrightError, match=r"b\.json: cannot read"):
        read_sheet(path)


def test_linked_packs_are_not_written_over_their_source(tmp_path):
    export(strip(["a", "b"]), tmp_path / "a-1.json", "json", ONE_SPRITE_A_PAGE)
    export(read_sheet(tmp_path / "a-1.json"), tmp_path / "a.json", "pixi")
    assert read_sheet(tmp_path / "a-1.json").format == "json"
    assert list(read_sheet(tmp_path / "a.json").atlas.sprites) == ["a", "b"]


def test_check_says_what_pixi_would_get_wrong(tmp_path):
    frames = {"__proto__": entry(pivot={"x": 1, "y": 1})}
    path = written(tmp_path / "a.json", {"frames": frames, "animations": {}})
    assert problem_codes(path) == {
        "ignored-pivot": "warning",
        "reserved-name": "error",
        "unloadable-image": "error",
    }


def sheet_with_a_kick():
    markers = (
        Capsule("foot", 1, 2, 5, 6, 1.5),
        Rectangle("shin", 1, 1, 4, 2, angle=30),
        Point("hand", 3, 3, angle=-45, behind=True),
    )
    frames = Frame("a", move=(2, 0)), Frame("b", 40, new_swing=True), Frame("a", move=(-0.5, 3))
    kick = Animation("kick", frames, 12, flip="h", loop_from=1, values=(("cost", 3),))
    notes = {"a": Notes((4, 8), markers), "b": Notes((4, 8))}
    return row_of("ab", notes, [kick, Animation("kick_loop", frames[:1])])


@BOTH
def test_moves_are_read_back(tmp_path, format_name):
    sheet = sheet_with_a_kick()
    assert export(sheet, tmp_path / "hero.json", format_name).losses == ()
    assert read_sheet(tmp_path / "hero.json").annotations == sheet.annotations


@BOTH
@pytest.mark.parametrize("loop_from", [0, 1, 2])
def test_a_save_moves_the_start_of_a_loop(tmp_path, format_name, loop_from):
    export(sheet_with_a_kick(), tmp_path / "hero.json", format_name)
    sheet = read_sheet(tmp_path / "hero.json")
    kick, other = sheet.annotations.animations
    edited = replace(kick, loop_from=loop_from, values=()), replace(other, frames=kick.frames, loop_from=2)
    plan, saved = save(sheet, animations=edited)
    assert (plan.losses, saved.annotations.animations) == ((), edited)


def test_phaser_gets_a_lead_in_that_names_its_loop(tmp_path):
    plan = export(sheet_with_a_kick(), tmp_path / "hero.json", "phaser")
    anims = parsed(tmp_path / "hero.anims.json")["anims"]
    assert [(it["key"], it["repeat"], len(it["frames"]), it.get("next")) for it in anims] == [
        ("kick", 0, 1, "kick_loop_"),
        ("kick_loop_", -1, 2, None),
        ("kick_loop", -1, 1, None),
    ]
    assert any("kick then kick_loop_" in change for change in plan.changes)


def test_a_loop_that_was_retimed_by_hand_stays_apart_from_its_lead_in(tmp_path):
    export(sheet_with_a_kick(), tmp_path / "hero.json", "phaser")
    document = parsed(tmp_path / "hero.anims.json")
    document["anims"][1]["frameRate"] = 30
    (tmp_path / "hero.anims.json").write_text(json.dumps(document))
    animations = read_sheet(tmp_path / "hero.json").annotations.animations
    assert [(it.name, it.fps) for it in animations[:2]] == [("kick", 12), ("kick_loop_", 30)]
