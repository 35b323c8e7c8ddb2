"""The oddities of atlases that games really ship, each read as its engine draws it."""

import json

import numpy as np
import pytest
from PIL import Image

import spritewright.core as sw
from tests.support.loose_art import as_seen, noise


@pytest.fixture
def page(tmp_path):
    pixels = noise(16, 8, 1).copy()
    pixels[:, :, 3] = 255
    Image.fromarray(pixels).save(tmp_path / "a.png")
    return pixels


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def sparrow(folder, *entries):
    lines = "".join(f"<SubTexture {entry}/>\n" for entry in entries)
    return written(folder / "a.xml", f'<TextureAtlas imagePath="a.png">\n{lines}</TextureAtlas>')


def pixels_of(path):
    atlas = sw.open_sheet(path).atlas
    return {name: sw.sprite_pixels(atlas, sprite) for name, sprite in atlas.sprites.items()}


def codes(path):
    return [(problem.severity, problem.code) for problem in sw.check_path(path)]


CELL = 'x="0" y="0" width="6" height="4"'


def test_pixels_beyond_a_sparrow_frame_survive_and_stay_in_place(tmp_path, page):
    path = sparrow(
        tmp_path,
        f'name="low" {CELL} frameX="0" frameY="-3" frameWidth="6" frameHeight="4"',
        f'name="left" {CELL} frameX="2" frameY="0" frameWidth="6" frameHeight="4" pivotX="1" pivotY="1"',
    )
    sheet, pixels = sw.open_sheet(path), pixels_of(path)
    assert np.array_equal(pixels["low"][3:], page[:4, :6])
    assert np.array_equal(pixels["left"][:, :6], page[:4, :6])
    assert sheet.annotations.pivot("left") == (3, 1)
    sw.export_sheet(sheet, tmp_path / "out" / "a.sprat")
    assert np.array_equal(pixels_of(tmp_path / "out" / "a.sprat")["low"], pixels["low"])

    sw.export_sheet(sheet, tmp_path / "out" / "a.xml")
    stated = 'frameX="2" frameY="0" frameWidth="6" frameHeight="4" pivotX="1" pivotY="1"'
    assert stated in (tmp_path / "out" / "a.xml").read_text()
    sw.save_sheet(sw.replace(sheet, annotations=sheet.annotations.with_notes({"left": sw.Notes((7, 2))})))
    assert 'pivotX="5" pivotY="2"' in path.read_text()


def test_a_frame_of_no_size_is_a_blank_one(tmp_path, page):
    empty = 'x="0" y="0" width="0" height="0" frameX="-2" frameY="-20" frameWidth="8" frameHeight="8"'
    path = sparrow(tmp_path, f'name="a0" {CELL}', f'name="a1" {empty}')
    sw.export_sheet(sw.open_sheet(path), tmp_path / "a.sprat")
    assert np.array_equal(pixels_of(tmp_path / "a.sprat")["a1"], np.zeros((8, 8, 4)))


@pytest.mark.parametrize("rotated", ["true", "false"])
@pytest.mark.parametrize("suffix", [".xml", ".json"])
def test_flixel_flips_mirror_the_whole_frame_once(tmp_path, page, rotated, suffix):
    frame = f'{CELL} rotated="{rotated}" frameX="-1" frameY="-2" frameWidth="10" frameHeight="9"'
    path = sparrow(
        tmp_path, f'name="a" {frame}', f'name="x" {frame} flipX="true"', f'name="y" {frame} flipY="true"'
    )
    copy = tmp_path / "out" / f"a{suffix}"
    sw.export_sheet(sw.open_sheet(path), copy)
    assert len(sw.open_sheet(copy).atlas.pages) == 1
    for pixels in map(pixels_of, (path, copy)):
        assert np.array_equal(pixels["x"], pixels["a"][:, ::-1])
        assert np.array_equal(pixels["y"], pixels["a"][::-1])


def test_starling_lends_a_pivot_to_every_name_that_starts_alike(tmp_path, page):
    names = ("walk0001", "walk back0001", "walker0001", "run0000")
    lenders = (
        f'name="walk0000" {CELL} pivotX="1" pivotY="2"',
        f'name="walker0000" {CELL} pivotX="3" pivotY="4"',
    )
    annotations = sw.open_sheet(
        sparrow(tmp_path, *lenders, *(f'name="{n}" {CELL}' for n in names))
    ).annotations
    assert list(map(annotations.stated_pivot, names)) == [(1, 2), (1, 2), (3, 4), None]


def test_animates_first_sparrow_version_is_read_with_a_warning(tmp_path, page):
    path = sparrow(tmp_path, 'name="a" x="0" y="0" w="6" h="4"')
    assert np.array_equal(pixels_of(path)["a"], page[:4, :6])
    assert codes(path) == [("warning", "sparrow-v1")]


