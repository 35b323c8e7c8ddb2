import numpy as np
import pytest
from msgspec.structs import replace

from spritewright.core.formats.features import Feature
from spritewright.core.formats.fit_atlas import fit_atlas, repack_reasons
from spritewright.core.formats.report import Report
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.annotations import Annotations, NineSlice, Notes
from spritewright.core.model.atlas import Atlas, Layer, PageMap, Region, Sprite
from spritewright.core.model.packing import Packing
from spritewright.core.model.sheet import Sheet
from spritewright.core.progress import no_progress
from tests.support.fake_format import EVERYTHING, all_but
from tests.support.loose_art import as_seen, framed, loose_sheet, noise, page_of

NO_ROTATION = all_but(Feature.ROTATION_CW, Feature.ROTATION_CCW)


@pytest.fixture
def sheet():
    """Uses all that an atlas can: rotation, trim, a trimmed panel, layers and two pages."""
    sprites = (
        Sprite("turned", 4, 10, Region(0, 0, 0, 10, 4, 90)),
        Sprite("panel", 14, 14, Region(0, 0, 4, 6, 6, left=4, top=4)),
        Sprite("dressed", 5, 5, Region(1, 0, 0, 5, 5), (Layer("cape", "r", Region(1, 5, 5, 2, 2)),)),
    )
    atlas = Atlas((page_of(noise(10, 10)), page_of(noise(10, 10, 1))), {s.path: s for s in sprites})
    return Sheet(atlas, Annotations({"panel": Notes(slice=NineSlice(5, 5, 5, 5))}))


def fitted(sheet, holds, packing=None):
    report = Report()
    return fit_atlas(sheet, holds, packing, report, no_progress), report


def test_an_atlas_that_the_format_holds_is_left_as_it_lies(sheet):
    result, report = fitted(sheet, EVERYTHING)
    assert (result, report.losses, report.changes) == (sheet, (), ())


@pytest.mark.parametrize(
    ("holds", "reason"),
    [
        (NO_ROTATION, "no sprite is rotated"),
        (all_but(Feature.ROTATION_CW), "no sprite is rotated"),
        (all_but(Feature.TRIM), "no sprite is trimmed"),
        (all_but(Feature.TRIMMED_SLICES), "nine-slices are whole and upright"),
        (all_but(Feature.PAGES), "there is one page"),
        (all_but(Feature.LAYERS), "layers are merged"),
    ],
)
def test_repacking_cures_its_cause_says_so_and_keeps_every_visible_pixel(sheet, holds, reason):
    result, report = fitted(sheet, holds)
    assert report.changes == (f"the images are repacked so that {reason}",)
    assert repack_reasons(result, holds) == []
    for path, sprite in sheet.atlas.sprites.items():
        after = sprite_pixels(result.atlas, result.atlas.sprites[path])
        assert np.array_equal(as_seen(after), as_seen(sprite_pixels(sheet.atlas, sprite)))


def test_a_panel_is_neither_trimmed_nor_turned_for_targets_that_would_draw_it_wrongly():
    images = {"panel": framed(noise(2, 22), 4, 4, 4, 4), "wide": framed(noise(30, 20, 1), 1, 1, 1, 1)}
    sheet = loose_sheet(images, {"panel": Notes(slice=NineSlice(5, 5, 5, 5))})

    sprites = fitted(sheet, all_but(Feature.TRIMMED_SLICES), Packing(rotate=True))[0].atlas.sprites

    assert (sprites["panel"].is_trimmed, sprites["panel"].region.rotation) == (False, 0)
    assert sprites["wide"].is_trimmed


@pytest.mark.parametrize(
    ("holds", "rotations"),
    [(EVERYTHING, {0, 90}), (all_but(Feature.ROTATION_CW), {0, 270}), (NO_ROTATION, {0})],
)
def test_sprites_turn_only_the_way_that_the_format_can(holds, rotations):
    sheet = loose_sheet({"tall": noise(10, 30), "wide": noise(30, 20, 1)})
    result, report = fitted(sheet, holds, Packing(rotate=True))
    assert {sprite.region.rotation for sprite in result.atlas.sprites.values()} == rotations
    assert any("without rotation" in change for change in report.changes) == (rotations == {0})


def test_a_single_page_that_outgrows_the_maximum_is_reported(sheet):
    _, report = fitted(sheet, all_but(Feature.PAGES), Packing(max_size=10))
    assert report.changes == ("this format has one page, so it grows past the maximum size of 10",)


@pytest.mark.parametrize(("holds", "packing"), [(all_but(Feature.MAPS), None), (EVERYTHING, Packing())])
def test_a_map_of_another_size_than_its_page_is_reported(sheet, holds, packing):
    first, second = sheet.atlas.pages
    first = replace(first, maps=(PageMap("normal", "n.png", page_of(noise(1, 1)).picture),))
    result, report = fitted(replace(sheet, atlas=replace(sheet.atlas, pages=(first, second))), holds, packing)
    assert report.losses == ('normal maps that are not of their page\'s size are left out: "n.png"',)
    assert not any(page.maps for page in result.atlas.pages)


def test_a_lone_layer_becomes_the_sprite_without_repacking():
    region = Region(0, 0, 0, 2, 2)
    atlas = Atlas((page_of(noise(2, 2)),), {"a": Sprite("a", 2, 2, None, (Layer("cape", "r", region),))})
    result, _ = fitted(Sheet(atlas), all_but(Feature.LAYERS))
    assert result.atlas == replace(atlas, sprites={"a": Sprite("a", 2, 2, region)})
