import json
import re
import shutil

import numpy as np
import pytest
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.model.annotations import NineSlice, Notes
from spritewright.core.model.markers import Circle, Point, Rectangle
from spritewright.core.model.packing import Packing
from spritewright.core.storage.image_codec import encode
from tests.support.awkward_sheets import (
    HOSTILE_NAMES,
    animation,
    awkward_sheet,
    export,
    hostile_sheet,
    pixels_of,
    read_written,
    row_of,
    save,
    write_noise,
)

OLD = """
art.png
format: RGBA8888
filter: Linear,Linear
repeat: none
walk
  rotate: true
  xy: 0, 0
  size: 4, 6
  orig: 10, 12
  offset: 1, 2
  index: 10
walk
  rotate: false
  xy: 8, 0
  size: 4, 6
  orig: 4, 6
  offset: 0, 0
  index: 2
big button
  rotate: false
  xy: 16, 0
  size: 12, 12
  split: 1, 2, 3, 4
  pad: 5, 5, 1, 1
  orig: 12, 12
  offset: 0, 0
  index: -1
"""
NEW = """art.png
size:32,16
filter:Linear,Linear
walk
index:10
bounds:0,0,4,6
offsets:1,2,10,12
rotate:90
walk
index:2
bounds:8,0,4,6
big button
bounds:16,0,12,12
split:1,2,3,4
pad:5,5,1,1
sparkle:some,text"""


@pytest.fixture
def path(tmp_path):
    write_noise(tmp_path / "art.png", 32, 16)
    return tmp_path / "art.atlas"


@pytest.fixture
def new_path(tmp_path):
    """With no image beside it, which would be in the way of an export."""
    return tmp_path / "art.atlas"


def regions_of(text):
    """The regions as libGDX sees them: a name, and the first value of each key."""
    regions = []
    for page in text.strip("\n").split("\n\n"):
        blocks = []
        for line in page.split("\n"):
            key, colon, values = line.partition(":")
            if colon:
                blocks[-1].setdefault(key.strip(), values.strip())
            else:
                blocks.append({"name": line.strip()})
        regions += blocks[1:]
    return regions


@pytest.mark.parametrize("text", [OLD, NEW, NEW.replace("\n", "\r\n"), "version: 2\n\n" + NEW + "\n\n\n"])
def test_both_syntaxes_read_alike_and_save_unchanged(path, text):
    sheet = read_written(path, text)
    page = sheet.atlas.pages[0]
    expected = np.zeros((12, 10, 4), np.uint8)
    expected[4:10, 1:5] = np.rot90(page.picture.pixels()[:4, :6], -1)
    assert np.array_equal(pixels_of(sheet, "walk_10"), expected)
    assert (page.width, page.height, sheet.warnings) == (32, 16, ())
    assert sheet.annotations.sprites == {
        "big button": Notes(slice=NineSlice(1, 3, 2, 4, padding=(5, 1, 5, 1)))
    }
    assert sheet.annotations.animations == (animation("walk", "walk_2", "walk_10"),)
    plan, _ = save(sheet)
    assert (plan.losses, plan.changes, path.read_bytes()) == ((), (), text.encode())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\ufeff" + NEW, "byte-order mark"),
        (NEW.replace("art.png", "art.png "), "blanks around"),
        (NEW.replace("\nbig", "\n\nbig"), "after a blank line"),
        (NEW.replace("\nsplit", "\n\nsplit"), "new page at a blank line"),
        (NEW.replace("offsets", "Offsets"), "lower case"),
    ],
)
def test_what_libgdx_would_misread_opens_but_fails_check(cli, path, text, cause):
    clean = read_written(path, NEW)
    sheet = read_written(path, text)
    assert (sheet.atlas.sprites, sheet.annotations) == (clean.atlas.sprites, clean.annotations)
    outcome = cli("check", path)
    assert outcome.code == 1
    assert cause in outcome.out + outcome.err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("bounds:8,0,4,6", "bounds:8,0,4", r":11: .*bounds: expected 4 whole numbers"),
        ("bounds:8,0,4,6", "bounds:8,0,-4,6", "negative"),
        ("bounds:8,0,4,6", "bounds:8,0,4,99999999999", "outside the limits"),
        ("rotate:90", "rotate:45", ":8: .*rotate: expected true, false, 0, 90, 180 or 270"),
    ],
)
def test_a_broken_region_is_a_warning_with_its_cause(path, old, new, message):
    (warning,) = read_written(path, NEW.replace(old, new)).warnings
    assert re.search(message, str(warning))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("bounds:8,0,4,6", "", "has no bounds"),
        ("1,2,10,12", "1,2,10,20000", "limit of 16,384"),
        ("big button", "big:button", "a name with a colon"),
        ("index:2\n", "index:2\nsprite:0\n", "none has its bounds"),
        pytest.param(NEW, "", "no regions", id="empty"),
        pytest.param("\nbig", "\na\nxy:" * 100_001, "limit of 100,000", id="too many"),
    ],
)
def test_a_broken_atlas_is_refused_with_its_cause(path, old, new, message):
    with pytest.raises(SpritewrightError, match=message):
        read_written(path, NEW.replace(old, new))


