import numpy as np
import pytest
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.sprites import layer_pixels, sprite_pixels
from spritewright.core.model.annotations import Notes
from spritewright.core.model.atlas import Atlas, Layer, PageMap, Region, Sprite
from spritewright.core.model.packing import Constraints, Packing
from spritewright.core.model.picture import KeyedPicture
from spritewright.core.model.sheet import Sheet
from spritewright.core.model.transform import onto_page
from spritewright.core.packing import drawing
from spritewright.core.packing.drawing import bled
from spritewright.core.packing.occupancy import PageUse, occupancy, page_uses
from spritewright.core.packing.packer import pack_sheet
from spritewright.core.progress import CancelledError
from spritewright.core.storage.cache import Cache
from tests.support.loose_art import framed, loose_sheet, noise, page_of, solid

RED = (255, 0, 0, 255)


def packed(images, constraints=None, **settings):
    return pack_sheet(loose_sheet(images), Packing(**settings), constraints or Constraints()).atlas


def pixel_under(atlas, path, x, y):
    region = atlas.sprites[path].region
    page_x, page_y = onto_page(region)((x + 0.5, y + 0.5))
    return tuple(atlas.pages[region.page].picture.pixels()[int(page_y), int(page_x)])


def test_trimming_does_not_move_the_foot():
    body = noise(6, 10)
    images = {"a": framed(body, 1, 5, 9, 1), "b": framed(body, 7, 2, 0, 4)}
    notes = {"a": Notes(pivot=(3, 14)), "b": Notes(pivot=(9, 11))}

    sheet = pack_sheet(loose_sheet(images, notes), Packing())

    for path in images:
        assert sheet.atlas.sprites[path].is_trimmed
        assert pixel_under(sheet.atlas, path, *sheet.annotations.pivot(path)) == tuple(body[9, 2])


@pytest.mark.parametrize(("rotation", "quarter_turns"), [(90, -1), (270, 1)])
def test_a_turned_sprite_keeps_its_pivot_on_the_same_pixel(rotation, quarter_turns):
    images = {"tall": noise(10, 30), "wide": noise(30, 20, 1)}

    atlas = packed(images, Constraints(rotation, whole=frozenset({"wide"})), rotate=True)

    region = atlas.sprites["tall"].region
    stored = atlas.pages[0].picture.pixels()[region.y :, region.x :][:10, :30]
    assert (region.rotation, region.w, region.h) == (rotation, 30, 10)
    assert np.array_equal(stored, np.rot90(images["tall"], quarter_turns))
    assert pixel_under(atlas, "tall", 2, 25) == tuple(images["tall"][25, 2])


def test_nothing_is_turned_where_that_gains_nothing():
    atlas = packed({str(seed): noise(10, 20, seed) for seed in range(8)}, rotate=True)
    assert {sprite.region.rotation for sprite in atlas.sprites.values()} == {0}


def test_extrusion_repeats_the_edge_of_the_art_and_not_its_clear_border():
    square = noise(4, 4)
    page = packed({"a": framed(square, 3, 3, 3, 3)}, extrude=1).pages[0].picture.pixels()
    assert np.array_equal(page, np.pad(square, ((1, 1), (1, 1), (0, 0)), "edge"))


def test_bleed_colours_every_clear_pixel_and_keeps_alpha():
    soft = framed(solid(4, 4, (255, 200, 0, 90)), 5, 5, 5, 5)
    page = packed({"a": soft}, trim=False, bleed=True).pages[0].picture.pixels()
    assert np.array_equal(page[:, :, 3], soft[:, :, 3])
    assert (page[:, :, :3] == (255, 200, 0)).all()


@pytest.mark.parametrize("bleed", [False, "thin", True])
def test_only_with_bleed_does_filtering_leave_no_dark_fringe(bleed):
    soft = framed(solid(4, 4, (255, 200, 0, 90)), 5, 5, 5, 5)
    page = packed({"a": soft}, trim=False, bleed=bleed).pages[0].picture.pixels()
    # A graphics card filters each channel by itself.
    halved = page.reshape(7, 2, 7, 2, 4).mean(axis=(1, 3))
    assert (halved[halved[:, :, 3] > 0, 0] == 255).all() == bool(bleed)


