"""The kinds of page that an export writes, their maps, and the names of their sprites."""

import json

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.atlas import Atlas, Page, PageMap, Region, Sprite
from spritewright.core.model.markers import Rectangle
from spritewright.core.model.packing import Packing
from spritewright.core.model.picture import DrawnPicture, FilePicture
from spritewright.core.model.sheet import Sheet
from spritewright.core.packing.packer import pack_sheet
from tests.support.awkward_sheets import HERO, animation, awkward_sheet, export, pixels_of, row_of
from tests.support.loose_art import noise
from tests.support.pages import ROOT


def drawn(pixels):
    return DrawnPicture(pixels.shape[1], pixels.shape[0], pixels.copy)


def loose(images, **maps):
    """One page for each image. `maps` has, for each kind, the maps of some of them."""
    pages, sprites = [], {}
    for name, pixels in images.items():
        height, width = pixels.shape[:2]
        own = tuple(PageMap(kind, "", drawn(of[name])) for kind, of in maps.items() if name in of)
        sprites[name] = Sprite(name, width, height, Region(len(pages), 0, 0, width, height))
        pages.append(Page(name, width, height, drawn(pixels), own))
    return Sheet(Atlas(tuple(pages), sprites))


def rgba(path):
    return np.asarray(Image.open(path).convert("RGBA"))


@pytest.mark.parametrize("power_of_two", [False, True])
@pytest.mark.parametrize("padding", [0, 9])
def test_the_border_stays_clear_within_the_largest_size(padding, power_of_two):
    sheet = loose({f"s{n}": noise(5 + n % 17, 4 + n % 23, n) | 1 for n in range(40)})
    packing = Packing(border=3, extrude=1, padding=padding, max_size=64, power_of_two=power_of_two)
    packed = pack_sheet(sheet, packing)
    for page in packed.atlas.pages:
        alpha = page.picture.pixels()[:, :, 3]
        assert alpha.sum() == alpha[3:-3, 3:-3].sum()
        assert alpha[3].any()
        assert max(alpha.shape) <= 64
        assert not power_of_two or {page.width, page.height} <= {16, 32, 64}
    assert all(
        np.array_equal(pixels_of(packed, path), pixels_of(sheet, path)) for path in sheet.atlas.sprites
    )


def test_a_sprite_that_leaves_no_room_for_the_border_is_named():
    with pytest.raises(SpritewrightError, match='"a" is 34×34 with the border'):
        pack_sheet(loose({"a": noise(30, 30) | 1}), Packing(border=2, max_size=32))


def test_premultiplied_pages_agree_with_pillow_and_libgdx_is_told(tmp_path):
    pixels = noise(16, 16) | 1
    plan = export(loose({"a": pixels}), tmp_path / "a.atlas", "libgdx", Packing(premultiply=True))
    assert np.array_equal(rgba(tmp_path / "a.png"), np.asarray(Image.fromarray(pixels).convert("RGBa")))
    assert "\npma:true\n" in plan.path.read_text()


@pytest.mark.parametrize(("kind", "name", "mode"), [("webp", "a.webp", "RGBA"), ("indexed", "a.png", "P")])
def test_webp_and_indexed_pages_keep_every_pixel(tmp_path, kind, name, mode):
    sheet = read_sheet(HERO)
    plan = export(sheet, tmp_path / "a.json", "json", Packing(image_format=kind))
    assert (Image.open(tmp_path / name).mode, plan.losses) == (mode, ())
    copy = read_sheet(plan.path)
    assert all(np.array_equal(pixels_of(copy, path), pixels_of(sheet, path)) for path in sheet.atlas.sprites)


def test_too_many_colours_for_a_palette_are_a_loss_and_clear_pixels_stay_clear(tmp_path):
    y, x = np.mgrid[:64, :64]
    pixels = np.dstack([x * 4, y * 4, x + y, np.where(x < 8, 0, np.where(x < 12, 9, 255))]).astype(np.uint8)
    plan = export(
        loose({"a": pixels}), tmp_path / "a.json", "json", Packing(trim=False, image_format="indexed")
    )
    assert plan.losses == ('indexed pages are reduced to 256 colours: "a.png"',)
    written = rgba(tmp_path / "a.png")
    assert np.array_equal(written[:, :, 3] == 0, x < 8)
    assert np.abs(written.astype(int) - pixels)[:, 12:].mean() < 8


@pytest.mark.parametrize("name", ["a.sprat", "a.atlas", "a.lua"])
def test_a_game_that_cannot_load_webp_gets_png(cli, tmp_path, name):
    pet = ROOT / "samples" / "data" / "pet"
    outcome = cli("convert", pet / "pet.json", tmp_path / name)
    assert "cannot load are written as PNG" in outcome.err
    assert {path.name for path in tmp_path.iterdir()} == {name, "spritesheet.png"}
    assert "spritesheet.png" in (tmp_path / name).read_text()
    assert Image.open(tmp_path / "spritesheet.png").format == "PNG"
    assert np.array_equal(rgba(tmp_path / "spritesheet.png"), rgba(pet / "spritesheet.webp"))


def test_asking_for_webp_where_it_cannot_be_loaded_is_reported(tmp_path):
    plan = export(row_of("a"), tmp_path / "a.atlas", "libgdx", Packing(image_format="webp"))
    assert [path.name for path in plan.files] == ["a.png", "a.atlas"]
    assert "cannot load WebP" in plan.changes[0]


def map_of(sheet, kind, path):
    pages = [replace(p, picture=next(m.picture for m in p.maps if m.kind == kind)) for p in sheet.atlas.pages]
    return pixels_of(replace(sheet, atlas=replace(sheet.atlas, pages=tuple(pages))), path)