def test_a_sparrow_frame_that_passes_the_image_is_cut_as_in_flixel(tmp_path, page):
    path = sparrow(tmp_path, 'name="a" x="12" y="0" width="6" height="4"')
    assert np.array_equal(pixels_of(path)["a"], np.pad(page[:4, 12:], ((0, 0), (0, 2), (0, 0))))
    assert codes(path) == [("warning", "cut-frame")]


@pytest.mark.parametrize(("character", "escape"), [("<", "&lt;"), ("&", "&amp;")])
def test_a_raw_character_in_a_name_is_named(tmp_path, character, escape):
    with pytest.raises(sw.SpritewrightError, match=f'a.xml:2:.*name="{character} bold".*{escape}'):
        sw.open_sheet(sparrow(tmp_path, f'name="{character} bold" {CELL}'))


def frame(x, y=0, w=4, h=4, **more):
    return {"frame": {"x": x, "y": y, "w": w, "h": h}, **more}


def hash_file(folder, frames, **meta):
    return written(folder / "a.json", json.dumps({"frames": frames, "meta": {"image": "a.png", **meta}}))


ONE_BAD = {
    "sparrow": lambda at: sparrow(at, 'name="bad" x="?" y="0" width="4" height="4"', f'name="good" {CELL}'),
    "libgdx": lambda at: written(
        at / "a.atlas", "a.png\nsize:16,8\nbad\nbounds:0,0,-4,4\ngood\nbounds:4,0,4,4\n"
    ),
    "spine": lambda at: written(
        at / "a.atlas", "a.png\nbad\nbounds:0,0,4,4\nrotate:45\ngood\nbounds:4,0,4,4\n"
    ),
    "phaser": lambda at: hash_file(at, {"bad": frame(-1), "good": frame(4)}),
    "pixi": lambda at: hash_file(at, {"bad": {}, "good": frame(4)}, related_multi_packs=[]),
    "aseprite": lambda at: hash_file(at, {"bad": frame("x"), "good": frame(4)}, slices=[]),
}


@pytest.mark.parametrize("kind", ONE_BAD)
def test_one_bad_frame_is_a_named_warning_and_stays_in_the_file(tmp_path, page, kind):
    path = ONE_BAD[kind](tmp_path)
    sheet = sw.open_sheet(path)
    (warning,) = [problem for problem in sheet.warnings if problem.code == "bad-frame"]
    assert (warning.severity, '"bad"' in warning.message) == ("warning", True)
    assert pixels_of(path)["good"].all(axis=2).any()
    sw.save_sheet(sw.replace(sheet, annotations=sheet.annotations.with_notes({"good": sw.Notes((1, 2))})))
    again = sw.open_sheet(path)
    assert again.annotations.pivot("good") == (1, 2)
    assert warning.message in [problem.message for problem in again.warnings]


def test_unpack_names_a_frame_outside_its_page_and_writes_the_rest(tmp_path, page, cli):
    outcome = cli("unpack", hash_file(tmp_path, {"far": frame(40), "good": frame(4)}), tmp_path / "out")
    assert (outcome.code, '"far"' in outcome.err) == (0, True)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["good.png"]


def test_spine_turns_a_region_by_half_a_turn(tmp_path, page):
    path = written(
        tmp_path / "a.atlas", "a.png\nsize:16,8\narm\nbounds:8,0,6,4\noffsets:1,2,9,7\nrotate:180\n"
    )
    wanted = np.pad(np.rot90(page[:4, 8:14], 2), ((1, 2), (1, 2), (0, 0)))
    copy = tmp_path / "out" / "a.atlas"
    sw.export_sheet(sw.open_sheet(path), copy)
    assert np.array_equal(pixels_of(path)["arm"], wanted)
    assert np.array_equal(pixels_of(copy)["arm"], wanted)


@pytest.mark.parametrize("rotated", [False, True])
@pytest.mark.parametrize(
    "keys", [("vertices",), ("vertices", "triangles"), ("vertices", "verticesUV", "triangles")]
)
def test_a_polygon_packed_frame_is_masked_by_its_mesh(tmp_path, page, rotated, keys):
    on_page = [[8, 1], [8, 7], [2, 1]] if rotated else [[2, 1], [8, 1], [2, 7]]
    mesh = {"vertices": [[0, 0], [6, 0], [0, 6]], "verticesUV": on_page, "triangles": [[0, 1, 2]]}
    path = hash_file(tmp_path, {"a": frame(2, 1, 6, 6, rotated=rotated, **{key: mesh[key] for key in keys})})
    y, x = np.indices((6, 6))
    wanted = np.rot90(page[1:7, 2:8], int(rotated)) * (x + y < 6)[:, :, None]
    assert np.array_equal(pixels_of(path)["a"], wanted)
    for name in ("pixi", "phaser"):
        losses = sw.export_sheet(sw.open_sheet(path), tmp_path / name / "a.json", format=name).losses
        assert ["vertices" in loss for loss in losses] == [True]
        assert np.array_equal(as_seen(pixels_of(tmp_path / name / "a.json")["a"]), wanted)