def test_bleed_takes_the_nearest_colour_and_does_not_wrap_round_the_page():
    pixels = solid(10, 2, 0)
    pixels[:, 3], pixels[:, 9] = RED, (0, 0, 255, 255)
    result = bled(pixels)
    assert (result[:, :6, :3] == (255, 0, 0)).all()
    assert (result[:, 7:, :3] == (0, 0, 255)).all()


@pytest.mark.parametrize("strip_area", [1, 100, 10_000])
def test_a_thin_bleed_gives_each_sprite_a_rim_of_its_own_colour(monkeypatch, strip_area):
    monkeypatch.setattr(drawing, "_STRIP_AREA", strip_area)
    images = {str(seed): solid(7 + seed, 12 - seed, (seed, 50, 90, 255)) for seed in range(6)}
    for pixels in images.values():
        pixels[1:6, 1:6] = 9, 9, 9, 0

    atlas = packed(images, border=1)

    page = atlas.pages[0].picture.pixels()
    for path, pixels in images.items():
        expected = np.pad(pixels, ((1, 1), (1, 1), (0, 0)))
        expected[:, :, :3] = pixels[0, 0, :3]
        expected[3:6, 3:6, :3] = 9
        region = atlas.sprites[path].region
        assert np.array_equal(page[region.y - 1 :, region.x - 1 :][: region.h + 2, : region.w + 2], expected)


def test_normal_maps_are_bled_and_collision_maps_stay_exact():
    art = solid(3, 3, RED)
    art[1, 1] = 0
    page = page_of(art)
    maps = tuple(PageMap(kind, "", page.picture) for kind in ("normal", "collision"))
    atlas = replace(loose_sheet({"a": art}).atlas, pages=(replace(page, maps=maps),))
    normal, collision = pack_sheet(Sheet(atlas), Packing(premultiply=True)).atlas.pages[0].maps
    assert tuple(normal.picture.pixels()[1, 1]) == (255, 0, 0, 0)
    assert np.array_equal(collision.picture.pixels(), art)


def test_without_bleed_colour_under_clear_pixels_is_copied():
    hidden = noise(5, 5)
    hidden[1:4, 1:4, 3] = 0
    assert np.array_equal(packed({"a": hidden}, bleed=False).pages[0].picture.pixels(), hidden)


def test_duplicates_share_a_rectangle_whatever_their_margins():
    art = noise(6, 4)
    images = {"a": framed(art, 1, 0, 0, 0), "b": framed(art, 0, 3, 2, 0), "c": art.reshape(6, 4, 4)}

    shared, separate = packed(images), packed(images, dedup=False)

    a, b, _ = (sprite.region for sprite in shared.sprites.values())
    assert (a.x, a.y, a.left, a.top, b.left, b.top) == (b.x, b.y, 1, 0, 0, 3)
    assert [page_uses(atlas)[0].used for atlas in (shared, separate)] == [48, 72]


def test_a_clear_sprite_keeps_one_pixel_and_one_of_no_size_none():
    atlas = packed({"clear": solid(9, 7, 0), "none": solid(0, 0, 0)})
    assert atlas.sprites["clear"] == Sprite("clear", 9, 7, Region(0, 0, 0, 1, 1))
    assert atlas.sprites["none"] == Sprite("none", 0, 0, Region(0, 0, 0, 0, 0))


def test_a_sheet_without_sprites_gets_one_small_page():
    assert page_uses(packed({})) == (PageUse(1, 1, 0),)


def test_a_region_that_hangs_outside_its_sprite_is_cut_to_it():
    art = noise(6, 6)
    sprites = {"a": Sprite("a", 4, 3, Region(0, 0, 0, 6, 6, left=-1, top=1))}
    atlas = pack_sheet(Sheet(Atlas((page_of(art),), sprites)), Packing()).atlas
    assert np.array_equal(sprite_pixels(atlas, atlas.sprites["a"]), framed(art[:2, 1:5], 0, 1, 0, 0))


