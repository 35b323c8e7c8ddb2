import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.atlas import Atlas, Region, Sprite
from spritewright.core.model.markers import Point, Rectangle
from spritewright.core.model.sheet import Sheet
from tests.support.sprat_files import (
    HERO,
    HERO_TEXT,
    annotated,
    changed_lines,
    counted_strings,
    noted,
    opened,
    planned,
    with_sprites,
    written,
)
from tests.support.sprat_reference import load
from tests.support.sprat_strategies import sheets

SPACINGS = {
    "crlf": HERO.replace(b"\n", b"\r\n"),
    "no final line end": HERO.rstrip(),
    "indented": HERO.replace(b"\nmarker", b"  \n\n\tmarker"),
    "odd numbers": HERO.replace(b"anim 10 0", b"anim  010 -0").replace(b"4 4 2 0 0 0", b"4 4 2 7 7 0"),
}


def test_converting_a_real_file_changes_no_byte(corpus, cli, tmp_path):
    for number, path in enumerate(sorted((corpus / "sprat").rglob("*.sprat"))):
        copy = tmp_path / str(number) / "b.sprat"
        outcome = cli("convert", path, copy, *([] if "packed" in path.parts else ["--metadata-only"]))
        assert (outcome.code, outcome.err) == (0, "")
        assert copy.read_bytes() == path.read_bytes()


@pytest.mark.parametrize(("source", "version"), [(11, 2), (11, 1), (2, 1)])
def test_converting_between_versions_gives_what_the_real_writer_does(corpus, cli, tmp_path, source, version):
    for folder in sorted((corpus / "sprat" / "packed").iterdir()):
        # The fixtures of version 1 lack loop modes, which a conversion would write out frame by frame.
        data = (folder / f"sheet.v{source}.sprat").read_bytes()
        sheet = opened(tmp_path, re.sub(rb"(anim \d+ \d) \d", rb"\1 0", data) if version == 1 else data)
        assert written(sheet, version=version) == (folder / f"sheet.v{version}.sprat").read_bytes()


@pytest.mark.parametrize("data", SPACINGS.values(), ids=SPACINGS)
def test_odd_spacing_survives_a_copy_and_an_edit(tmp_path, data):
    sheet = opened(tmp_path, data)
    assert sheet.annotations == opened(tmp_path, HERO, "plain.sprat").annotations
    assert written(sheet, tmp_path / "b.sprat") == data
    hit, zone = sheet.annotations.notes("a.png").markers
    moved = noted(sheet, "a.png", markers=(replace(hit, x=9), zone))
    assert written(moved) == data.replace(b"marker 2 1", b"marker 2 9")


@pytest.mark.parametrize("data", [*SPACINGS.values(), HERO.replace(b"\n", b" ")], ids=[*SPACINGS, "one line"])
def test_records_added_to_an_oddly_spaced_file_load(tmp_path, data):
    sheet = noted(opened(tmp_path, data), "d.png", markers=(Point("new ", 1, 2),))
    after = written(annotated(sheet, animations=(*sheet.annotations.animations, Animation("last"))))
    assert load(after).sprites[3].markers == [("new ", "point", [1, 2])]
    assert load(after).anims[2].name == "last"
    assert after.count(b"\r\n") == (after.count(b"\n") if b"\r" in data else 0)


def test_a_byte_order_mark_stays_until_the_file_changes(tmp_path):
    sheet = opened(tmp_path, b"\xef\xbb\xbf" + HERO)
    assert written(sheet) == b"\xef\xbb\xbf" + HERO
    plan = planned(noted(sheet, "d.png", pivot=(1, 1)))
    assert load(plan.files[plan.path]).sprites[3].pivot == (1, 1)
    assert "byte-order mark" in plan.changes[0]


def test_a_moved_pivot_keeps_its_place_among_the_markers(tmp_path):
    after = written(noted(opened(tmp_path, HERO), "a.png", pivot=(7, 1)))
    assert after == HERO.replace(b"0 5 3 0", b"0 7 1 0")