@pytest.mark.parametrize("scale", [1, 2])
def test_maps_follow_their_sprites_through_trim_rotation_and_pages(tmp_path, scale):
    def inset(pixels):
        return np.pad(pixels | 1, ((2, 1), (3, 0), (0, 0)))

    sizes = {f"s{n}": (4 + n, 26 - 2 * n) for n in range(9)}
    images = {name: inset(noise(*size, 1)) for name, size in sizes.items()}
    normals = {name: inset(noise(*size, 2)) for name, size in sizes.items()}
    images |= {"twin": images["s0"], "bare": images["s1"]}
    normals["twin"] = inset(noise(*sizes["s0"], 3))
    collisions = {"s2": np.full_like(images["s2"], 255)}
    packing = Packing(rotate=True, max_size=32 * scale, scale=scale, premultiply=True)
    plan = export(loose(images, normal=normals, collision=collisions), tmp_path / "a.json", "json", packing)
    copy = read_sheet(plan.path)
    assert plan.losses == ()
    assert len(copy.atlas.pages) > 1
    assert any(sprite.region.rotation for sprite in copy.atlas.sprites.values())
    for name in normals.keys() - {"s2"}:
        assert np.array_equal(map_of(copy, "normal", name)[::scale, ::scale], normals[name])
    assert tuple(map_of(copy, "normal", "bare")[-3, -1]) == (128, 128, 255, 255)
    assert map_of(copy, "collision", "s2").all()
    assert not map_of(copy, "collision", "s3").any()


def test_maps_are_written_beside_a_format_that_cannot_name_them_unless_they_are_unusable(tmp_path):
    sheet = loose({"a": noise(4, 4)}, normal={"a": noise(4, 4, 1)})
    page = sheet.atlas.pages[0]
    page = replace(
        page, maps=(*page.maps, PageMap("collision", "gone.png", FilePicture(tmp_path / "gone.png")))
    )
    plan = export(replace(sheet, atlas=replace(sheet.atlas, pages=(page,))), tmp_path / "a.xml", "sparrow")
    assert np.array_equal(rgba(tmp_path / "a-normal.png"), noise(4, 4, 1))
    assert plan.losses == ('collision maps that cannot be read are left out: "gone.png"',)


def test_a_scaled_export_keeps_fractions_where_it_can(tmp_path):
    sheet = replace(
        row_of("a"), annotations=Annotations({"a": Notes((3, 6), (Rectangle("hit", 43, 1, 5, 2),))})
    )
    exact = read_sheet(export(sheet, tmp_path / "a.json", "json", Packing(scale=0.25)).path)
    assert exact.annotations.notes("a") == Notes((0.75, 1.5), (Rectangle("hit", 10.75, 0.25, 1.25, 0.5),))
    plan = export(sheet, tmp_path / "b.sprat", "sprat", Packing(scale=0.25))
    assert read_sheet(plan.path).annotations.notes("a") == Notes((1, 2), (Rectangle("hit", 11, 0, 1, 1),))
    assert 'at scale 0.25, pivots and markers move to whole pixels: "a"' in plan.changes


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"name_suffix": False}, ["hero/run_1", "ui/box", "v1.2"]),
        ({"name_folders": False}, ["run_1.PNG", "box.9.png", "v1.2"]),
        ({"name_suffix": False, "name_folders": False}, ["run_1", "box", "v1.2"]),
    ],
)
def test_frame_names_can_go_without_suffix_or_folders(tmp_path, options, names):
    paths = ["hero/run_1.PNG", "ui/box.9.png", "v1.2"]
    sheet = row_of(paths, {paths[0]: Notes((4, 8))}, [animation("run", *paths)])
    document = json.loads(export(sheet, tmp_path / "a.json", "pixi", **options).path.read_bytes())
    assert list(document["frames"]) == document["animations"]["run"] == names
    assert document["frames"][names[0]]["anchor"] == {"x": 0.5, "y": 1}


def test_frames_that_would_share_a_name_stop_the_export(tmp_path):
    with pytest.raises(SpritewrightError, match='"run/1" and "idle/1" would both be named "1"'):
        export(row_of(["run/1", "idle/1"]), tmp_path / "a.json", "pixi", name_folders=False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("frames", ["array", "hash"])
def test_texturepacker_json_has_a_pivot_on_every_frame_and_nothing_of_an_engine(tmp_path, frames):
    sheet = awkward_sheet()
    plan = export(sheet, tmp_path / "a.json", "texturepacker", Packing(rotate=True), frames=frames)
    document = json.loads(plan.path.read_bytes())
    entries = document["frames"] if frames == "hash" else {e.pop("filename"): e for e in document["frames"]}
    keys = ("frame", "rotated", "trimmed", "spriteSourceSize", "sourceSize", "pivot")
    assert {tuple(entry) for entry in entries.values()} == {keys}
    assert (entries["a_1.png"]["pivot"], entries["panel.png"]["pivot"]) == (
        {"x": 0.25, "y": 0.5},
        {"x": 0, "y": 0},
    )
    assert all(isinstance(document["meta"][key], str) for key in ("app", "version", "image", "scale"))
    copy = read_sheet(plan.path)
    assert all(np.array_equal(pixels_of(copy, path), pixels_of(sheet, path)) for path in sheet.atlas.sprites)


def test_texturepacker_json_can_be_whole_and_upright(tmp_path):
    plan = export(awkward_sheet(), tmp_path / "a.json", "texturepacker", whole=True)
    assert not any(e["rotated"] or e["trimmed"] for e in json.loads(plan.path.read_bytes())["frames"])
