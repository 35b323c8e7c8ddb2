import re
from xml.etree import ElementTree

import numpy as np
import pytest

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.annotations import Notes
from spritewright.core.model.atlas import Region, Sprite
from spritewright.core.storage.image_codec import decode
from tests.support.awkward_sheets import (
    HOSTILE_NAMES,
    export,
    hostile_sheet,
    pixels_of,
    read_written,
    row_of,
    save,
    sheet_of,
    write_noise,
)

ATLAS = """<?xml version="1.0" encoding="utf-8"?>
<TextureAtlas imagePath="art.png">
\t<!-- made elsewhere -->
\t<SubTexture name="run0000" x="0" y="0" width="6" height="4" rotated="true" pivotX="2.50" pivotY='6'
\t\tframeX="-1" frameY="-2" frameWidth="10" frameHeight="12"/>
\t<SubTexture name="run0001" x="8" y="0" width="4" height="6" blend="add"/>
\t<SubTexture name="sign" x="16" y="0" width="4" height="6" />
</TextureAtlas>
"""


@pytest.fixture
def path(tmp_path):
    write_noise(tmp_path / "art.png", 32, 16)
    return tmp_path / "art.xml"


@pytest.fixture
def new_path(tmp_path):
    """With no image beside it, which would be in the way of an export."""
    return tmp_path / "art.xml"


def entries_of(path):
    return [entry.attrib for entry in ElementTree.parse(path).getroot()]


@pytest.mark.parametrize("data", [ATLAS.encode(), ATLAS.replace("utf-8", "UTF-16").encode("utf-16")])
def test_an_atlas_reads_as_starling_draws_it_and_saves_unchanged(path, data):
    sheet = read_written(path, data)
    expected = np.zeros((12, 10, 4), np.uint8)
    expected[2:8, 1:5] = np.rot90(sheet.atlas.pages[0].picture.pixels()[:4, :6])
    assert np.array_equal(pixels_of(sheet, "run0000"), expected)
    assert sheet.annotations.sprites == {"run0000": Notes((2.5, 6)), "run0001": Notes((2.5, 6))}
    plan, _ = save(sheet)
    assert (plan.losses, plan.changes, path.read_bytes()) == ((), (), data)


def test_saving_changes_only_the_pivot(path):
    save(read_written(path, ATLAS), {"sign": Notes((1, 0.5))})
    assert path.read_text() == ATLAS.replace('"6" />', '"6" pivotX="1" pivotY="0.5" />')


def test_moving_a_lent_pivot_leaves_the_other_frames_where_they_were(path):
    plan, saved = save(read_written(path, ATLAS), {"run0000": Notes((4, 4))})
    assert saved.annotations.sprites == {"run0000": Notes((4, 4)), "run0001": Notes((2.5, 6))}
    assert (plan.losses, entries_of(path)[1]["blend"]) == ((), "add")


def test_a_frame_that_starling_would_lend_a_pivot_is_reported(new_path):
    (loss,) = export(row_of(["a1", "a2", "b"], {"a1": Notes((1, 2))}), new_path, "sparrow").losses
    assert loss.endswith('named like them: "a2"')


def test_a_rotated_sprite_states_its_size_as_it_lies_and_its_frame_upright(new_path):
    export(sheet_of([Sprite("a", 20, 40, Region(0, 12, 0, 30, 10, 90, 1, 7))]), new_path, "sparrow")
    stored = {"name": "a", "x": "12", "y": "0", "width": "30", "height": "10", "rotated": "true"}
    frame = {"frameX": "-1", "frameY": "-7", "frameWidth": "20", "frameHeight": "40"}
    assert entries_of(new_path) == [stored | frame]


def test_frame_numbers_are_padded_so_that_they_sort(new_path):
    plan = export(row_of(["a_1.png", "a_2.png", "a_10.png", "b_1.png"]), new_path, "sparrow")
    assert [entry["name"] for entry in entries_of(new_path)] == [
        "a_01.png",
        "a_02.png",
        "a_10.png",
        "b_1.png",
    ]
    assert "leading zeros" in plan.changes[0]


def test_any_name_stays_text_or_is_renamed(new_path):
    plan = export(hostile_sheet(), new_path, "sparrow")
    assert [entry["name"] for entry in entries_of(new_path)] == [
        n.replace("\x07\x1b", "__") for n in HOSTILE_NAMES
    ]
    assert "renamed" in plan.changes[0]


def test_unknown_attributes_go_to_another_atlas_and_are_reported_elsewhere(path):
    sheet = read_written(path, ATLAS)
    assert entries_of(export(sheet, path.with_name("copy.xml"), "sparrow").path)[1]["blend"] == "add"
    (loss,) = export(sheet, path.with_suffix(".lua"), "love").losses
    assert loss.endswith('"blend"')


def test_a_stale_image_and_a_repeated_name_open_with_warnings(path):
    sheet = read_written(path, ATLAS.replace("art.png", "gone.png").replace("run0001", "sign"))
    assert (sheet.atlas.pages[0].name, list(sheet.atlas.sprites)) == (
        "art.png",
        ["run0000", "sign", "sign-2"],
    )
    assert [warning.code for warning in sheet.warnings] == ["repeated-name", "stale-image"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (' x="8"', "", r"art\.xml:6:2: .run0001. is left blank: x: <SubTexture> lacks"),
        (' x="8"', ' x="-8"', "0 or more"),
        ("'6'", "'NaN'", "pivotY: expected a number"),
        ('rotated="true"', 'rotated="left"', "true or false"),
        ("frameX", "framex", "only as frameX"),
    ],
)
def test_a_broken_frame_is_a_warning_with_its_cause(path, old, new, message):
    (warning,) = read_written(path, ATLAS.replace(old, new)).warnings
    assert re.search(message, str(warning))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('frameWidth="10"', 'frameWidth="20000"', "limit of 16,384"),
        (" y=", " Y=", "only as y"),
        ("SubTexture", "sprite", "expected <SubTexture>"),
    ],
)
def test_a_broken_atlas_is_refused_with_its_cause(path, old, new, message):
    with pytest.raises(SpritewrightError, match=message):
        read_written(path, ATLAS.replace(old, new))


def test_the_same_sprites_in_three_formats_unpack_to_the_same_pixels(cli, corpus, tmp_path):
    unpacked = []
    for name in ("atlas-test.json", "atlas-test.xml", "atlas-test-spine.atlas.txt"):
        source = corpus / "engines" / "tp-same-sprites-three-formats" / name
        assert cli("unpack", source, tmp_path / name).code == 0
        unpacked.append({f.name: decode(f.read_bytes(), f).tolist() for f in (tmp_path / name).iterdir()})
    assert len(unpacked[0]) == 7
    assert unpacked[0] == unpacked[1] == unpacked[2]