def test_the_pivot_marker_stays_put_when_a_marker_before_it_goes(tmp_path):
    sheet = opened(tmp_path, HERO)
    after = written(noted(sheet, "a.png", markers=sheet.annotations.notes("a.png").markers[1:]))
    assert [name for name, _, _ in load(after).sprites[0].markers] == ["pivot", "zone"]


def test_a_pivot_without_a_marker_gets_none(tmp_path):
    after = written(noted(opened(tmp_path, HERO), "ui/c dé.png", pivot=(1, 7)))
    assert after == HERO.replace(b"0 4 8 1", b"0 1 7 1")


def test_pivot_fields_that_disagree_with_the_marker_last_until_the_pivot_moves(tmp_path):
    sheet = noted(opened(tmp_path, HERO), "e.png", markers=(Point("eye", 3, 3),))
    sprite = load(written(sheet)).sprites[2]
    assert (sprite.name, sprite.pivot, sprite.markers[0]) == ("odd name", (2, 2), ("pivot", "point", [1, 1]))
    sprite = load(written(noted(sheet, "e.png", pivot=(4, 0)))).sprites[2]
    assert (sprite.pivot, sprite.markers[0]) == ((4, 0), ("pivot", "point", [4, 0]))


def test_a_point_named_pivot_never_outranks_the_pivot(tmp_path):
    sheet = noted(opened(tmp_path, HERO), "a.png", markers=(Point("pivot", 9, 9), Point("b", 0, 0)))
    assert opened(tmp_path, written(sheet)).annotations == sheet.annotations
    plan = planned(noted(sheet, "a.png", pivot=None))
    assert load(plan.files[plan.path]).sprites[0].pivot == (9, 9)
    assert "becomes the pivot" in plan.changes[0]


def test_an_alias_keeps_its_raw_fps_and_loop_when_its_source_changes(tmp_path):
    sheet = opened(tmp_path, HERO)
    run, left = sheet.annotations.animations
    after = written(annotated(sheet, animations=(replace(run, fps=30, loop="once"), left)))
    assert changed_lines(HERO, after) == ["- anim 10 0 2 -1 2 0 1 3:run", "+ anim 30 0 1 -1 2 0 1 3:run"]


def test_an_alias_of_the_second_of_two_namesakes_stays_so(tmp_path):
    text = HERO_TEXT.replace("1 4 2 5 3 2", "1 4 3 5 3 3").replace("12 1 0 0 0", "12 1 0 2 0")
    data = counted_strings(text + "anim 5 0 0 -1 1 3 <run>\n")
    sheet = opened(tmp_path, data)
    assert sheet.annotations.animation(sheet.annotations.animations[1].alias_of).frames == (Frame("d.png"),)
    assert "several animations are named" in sheet.warnings[0].message
    assert written(noted(sheet, "ui/c dé.png", pivot=(1, 7))) == data.replace(b"0 4 8 1", b"0 1 7 1")


def test_duplicates_are_derived_for_a_new_file_and_kept_as_read_otherwise(tmp_path):
    sheet = opened(tmp_path, counted_strings(HERO_TEXT.replace("<d.png> <a.png>", "<d.png> <>")))
    assert load(written(noted(sheet, "d.png", pivot=(1, 1)))).sprites[3].alias == ""
    assert load(written(replace(sheet, extras=None))).sprites[3].alias == "a.png"


def test_a_duplicate_whose_original_is_gone_takes_its_place(tmp_path):
    sheet = opened(tmp_path, HERO)
    _, *rest = sheet.atlas.sprites.values()
    after = load(written(with_sprites(sheet, [*rest, replace(rest[-1], path="f.png")])))
    assert [sprite.alias for sprite in after.sprites] == ["", "", "", "d.png"]


