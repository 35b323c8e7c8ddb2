import json
import os

import numpy as np
import pytest
from PIL import Image

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.playback.clip import clip_of
from spritewright.core.project.sources.folder import read_folder
from tests.support.loose_art import noise, solid
from tests.support.needs import make_link
from tests.support.projects import save_frames, save_image


def pixels_of(sheet, path):
    return sprite_pixels(sheet.atlas, sheet.atlas.sprites[path])


def test_natural_order_without_hidden_or_skipped_files(tmp_path):
    names = "a_10.png", "a_2.PNG", "a_1.png", "é 剣/b.png", ".hidden.png", ".git/c.png", "old/d.png", "e.png"
    save_frames(tmp_path, *names)
    (tmp_path / "notes.txt").touch()
    sheet = read_folder(tmp_path, skip=frozenset({tmp_path / "old", tmp_path / "e.png"}))
    assert list(sheet.atlas.sprites) == ["a_1.png", "a_2.PNG", "a_10.png", "é 剣/b.png"]
    assert set(sheet.inputs) == {tmp_path, tmp_path / "é 剣"}


def test_links_are_followed_but_not_in_circles(tmp_path):
    root = save_frames(tmp_path / "frames", "z/a.png")
    save_frames(tmp_path / "shared", "b.png")
    for name, target in {
        "z/loop": root,
        "up": tmp_path,
        "alias": root / "z",
        "more": tmp_path / "shared",
    }.items():
        make_link(root / name, target)
    make_link(root / "self", root / "self")
    assert list(read_folder(root).atlas.sprites) == ["more/b.png", "z/a.png"]


@pytest.mark.parametrize(
    ("name", "image", "colour"),
    [
        ("a.webp", Image.new("RGBA", (3, 2), (1, 2, 3, 4)), (1, 2, 3, 4)),
        ("a.BMP", Image.new("RGB", (3, 2), (1, 2, 3)), (1, 2, 3, 255)),
        ("a.jpeg", Image.new("L", (3, 2), 128), (128, 128, 128, 255)),
        ("a.gif", Image.new("RGB", (3, 2), (9, 8, 7)).quantize(), (9, 8, 7, 255)),
        ("palette.png", Image.new("RGBA", (3, 2), (9, 8, 7, 6)).quantize(), (9, 8, 7, 6)),
        ("grey.png", Image.new("LA", (3, 2), (50, 60)), (50, 50, 50, 60)),
        ("deep.png", Image.new("I;16", (3, 2), 0x8040), (128, 128, 128, 255)),
    ],
)
def test_every_kind_of_still_image(tmp_path, name, image, colour):
    image.save(tmp_path / name, lossless=True)
    assert np.array_equal(pixels_of(read_folder(tmp_path), name), solid(3, 2, colour))


@pytest.mark.parametrize("suffix", [".gif", ".png", ".webp"])
@pytest.mark.parametrize(("plays", "loop"), [(0, "loop"), (1, "once")])
def test_animated_images_keep_their_timing(tmp_path, suffix, plays, loop):
    colours = [(250, 0, 0, 255), (0, 250, 0, 255), (0, 0, 250, 255)]
    first, *rest = (Image.new("RGBA", (4, 3), colour) for colour in colours)
    (tmp_path / "fx").mkdir()
    options = {"append_images": rest, "duration": [70, 70, 200], "loop": plays, "lossless": True}
    first.save(tmp_path / f"fx/boom{suffix}", save_all=True, **options)
    sheet = read_folder(tmp_path)
    clip = clip_of(sheet.annotations, "fx/boom")
    assert (clip.durations_ms, clip.loop) == ((70, 70, 200), loop)
    assert [tuple(pixels_of(sheet, frame.sprite)[0, 0]) for frame in clip.frames] == colours
    assert tmp_path / f"fx/boom{suffix}" in sheet.files()


def test_nine_patch_guides_become_insets(tmp_path):
    art = noise(20, 14)
    bordered = np.pad(art, ((1, 1), (1, 1), (0, 0)))
    bordered[0, 4:16] = (0, 0, 0, 255)
    save_image(tmp_path / "half.9.png", bordered)
    bordered[3:11, 0] = (0, 0, 0, 255)
    save_image(tmp_path / "panel.9.PNG", bordered)
    sheet = read_folder(tmp_path)
    insets = sheet.annotations.notes("panel.9.PNG").slice
    assert (insets.left, insets.top, insets.right, insets.bottom) == (3, 2, 5, 4)
    assert all(np.array_equal(pixels_of(sheet, path), art) for path in ("panel.9.PNG", "half.9.png"))
    assert [(w.sprite, "left border" in w.message) for w in sheet.warnings] == [("half.9.png", True)]


def test_nine_patches_agree_with_the_sprat_toolchain(corpus):
    folder = corpus / "sprat/packed/nine-patch"
    ours, theirs = read_folder(folder / "frames"), read_sheet(folder / "sheet.v2.sprat")
    assert len(theirs.atlas.sprites) == 2
    for path in theirs.atlas.sprites:
        assert ours.annotations.notes(path).slice == theirs.annotations.notes(path).slice
        assert np.array_equal(pixels_of(ours, path), pixels_of(theirs, path))


def test_android_nine_patches(corpus):
    sheet = read_folder(corpus / "engines/android-nine-patch")
    assert pixels_of(sheet, "button.9.png").shape == (64, 64, 4)
    assert sheet.annotations.notes("button.9.png").slice.left == 10


@pytest.mark.parametrize("content", [b"", b"not an image", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"])
def test_an_unreadable_image_is_named(tmp_path, content):
    (save_frames(tmp_path, "good.png") / "bad.png").write_bytes(content)
    with pytest.raises(SpritewrightError, match=r"bad\.png"):
        read_folder(tmp_path)


def test_an_image_above_the_limit_is_refused(tmp_path):
    Image.new("1", (16_385, 1)).save(tmp_path / "wide.png")
    with pytest.raises(SpritewrightError, match="16,384"):
        read_folder(tmp_path)


@pytest.mark.skipif(not os.supports_bytes_environ or os.uname().sysname != "Linux", reason="needs raw names")
def test_a_name_that_is_not_text_is_named(tmp_path, cli):
    save_frames(tmp_path, "good.png", os.fsdecode(b"caf\xe9.png"))
    outcome = cli("info", tmp_path, "--json")
    assert "not UTF-8" in outcome.err
    assert [sprite["path"] for sprite in json.loads(outcome.out)["sprites"]] == ["good.png"]