@pytest.mark.parametrize(
    ("second", "overlaps"), [("1,1,7,7", True), ("0,3,9,2", True), ("7,0,4,4", False), ("1,1,2,2", False)]
)
def test_rectangles_that_cut_into_one_another_get_a_warning(tmp_path, page, second, overlaps):
    path = written(tmp_path / "a.atlas", f"a.png\nsize:16,8\nred\nbounds:0,0,7,7\nblue\nbounds:{second}\n")
    assert codes(path) == [("warning", "overlap")] * overlaps


def test_an_image_that_is_only_padded_is_a_warning_and_a_scaled_one_an_error(tmp_path, page):
    Image.fromarray(page[:7, :15]).crop((0, 0, 16, 8)).save(tmp_path / "a.png")
    path = written(tmp_path / "a.atlas", "a.png\nsize:15,7\nb\nbounds:0,0,7,7\n")
    assert codes(path) == [("warning", "padded-image")]
    written(path, "a.png\nsize:8,4\nb\nbounds:0,0,4,4\n")
    assert codes(path) == [("error", "image")]


@pytest.fixture
def templated(tmp_path, page):
    properties = (
        '<properties><property name="kind" value="ice"/><property name="grip" value="low"/></properties>'
    )
    written(
        tmp_path / "t.tx",
        f'<template><object name="solid" width="8" height="8">{properties}<ellipse/></object></template>',
    )
    own = '<properties><property name="grip" value="high"/></properties>'
    objects = f'<objectgroup><object id="1" template="t.tx" x="1" y="0">{own}</object></objectgroup>'
    image = '<image source="a.png" width="16" height="8"/>'
    return written(
        tmp_path / "a.tsx",
        f'<tileset tilewidth="8" tileheight="8">{image}<tile id="0">{objects}</tile></tileset>',
    )


INHERITED = sw.Circle("solid", 5, 4, 4, (("kind", "ice"), ("grip", "high")))


def test_a_tiled_template_gives_its_shape_also_to_a_copy_elsewhere(templated, tmp_path):
    sheet = sw.open_sheet(templated)
    assert tmp_path / "t.tx" in sheet.files()
    sw.export_sheet(sheet, tmp_path / "out" / "a.tsx")
    for path in (templated, tmp_path / "out" / "a.tsx"):
        assert sw.open_sheet(path).annotations.notes("a_0").markers == (INHERITED,)


@pytest.mark.parametrize(
    ("marker", "stays_linked"),
    [(sw.replace(INHERITED, x=6), True), (sw.replace(INHERITED, values=()), False)],
)
def test_a_moved_instance_keeps_its_template_and_another_edit_detaches_it(templated, marker, stays_linked):
    sheet = sw.open_sheet(templated)
    sw.save_sheet(
        sw.replace(sheet, annotations=sheet.annotations.with_notes({"a_0": sw.Notes(None, (marker,))}))
    )
    assert sw.open_sheet(templated).annotations.notes("a_0").markers == (marker,)
    assert ("t.tx" in templated.read_text()) == stays_linked


def test_a_template_is_found_in_another_letter_case(templated, tmp_path):
    (tmp_path / "t.tx").rename(tmp_path / "T.TX")
    assert sw.open_sheet(templated).annotations.notes("a_0").markers == (INHERITED,)


def test_a_fault_is_blamed_on_the_template_or_on_its_instance(templated, tmp_path):
    template = tmp_path / "t.tx"
    sound = template.read_text()
    template.write_text(sound.replace('width="8"', 'width="wide"'))
    assert 'template "t.tx": expected a number' in sw.open_sheet(templated).warnings[0].message
    template.write_text(sound)
    templated.write_text(templated.read_text().replace('x="1"', 'x="left"'))
    with pytest.raises(sw.SpritewrightError, match=r"a\.tsx:\d+:\d+: x: expected a number"):
        sw.open_sheet(templated)


def test_a_missing_template_is_named(templated, tmp_path):
    (tmp_path / "t.tx").unlink()
    assert '"t.tx"' in sw.open_sheet(templated).warnings[0].message


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        (
            "a.tps",
            b'<?xml version="1.0"?>\n<data version="1.0">\n<struct type="Settings">',
            "TexturePacker project",
        ),
        ("a.ase", b"ASEF\0\1\0\0\0\0\0\0", "Adobe colour palette"),
        ("a.psd", b"8BPS\0\1" + bytes(40), "Photoshop document"),
        ("a.aseprite", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.png", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.json", b'{"skeleton": {"hash": "", "spine": "4.2"}}', "Spine skeleton"),
    ],
)
def test_a_file_that_is_known_but_unreadable_is_named(tmp_path, cli, name, content, what):
    (tmp_path / name).write_bytes(content)
    outcome = cli("info", tmp_path / name)
    assert (outcome.code, what in outcome.err) == (1, True)