def test_sprites_overflow_onto_more_pages_and_the_last_is_small():
    atlas = packed({str(seed): noise(16, 16, seed) for seed in range(9)}, max_size=32, padding=0)
    assert page_uses(atlas) == (PageUse(32, 32, 1024), PageUse(32, 32, 1024), PageUse(16, 16, 256))
    assert occupancy(atlas) == 1


def test_a_single_page_grows_instead():
    atlas = packed(
        {str(seed): noise(16, 16, seed) for seed in range(9)},
        Constraints(one_page=True),
        max_size=32,
        padding=0,
    )
    assert page_uses(atlas) == (PageUse(48, 48, 2304),)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"max_size": 39}, '"big" is 40×10 and cannot fit on a page of at most 39×39$'),
        ({"max_size": 41, "extrude": 1}, '"big" is 42×12 with its extrusion'),
        ({"max_size": 60, "power_of_two": True}, "at most 32×32"),
        ({"max_size": 3}, '"small" is 4×4 .*; 1 other sprite cannot either'),
    ],
)
def test_a_sprite_that_cannot_fit_is_named(settings, message):
    with pytest.raises(SpritewrightError, match=message):
        packed({"small": noise(4, 4), "big": noise(40, 10)}, **settings)


def test_padding_is_not_needed_at_the_border():
    assert page_uses(packed({"a": noise(32, 32)}, max_size=32, padding=4)) == (PageUse(32, 32, 1024),)


@pytest.fixture
def layered():
    pages = page_of(solid(4, 4, RED)), page_of(solid(2, 2, (0, 0, 255, 255)))
    cape = Layer("cape", "r", Region(1, 0, 0, 2, 2, left=1, top=1))
    return Sheet(Atlas(pages, {"a": Sprite("a", 4, 4, Region(0, 0, 0, 4, 4), (cape,))}))


def test_layers_are_kept_apart(layered):
    atlas = pack_sheet(layered, Packing()).atlas
    before, after = layered.atlas.sprites["a"], atlas.sprites["a"]
    assert [(layer.name, layer.suffix) for layer in after.layers] == [("cape", "r")]
    for old, new in zip(before.regions, after.regions, strict=True):
        assert np.array_equal(layer_pixels(atlas, after, new), layer_pixels(layered.atlas, before, old))


def test_layers_are_merged_where_they_must_be(layered):
    atlas = pack_sheet(layered, Packing(), Constraints(layers=False)).atlas
    expected = solid(4, 4, RED)
    expected[1:3, 1:3] = 0, 0, 255, 255
    assert atlas.sprites["a"].layers == ()
    assert np.array_equal(atlas.pages[0].picture.pixels(), expected)


def test_the_rest_of_the_sheet_is_kept(tmp_path):
    sheet = replace(
        loose_sheet({"a": noise(3, 3)}, {"a": Notes((1, 2))}), extras=1, format="x", path=tmp_path
    )
    assert replace(pack_sheet(sheet, Packing()), atlas=sheet.atlas) == sheet


def test_a_cached_layout_gives_the_same_atlas_and_touches_no_image_until_drawn(tmp_path):
    art = loose_sheet({str(seed): framed(noise(3 + seed, 9, seed), 1, 2, 0, 1) for seed in range(6)})

    def pack(draw):
        pages = tuple(
            replace(page, picture=KeyedPicture(page.width, page.height, draw(page), page.picture.key))
            for page in art.atlas.pages
        )
        sheet = replace(art, atlas=replace(art.atlas, pages=pages))
        return pack_sheet(sheet, Packing(scale=2, rotate=True, extrude=1), cache=Cache(tmp_path))

    first = pack(lambda page: page.picture.pixels)
    blind, again = pack(lambda _: pytest.fail), pack(lambda page: page.picture.pixels)

    assert blind.atlas.sprites == first.atlas.sprites
    assert np.array_equal(again.atlas.pages[0].picture.pixels(), first.atlas.pages[0].picture.pixels())


def test_progress_can_cancel():
    def cancel(*_):
        raise CancelledError

    with pytest.raises(CancelledError):
        pack_sheet(loose_sheet({"a": noise(2, 2)}), Packing(), Constraints(), cancel)
