"""Recording pictures, measuring how they drifted, and carrying notes along."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image

from spritewright.core.assist.art_changes.looks import look_of
from spritewright.core.assist.art_changes.measuring import drift_of
from spritewright.core.assist.art_changes.reading import Pictures
from spritewright.core.assist.art_changes.recording import record_of
from spritewright.core.model.annotations import NineSlice, Notes
from spritewright.core.model.markers import Circle, Point, Polygon, Rectangle
from spritewright.core.model.picture import FilePicture
from spritewright.core.model.records import Outline, Record
from spritewright.core.workflows.open import open_path
from spritewright.samples.art.poses import IDLE, RUN
from spritewright.samples.art.props import draw_panel
from spritewright.samples.art.swordsman import draw_swordsman
from spritewright.samples.catalogue import DATA
from spritewright.samples.hero import hero_sheet
from tests.support.tracking import atlas_of

HERO = draw_swordsman(IDLE[0])
OTHER = draw_swordsman(RUN[0])
NOTES = Notes((26, 60), (Point("hand", 20, 42), Rectangle("box", 1, 2, 3, 4), Circle("c", 5, 6, 7)))


def record(pixels):
    return record_of(look_of(pixels))


def drift(old, new, has_pixels=True):
    """Without pixels, as in a merge, there are only the two records."""
    pictures = Pictures(atlas_of({"a.png": new})) if has_pixels else Pictures(records={"a.png": record(new)})
    return drift_of(record(old), pictures, "a.png")


def shifted(pixels, dx, dy):
    return np.roll(pixels, (dy, dx), axis=(0, 1))


def recoloured(pixels):
    return pixels[:, :, [2, 0, 1, 3]]


def with_plume(pixels):
    result = pixels.copy()
    result[8:18, 25:28] = 200, 30, 30, 255
    return result


def test_the_stored_form_never_changes():
    pixels = np.zeros((5, 6, 4), np.uint8)
    assert record(pixels) == Record(Outline((6, 5), None, "ddd9c40767f9"))
    pixels[1:3, 2:4] = 9, 8, 7, 255
    corners = "A" * 27 + "#AAA#" + "A" * 27 + "#AAA#"
    assert record(pixels) == Record(
        Outline((6, 5), (2, 1, 4, 3), "c697830ffb36"),
        "2,2:1af9f07a 3,1:4f6b0125 2,1:d3e11d76 3,2:d4e3c5ba",
        corners.replace("#", "/") + "A" * 64 + corners.replace("#", "C"),
    )


def test_a_record_does_not_depend_on_the_sprites_taken_with_it():
    random = np.random.default_rng(0)
    sizes = [*random.integers(0, 30, (150, 2)).tolist(), (200, 200), (1, 1)]
    images = {str(at): random.integers(0, 2, (*size, 4), np.uint8) for at, size in enumerate(sizes)}
    assert Pictures(atlas_of(images)).records() == {path: record(art) for path, art in images.items()}


def test_repacking_changes_no_record():
    loose, packed = hero_sheet().atlas, open_path(DATA / "hero" / "hero.sprat").sheet.atlas
    assert len(Pictures(loose).records()) == len(loose.sprites)
    assert Pictures(loose).records() == Pictures(packed).records()


def test_colour_under_clear_pixels_does_not_count():
    bled = HERO.copy()
    bled[bled[:, :, 3] == 0] = 9, 9, 9, 0
    assert record(bled) == record(HERO)


def test_recolouring_and_retouching_are_not_drift():
    retouched = HERO.copy()
    retouched[35:39, 25:29] = 255
    assert drift(HERO, HERO) is drift(HERO, recoloured(HERO)) is drift(HERO, retouched) is None


@given(
    st.tuples(st.integers(-4, 4), st.integers(-6, 4)).filter(any),
    st.sampled_from([np.copy, recoloured, with_plume, lambda pixels: recoloured(with_plume(pixels))]),
)
def test_a_shift_is_measured_exactly_even_on_repainted_art(shift, repaint):
    found = drift(HERO, shifted(repaint(HERO), *shift))
    assert (found.kind, found.dx, found.dy, found.scale) == ("moved", *shift, 1)


@pytest.mark.parametrize("new", [with_plume(HERO), OTHER, HERO * 0], ids=["grown", "another pose", "erased"])
def test_art_that_was_redrawn_in_place_moves_nothing(new):
    found = drift(HERO, new)
    assert (found.kind, found.carry(NOTES)) == ("redrawn", NOTES)


def test_the_first_art_on_a_blank_frame_is_redrawn():
    assert drift(HERO * 0, HERO).kind == "redrawn"


@pytest.mark.parametrize("has_pixels", [True, False])
def test_a_larger_canvas_moves_everything_along(has_pixels):
    notes = replace(NOTES, markers=(*NOTES.markers, Polygon("p", ((0, 0), (1, 2.5)))))
    found = drift(HERO, np.pad(recoloured(HERO), ((8, 8), (3, 13), (0, 0))), has_pixels)
    markers = Point("hand", 23, 50), Rectangle("box", 4, 10, 3, 4), Circle("c", 8, 14, 7)
    assert found.carry(notes) == Notes((29, 68), (*markers, Polygon("p", ((3, 8), (4, 10.5)))))
    assert found.kind == "transformed"
    assert found.summary == "moved 3 px right and 8 px down, and went from a 64×64 frame to 80×80"


@pytest.mark.parametrize("has_pixels", [True, False])
@pytest.mark.parametrize("resample", [Image.Resampling.NEAREST, Image.Resampling.BICUBIC])
def test_scaled_art_scales_its_markers(resample, has_pixels):
    found = drift(HERO, np.array(Image.fromarray(HERO).resize((128, 128), resample)), has_pixels)
    notes = found.carry(NOTES)
    assert (found.kind, notes.pivot, notes.marker("c")) == ("transformed", (52, 120), Circle("c", 10, 12, 14))


@pytest.mark.parametrize("side", [32, 96])
def test_any_other_scale_is_measured_but_left_to_the_author(side):
    found = drift(HERO, np.array(Image.fromarray(HERO).resize((side, side))))
    assert (found.kind, found.scale) == ("resized", side / 64)


@pytest.mark.parametrize("has_pixels", [True, False])
@pytest.mark.parametrize("repaint", [np.copy, recoloured])
def test_mirrored_art_mirrors_its_markers_and_its_pivot(repaint, has_pixels):
    found = drift(HERO, repaint(HERO)[:, ::-1], has_pixels)
    markers = Point("hand", 44, 42), Rectangle("box", 60, 2, 3, 4), Circle("c", 59, 6, 7)
    assert (found.kind, found.carry(NOTES)) == ("transformed", Notes((38, 60), markers))


def test_a_nine_slice_stays_on_its_border():
    found = drift(draw_panel(), np.pad(draw_panel(), ((1, 2), (3, 4), (0, 0))))
    carried = found.carry(Notes(slice=NineSlice(8, 8, 8, 8, padding=(2, 3, 4, 5))))
    assert carried.slice == NineSlice(11, 9, 12, 10, padding=(5, 4, 8, 7))


def test_a_nine_slice_is_mirrored_with_its_art():
    assert drift(HERO, HERO[:, ::-1]).carry(Notes(slice=NineSlice(20, 25, 30, 5))).slice == NineSlice(
        30, 25, 20, 5
    )


def test_a_missing_image_is_skipped(tmp_path):
    atlas = atlas_of({"a.png": HERO, "b.png": OTHER})
    lost = replace(atlas.pages[0], picture=FilePicture(tmp_path / "gone.png"))
    assert list(Pictures(replace(atlas, pages=(lost, atlas.pages[1]))).records()) == ["b.png"]