def test_maps_travel_with_the_sheet(tmp_path, cli):
    text = HERO_TEXT.replace("0 1 4 2 5 3 2 BYTES <> <>", "0.5 1 4 2 5 3 2 BYTES <n.png> <c.png>")
    sheet = opened(tmp_path, counted_strings(text.replace("<hero.png> <> <>", "<hero.png> <n.png> <>")))
    assert [(m.kind, m.name) for m in sheet.atlas.pages[0].maps] == [
        ("normal", "n.png"),
        ("collision", "c.png"),
    ]
    for name in ("hero.png", "n.png", "c.png"):
        Image.new("RGBA", (32, 16)).save(tmp_path / name)
    assert cli("convert", sheet.path, tmp_path / "out" / "b.sprat").code == 0
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"b.sprat", "hero.png", "n.png", "c.png"}
    assert (tmp_path / "out" / "b.sprat").read_bytes() == sheet.path.read_bytes()
    assert (
        "maps are written beside their pages"
        in cli("convert", sheet.path, tmp_path / "c.sprat", "--set", "version=11").err
    )


@pytest.mark.parametrize(("version", "spelling"), [(2, b"0.29999999999999999"), (11, b"0.3")])
def test_a_new_scale_is_spelled_as_the_version_spells_it(tmp_path, version, spelling):
    sheet = opened(tmp_path, HERO)
    assert (
        written(replace(sheet, atlas=replace(sheet.atlas, scale=0.3)), version=version).split()[3] == spelling
    )


def test_illegal_markers_are_mended_and_reported(tmp_path):
    markers = Rectangle("a\0\ud800", 5, 5, -2, 3), Point("far", 1e12, -0.4)
    plan = planned(noted(opened(tmp_path, HERO), "d.png", markers=markers))
    assert load(plan.files[plan.path]).sprites[3].markers == [
        ("a\ufffd\ufffd", "rectangle", [3, 5, 2, 3]),
        ("far", "point", [2**24, 0]),
    ]
    assert len(plan.losses) == 3


@pytest.mark.parametrize("to", ["sprat", "layout"])
@pytest.mark.parametrize(
    ("sprites", "message"),
    [
        ([Sprite("a", 64, 4, Region(0, 0, 0, 64, 4))], '"a", 64×4 at 0,0, reaches outside its image'),
        ([Sprite("a", 4, 4, Region(0, 0, 0, 4, 4, left=1))], "pixels outside its size of 4×4"),
        ([Sprite("a", 2**24 + 1, 4, Region(0, 0, 0, 4, 4))], "above the limit"),
        ([Sprite(path, 1, 1, Region(0, 0, 0, 1, 1)) for path in "\0\ud800"], "two sprite paths differ only"),
    ],
)
def test_an_atlas_that_the_game_would_refuse_is_not_written(tmp_path, to, sprites, message):
    with pytest.raises(SpritewrightError, match=re.escape(message)):
        planned(with_sprites(opened(tmp_path, HERO), sprites), tmp_path / "out", to)


def test_a_sheet_without_images_is_refused(tmp_path):
    with pytest.raises(SpritewrightError, match="at least one image"):
        planned(Sheet(Atlas()), tmp_path / "b.sprat", "sprat")


@settings(max_examples=40)
@given(sheets(wild=True), st.sampled_from([1, 2, 11]))
def test_whatever_the_model_holds_the_file_loads(tmp_path_factory, sheet, version):
    loaded = load(written(sheet, tmp_path_factory.getbasetemp() / "a.sprat", "sprat", version=version))
    assert [sprite.size for sprite in loaded.sprites] == [
        (s.width, s.height) for s in sheet.atlas.sprites.values()
    ]


@settings(max_examples=25)
@given(sheets())
def test_what_the_format_holds_comes_back(tmp_path_factory, sheet):
    folder = tmp_path_factory.getbasetemp()
    again = opened(folder, written(sheet, folder / "a.sprat", "sprat", version=11))
    assert again.atlas.sprites == sheet.atlas.sprites
    assert again.annotations.sprites == sheet.annotations.sprites
    assert again.annotations.global_markers == sheet.annotations.global_markers
    assert [(a.name, a.frames, a.flip, a.alias_of) for a in again.annotations.animations] == [
        (a.name, a.frames, a.flip, a.alias_of) for a in sheet.annotations.animations
    ]