def test_a_key_of_ours_that_holds_something_else_is_kept(path):
    text = NEW.replace("index:2", "index:2\npivot:0.5,0.5")
    sheet = read_written(path, text)
    assert [warning.code for warning in sheet.warnings] == ["unread-key"]
    save(sheet, {"walk_2": Notes(None, (Point("a", 1, 2),))})
    assert path.read_text() == text.replace("8,0,4,6", "8,0,4,6\nmarker.a:1,2")


def test_saving_adds_and_changes_only_the_edited_lines(path):
    text = NEW.replace("\n", "\r\n")
    markers = Rectangle("hit", 1, 2, 3, 4), Circle("hit", -5, 6, 7)
    notes = {"big button": Notes((6, 12), markers, NineSlice(2, 2, 2, 2))}
    plan, saved = save(read_written(path, text), notes)
    added = "\r\npivot:6,12\r\nmarker.hit:1,2,3,4\r\nmarker.hit:-5,6,7\r\n"
    assert path.read_bytes().decode() == text.replace("split:1,2,3,4", "split:2,2,2,2") + added
    padded = Notes((6, 12), markers, NineSlice(2, 2, 2, 2, padding=(5, 1, 5, 1)))
    assert (plan.losses, saved.annotations.sprites) == ((), {"big button": padded})
    save(saved, {"big button": Notes(slice=NineSlice(1, 3, 2, 4))})
    assert path.read_bytes().decode() == text + "\r\n"


def test_nine_slices_keep_the_order_of_keys_that_old_libgdx_needs(path):
    panel = Notes(slice=NineSlice(1, 2, 1, 0, padding=(1, 2, 3, 4)))
    plan, saved = save(read_written(path, OLD), {"walk_2": panel, "walk_10": panel, "big button": Notes()})
    expected = OLD.replace("  split: 1, 2, 3, 4\n  pad: 5, 5, 1, 1\n", "")
    added = "  split: 1, 1, 2, 0\n  pad: 1, 3, 2, 4\n"
    assert path.read_text() == expected.replace("  orig: 4, 6", added + "  orig: 4, 6")
    assert saved.annotations.sprites == {"walk_2": panel}
    assert plan.losses == ('nine-slices of trimmed or rotated sprites are left out: "walk_10"',)
    assert plan.changes == ()


@pytest.mark.parametrize("text", [OLD, NEW])
@pytest.mark.parametrize(
    "animations",
    [
        [],
        [animation("walk", "walk_2", "walk_10", fps=24, loop="once")],
        [animation("walk", "walk_10", "walk_2", "walk_2")],
        [animation("walk", "walk_2")],
        [animation("walk", "walk_2", "walk_10"), animation("press", "big button")],
    ],
)
def test_edited_animations_are_saved_and_leave_the_sprites_alone(path, text, animations):
    sheet = read_written(path, text)
    plan, saved = save(sheet, animations=animations)
    assert (plan.losses, saved.atlas.sprites) == ((), sheet.atlas.sprites)
    assert list(saved.annotations.animations) == animations
    _, again = save(saved, {"walk_2": Notes((1, 1))}, sheet.annotations.animations)
    assert again.annotations == sheet.annotations.with_notes({"walk_2": Notes((1, 1))})


def test_an_export_gives_libgdx_indexed_frames_with_pivots_and_boxes(new_path):
    export(awkward_sheet(), new_path, "libgdx", filter="linear")
    regions = regions_of(new_path.read_text())
    swing = [region for region in regions if region["name"] == "swing"]
    by_name = {region["name"]: region for region in regions}
    assert [region["index"] for region in swing] == ["0", "1", "2", "3"]
    assert [r["bounds"] for r in swing] == [by_name[n]["bounds"] for n in ("a_1", "a_2", "a_10", "a_2")]
    assert (swing[0]["fps"], swing[0]["loop"], swing[0]["offsets"]) == ("20", "1", "3,8,20,16")
    assert (swing[1]["pivot"], swing[1]["marker.hit"]) == ("3,37", "2,9,7,20")
    assert by_name["panel"]["split"] == "5,7,6,4"
    assert not by_name["panel"].keys() & {"offsets", "rotate"}
    assert "filter:Linear,Linear" in new_path.read_text()


def test_frames_named_after_their_animation_need_no_further_regions(new_path):
    paths = "a_1.png", "a_2.png", "a_10.png", "b.png"
    export(
        row_of(paths, animations=[animation("a", *paths[:3]), animation("b", *paths[2:])]), new_path, "libgdx"
    )
    labels = [(region["name"], region.get("index")) for region in regions_of(new_path.read_text())]
    assert labels == [("a", "1"), ("a", "2"), ("a", "10"), ("b", None), ("b-2", "0"), ("b-2", "1")]


