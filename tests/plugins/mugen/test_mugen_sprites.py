"""The pixels, axes and palettes of both versions of the sprite file, and finding a character's files."""

import struct

import numpy as np
import pytest

import spritewright.core as sw
from tests.support.awkward_sheets import pixels_of
from tests.support.loose_art import noise
from tests.support.mugen_files import (
    AIR,
    DEF,
    blotches,
    coloured,
    palette,
    saved,
    sff_1,
    sff_2,
    write_character,
)

FIRST, SECOND, ACT = palette(0), palette(5), palette(1)
ART = blotches(9, 7, 3)


def opened(folder, sff, name="a.def", **options):
    write_character(folder)
    (folder / "a.sff").write_bytes(sff)
    return sw.open_sheet(folder / name, options=options)


def assert_shows(sheet, path, indexes, colours):
    expected = coloured(indexes, colours)
    assert np.array_equal(pixels_of(sheet, path), expected * (expected[:, :, 3:] > 0))


@pytest.mark.parametrize("size", [(1, 1), (7, 3), (61, 90)])
@pytest.mark.parametrize("encoding", ["pcx", "raw", "rle8", "rle5", "lz5", "png8"])
def test_indexed_pixels(tmp_path, encoding, size):
    for seed in range(4):
        art = blotches(*size, seed, 32 if encoding == "lz5" or seed % 2 else 256)
        if encoding == "pcx":
            sff = sff_1([((3, 4), (-2, 70), art, FIRST)])
        else:
            sff = sff_2([((3, 4), (-2, 70), art, encoding, 0)], [((1, 1), FIRST)])
        sheet = opened(tmp_path, sff)
        assert_shows(sheet, "3_4.png", art, FIRST)
        assert sheet.annotations.pivot("3_4.png") == (-2, 70)


@pytest.mark.parametrize(("encoding", "channels"), [("raw", 3), ("raw", 4), ("png24", 3), ("png32", 4)])
def test_pixels_in_full_colour(tmp_path, encoding, channels):
    art = np.random.default_rng(0).integers(1, 256, (5, 6, channels), np.uint8)
    pixels = pixels_of(opened(tmp_path, sff_2([((0, 0), (0, 0), art, encoding, 0)], [])), "0_0.png")
    assert np.array_equal(pixels[:, :, :channels], art)
    assert channels == 4 or pixels[:, :, 3].min() == 255


def test_a_run_that_goes_past_its_row_is_cut_off_and_missing_rows_are_clear(tmp_path):
    pcx = saved(np.zeros((3, 4), np.uint8), "pcx")[:128] + bytes([1, 0xC9, 0xC2, 0xC4, 7])
    sheet = opened(tmp_path, sff_1([((0, 0), (0, 0), ART, FIRST), ((0, 1), (0, 0), pcx, None)]))
    assert_shows(sheet, "0_1.png", np.array([[1, 0xC2, 0xC2, 0xC2], [7] * 4, [0] * 4]), ACT)


def test_the_act_colours_the_character_and_not_what_has_a_palette_of_its_own(tmp_path):
    sprites = [((9000, 0), FIRST), ((9000, 1), SECOND), ((0, 0), None), ((0, 1), None)]
    sprites += [((50, 0), SECOND), ((50, 1), None)]
    sff = sff_1([(key, (0, 0), ART, colours) for key, colours in sprites])
    sheet = opened(tmp_path, sff)
    (tmp_path / "a.act").unlink()
    for character, own in ((sheet, ACT), (sw.open_sheet(tmp_path / "a.def"), FIRST)):
        for path, colours in zip(sheet.atlas.sprites, (own, SECOND, own, own, SECOND, SECOND), strict=True):
            assert_shows(character, path, ART, colours)


def test_the_default_palette_is_the_first_that_the_def_prefers(tmp_path):
    opened(tmp_path, sff_1([((0, 0), (0, 0), ART, FIRST)]))
    (tmp_path / "b.act").write_bytes(SECOND[::-1].tobytes())
    (tmp_path / "a.def").write_text(DEF.replace("1,2", "3,1") + "pal3 = b.act")
    assert_shows(sw.open_sheet(tmp_path / "a.air"), "0_0.png", ART, SECOND)
    assert_shows(sw.open_sheet(tmp_path / "a.air", options={"palette": 1}), "0_0.png", ART, ACT)
    with pytest.raises(sw.SpritewrightError, match="no palette 2; it has 1, 3"):
        sw.open_sheet(tmp_path / "a.def", options={"palette": 2})


def test_linked_sprites_share_pixels_and_have_axes_of_their_own(tmp_path):
    links = [((1, 0), (1, 1), ART, FIRST), ((1, 1), (2, 2), 0, None), ((1, 2), (3, 3), 1, None)]
    sheet = opened(tmp_path, sff_1([*links, ((1, 3), (0, 0), 4, None), ((1, 4), (0, 0), 3, None), links[1]]))
    pivots = {path: notes.pivot for path, notes in sheet.annotations.sprites.items()}
    assert pivots == {"1_0.png": (1, 1), "1_1.png": (2, 2), "1_2.png": (3, 3)}
    assert len(sheet.atlas.pages) == 1
    assert_shows(sheet, "1_2.png", ART, FIRST)