def test_a_marker_edited_in_an_export_reaches_the_frames_that_repeat_it(new_path):
    export(row_of(["a", "b"], animations=[animation("go", "b", "a", "b")]), new_path, "libgdx")
    save(read_sheet(new_path), {"b": Notes((3, 4))})
    assert [region.get("pivot") for region in regions_of(new_path.read_text())] == [
        None,
        "3,4",
        "3,4",
        None,
        "3,4",
    ]


def test_frames_survive_a_region_being_removed_by_hand(new_path):
    export(row_of(["a", "b", "c"], animations=[animation("go", "b", "c")]), new_path, "libgdx")
    sheet = read_written(new_path, new_path.read_text().replace("\na\nbounds:0,0,8,8", ""))
    assert sheet.annotations.animations == (animation("go", "b", "c"),)


def test_names_that_would_break_the_syntax_are_renamed_and_reported(new_path):
    plan = export(replace(hostile_sheet(), extras=object()), new_path, "libgdx")
    sheet = read_sheet(new_path)
    assert len(sheet.atlas.sprites) == len(sheet.annotations.animations) == len(HOSTILE_NAMES)
    assert {"two_lines", "a_b, c", "_padded_", 'say "hi"', "é 勇者 🙂"} < sheet.atlas.sprites.keys()
    assert all(len(notes.markers) == 1 for notes in sheet.annotations.sprites.values())
    assert sum("renamed" in change for change in plan.changes) == 3


def test_unknown_keys_go_to_another_atlas_and_are_reported_elsewhere(path):
    sheet = read_written(path, OLD.replace("  split: 1, 2, 3, 4\n", ""))
    export(sheet, path.with_name("copy.atlas"), "libgdx")
    text = path.with_name("copy.atlas").read_text()
    assert regions_of(text)[2]["pad"] == "5, 5, 1, 1"
    assert "filter:Linear,Linear" in text
    assert export(sheet, path.with_suffix(".lua"), "love").losses == (
        'keys that only libGDX has are left out: "pad"',
    )


def test_unknown_keys_are_not_carried_to_another_scale(path):
    plan = export(read_written(path, NEW), path.with_name("big.atlas"), "libgdx", Packing(scale=2))
    assert plan.losses == ('keys that only libGDX has are left out: "sparkle"',)
    assert "sparkle" not in plan.path.read_text()
    assert "pad:10,10,2,2" in plan.path.read_text()


@pytest.mark.parametrize(
    ("pad", "padding"),
    [("-1,-1,7,8", (1, 7, 2, 8)), ("-1,-1,-1,-1", None), ("-3,0,0,0", None), ("1,2", None)],
)
def test_a_pad_that_leaves_sides_to_the_split_or_cannot_be_held_survives(path, pad, padding):
    text = NEW.replace("5,5,1,1", pad)
    sheet = read_written(path, text)
    assert sheet.annotations.notes("big button").slice.padding == padding
    save(sheet)
    assert path.read_text() == text


def test_padding_is_changed_and_removed_in_its_own_line(path):
    _, saved = save(
        read_written(path, NEW), {"big button": Notes(slice=NineSlice(1, 3, 2, 4, padding=(9, 8, 7, 6)))}
    )
    assert path.read_text() == NEW.replace("5,5,1,1", "9,7,8,6")
    save(saved, {"big button": Notes(slice=NineSlice(1, 3, 2, 4))})
    assert path.read_text() == NEW.replace("pad:5,5,1,1\n", "")


def test_premultiplied_pages_get_straight_alpha(path):
    path.with_suffix(".png").write_bytes(encode(np.array([[[51, 17, 0, 51]]], np.uint8)))
    sheet = read_written(path, "art.png\nsize:1,1\npma:true\ndot\nbounds:0,0,1,1\n")
    assert pixels_of(sheet, "dot").tolist() == [[[255, 85, 0, 51]]]
    assert path.with_suffix(".png") in sheet.files()


def test_info_needs_no_image(cli, tmp_path):
    (tmp_path / "ART.ATLAS.TXT").write_text(OLD)
    assert json.loads(cli("info", tmp_path / "ART.ATLAS.TXT", "--json").out)["pages"][0]["size"] == [28, 12]


@pytest.mark.parametrize(("name", "sprites", "slices"), [("old", 53, 3), ("new", 245, 55)])
def test_real_skins_open_and_take_an_edit_of_one_line(corpus, tmp_path, name, sprites, slices):
    path = tmp_path / "uiskin.atlas"
    shutil.copyfile(corpus / "engines" / f"libgdx-{name}-splits" / path.name, path)
    before, sheet = path.read_bytes().splitlines(), read_sheet(path)
    assert (len(sheet.atlas.sprites), len(sheet.annotations.sprites)) == (sprites, slices)
    save(sheet, {next(iter(sheet.annotations.sprites)): Notes(slice=NineSlice(0, 1, 0, 1))})
    assert sum(old != new for old, new in zip(before, path.read_bytes().splitlines(), strict=True)) == 1