def test_palettes_of_version_2_can_be_linked_and_chosen(tmp_path):
    sprites = [((0, at), (0, 0), 0 if at else ART, "lz5", at) for at in range(3)]
    sff = sff_2(sprites, [((1, 1), FIRST), ((1, 2), SECOND), ((7, 0), 1)])
    for path, colours in (("0_0.png", FIRST), ("0_1.png", SECOND), ("0_2.png", SECOND)):
        assert_shows(opened(tmp_path, sff), path, ART, colours)
    assert_shows(opened(tmp_path, sff, palette=2), "0_0.png", ART, SECOND)


def test_palettes_of_version_2_01_have_alpha(tmp_path):
    colours = np.c_[FIRST, np.arange(256)].astype(np.uint8)
    sheet = opened(tmp_path, sff_2([((0, 0), (0, 0), ART, "png8", 0)], [((1, 1), colours)], has_alpha=True))
    assert np.array_equal(pixels_of(sheet, "0_0.png")[:, :, 3], ART)


@pytest.mark.parametrize("version", [1, 2])
def test_a_sprite_file_that_is_cut_short_is_refused(tmp_path, version):
    path = write_character(tmp_path, version=version)
    whole = (tmp_path / "a.sff").read_bytes()
    for length in range(16, len(whole), 53):
        (tmp_path / "a.sff").write_bytes(whole[:length])
        with pytest.raises(sw.SpritewrightError, match=r"a\.sff: this sprite file is cut short"):
            sw.open_sheet(path)


@pytest.mark.parametrize(
    ("start", "patch", "message"),
    [
        (40, struct.pack("<I", 100_001), "100,001 sprites are above the limit"),
        (72, struct.pack("<H", 16_385), "16,384 pixels a side"),
        (82, b"\x07", "0,0 is damaged, or of an unknown kind"),
        (15, b"\x03", "not a sprite file of version 1 or 2"),
    ],
)
def test_what_is_refused_in_a_sprite_file(tmp_path, start, patch, message):
    sff = sff_2([((0, 0), (0, 0), ART, "rle8", 0)], [((1, 1), FIRST)])
    with pytest.raises(sw.SpritewrightError, match=message):
        opened(tmp_path, sff[:start] + patch + sff[start + len(patch) :])


def test_a_few_bytes_cannot_ask_for_endless_pixels(tmp_path):
    sff = bytearray(sff_2([((0, at), (0, 0), ART, "rle8", 0) for at in range(17)], []))
    for at in range(17):
        struct.pack_into("<2H", sff, 72 + 28 * at, 16_384, 16_384)
    with pytest.raises(sw.SpritewrightError, match="pixels in all are above the limit"):
        opened(tmp_path, bytes(sff))


def test_reading_a_saved_air_again_keeps_the_pictures(tmp_path):
    first = sw.open_sheet(write_character(tmp_path))
    (tmp_path / "a.air").write_text(AIR + "0,0, 0,0, 1\n")
    assert sw.open_sheet(first.path).atlas == first.atlas
    assert opened(tmp_path, sff_2([((0, 0), (0, 0), noise(10, 13), "png32", 0)], [])).atlas != first.atlas


def test_files_are_found_in_any_letter_case_and_through_backslashes(tmp_path):
    expected = sw.open_sheet(write_character(tmp_path, version=1))
    (tmp_path / "Art").mkdir()
    for old, new in (("a.sff", "Art/Body.SFF"), ("a.air", "Art/MOVES.air"), ("a.act", "Art/red.Act")):
        (tmp_path / old).rename(tmp_path / new)
    text = (
        b'; \x83\x65\r\n [FILES] ;\r\nSprite=art\\body.sff\r\nANIM = "ART\\Moves.AIR"\r\npal1 = art/RED.act'
    )
    (tmp_path / "a.def").write_bytes(text)
    for name in ("a.def", "Art/MOVES.air"):
        sheet = sw.open_sheet(tmp_path / name)
        assert sheet.annotations == expected.annotations
        assert np.array_equal(pixels_of(sheet, "0_1.png"), pixels_of(expected, "0_1.png"))


def test_an_air_without_a_def_takes_the_sff_of_its_name_or_the_one_that_is_given(tmp_path):
    expected = sw.open_sheet(write_character(tmp_path)).annotations
    (tmp_path / "a.def").unlink()
    assert sw.open_sheet(tmp_path / "a.air").annotations == expected
    (tmp_path / "a.sff").rename(tmp_path / "b.sff")
    assert sw.open_sheet(tmp_path / "a.air", options={"sprites": "b.sff"}).annotations == expected
    with pytest.raises(sw.SpritewrightError, match=r'there is no "a\.sff"; put one there'):
        sw.open_sheet(tmp_path / "a.air")


def test_a_stage_is_no_character(tmp_path):
    (tmp_path / "stage.def").write_text("[BGdef]\nspr = a.sff\n[Begin Action 0]\n0,0, 0,0, 1\n")
    with pytest.raises(sw.SpritewrightError, match="this is no character"):
        sw.open_sheet(tmp_path / "stage.def")


def test_the_two_editions_of_kung_fu_man_have_the_same_pixels(corpus):
    old, new = (sw.open_sheet(corpus / "mugen" / f"kfm-sff{version}" / "kfm.def") for version in (1, 2))
    assert (len(old.atlas.sprites), len(new.atlas.sprites)) == (274, 281)
    common = old.atlas.sprites.keys() & new.atlas.sprites.keys()
    assert len(common) == 273
    gaps = {path: abs(pixels_of(old, path).astype(int) - pixels_of(new, path)).max() for path in common}
    # The portrait's palette is slightly different in the two files.
    assert {path: gap for path, gap in gaps.items() if gap} == {"9000_1.png": 3}
