import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image

from spritewright.core.assist.art_changes.drift import drift_problems, find_drift
from spritewright.core.assist.art_changes.fingerprints import fingerprint, fingerprints
from spritewright.core.assist.art_changes.move_along import move_along
from spritewright.core.model.annotations import Annotations, NineSlice, Notes
from spritewright.core.model.markers import Circle, Point, Polygon, Rectangle
from spritewright.core.model.picture import FilePicture
from spritewright.core.model.sheet import Sheet
from spritewright.core.workflows.open import open_path
from spritewright.core.workflows.save import write_annotated
from spritewright.samples.art.poses import IDLE, RUN
from spritewright.samples.art.props import draw_panel
from spritewright.samples.art.swordsman import draw_swordsman
from spritewright.samples.catalogue import DATA
from spritewright.samples.hero import hero_sheet
from tests.support.tracking import atlas_of

HERO = draw_swordsman(IDLE[0])
OTHER = draw_swordsman(RUN[0])
NOTES = Notes((26, 60), (Point("hand", 20, 42), Rectangle("box", 1, 2, 3, 4), Circle("c", 5, 6, 7)))


def sheet_with(pixels, notes=NOTES):
    return Sheet(atlas_of({"a.png": pixels}), Annotations({"a.png": notes}))


def drifts(old, new):
    return find_drift({"a.png": fingerprint(old)}, sheet_with(new))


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
    assert fingerprint(pixels) == "6x5 - ddd9c40767f9 ~"
    pixels[1:3, 2:4] = 9, 8, 7, 255
    released, sketch = fingerprint(pixels).split(" ~")
    assert released == "6x5 2,1,4,3 c697830ffb36 2,2:1af9f07a 3,1:4f6b0125 2,1:d3e11d76 3,2:d4e3c5ba"
    corners = "A" * 27 + "#AAA#" + "A" * 27 + "#AAA#"
    assert sketch == corners.replace("#", "/") + "A" * 64 + corners.replace("#", "C")


def test_a_fingerprint_does_not_depend_on_the_sprites_taken_with_it():
    random = np.random.default_rng(0)
    sizes = [*random.integers(0, 30, (150, 2)).tolist(), (200, 200), (1, 1)]
    images = {str(at): random.integers(0, 2, (*size, 4), np.uint8) for at, size in enumerate(sizes)}
    assert fingerprints(atlas_of(images), images) == {path: fingerprint(art) for path, art in images.items()}


def test_repacking_changes_no_fingerprint():
    loose, packed = hero_sheet().atlas, open_path(DATA / "hero" / "hero.sprat").sheet.atlas
    assert len(fingerprints(loose, loose.sprites)) == len(loose.sprites)
    assert fingerprints(loose, loose.sprites) == fingerprints(packed, packed.sprites)


def test_colour_under_clear_pixels_does_not_count():
    bled = HERO.copy()
    bled[bled[:, :, 3] == 0] = 9, 9, 9, 0
    assert fingerprint(bled) == fingerprint(HERO)


def test_recolouring_and_retouching_are_not_drift():
    retouched = HERO.copy()
    retouched[35:39, 25:29] = 255
    assert drifts(HERO, HERO) == drifts(HERO, recoloured(HERO)) == drifts(HERO, retouched) == []


@given(
    st.tuples(st.integers(-4, 4), st.integers(-6, 4)).filter(any),
    st.sampled_from([np.copy, recoloured, with_plume, lambda pixels: recoloured(with_plume(pixels))]),
)
def test_a_shift_is_measured_exactly_even_on_repainted_art(shift, repaint):
    [drift] = drifts(HERO, shifted(repaint(HERO), *shift))
    assert (drift.dx, drift.dy, drift.scale) == (*shift, 1)


def test_art_that_grew_in_place_is_flagged_but_moves_nothing():
    [drift] = drifts(HERO, with_plume(HERO))
    assert drift.summary.startswith("was redrawn")
    annotations = sheet_with(HERO).annotations
    assert move_along(annotations, [drift]) == annotations


def test_a_larger_canvas_moves_everything_along():
    notes = replace(NOTES, markers=(*NOTES.markers, Polygon("p", ((0, 0), (1, 2.5)))))
    sheet = sheet_with(np.pad(HERO, ((8, 8), (3, 13), (0, 0))), notes)
    recorded = {"a.png": fingerprint(HERO)}
    markers = Point("hand", 23, 50), Rectangle("box", 4, 10, 3, 4), Circle("c", 8, 14, 7)
    expected = Notes((29, 68), (*markers, Polygon("p", ((3, 8), (4, 10.5)))))
    assert move_along(sheet.annotations, find_drift(recorded, sheet)).notes("a.png") == expected
    [problem] = drift_problems(recorded, sheet)
    assert (problem.code, problem.sprite) == ("drift", "a.png")
    assert "moved 3 px right and 8 px down, and went from a 64×64 frame to 80×80" in problem.message


@pytest.mark.parametrize("resample", [Image.Resampling.NEAREST, Image.Resampling.BICUBIC])
def test_scaled_art_scales_its_markers(resample):
    found = drifts(HERO, np.array(Image.fromarray(HERO).resize((128, 128), resample)))
    notes = move_along(sheet_with(HERO).annotations, found).notes("a.png")
    assert (notes.pivot, notes.marker("c")) == ((52, 120), Circle("c", 10, 12, 14))


def test_a_shared_pivot_becomes_the_moved_sprites_own():
    annotations = Annotations({"a.png": replace(NOTES, pivot=None)}, (), (Point("pivot", 1, 1),))
    result = move_along(annotations, drifts(HERO, shifted(HERO, 2, 0)))
    assert (result.pivot("a.png"), result.pivot("b.png")) == ((3, 1), (1, 1))


def test_a_nine_slice_stays_on_its_border():
    found = drifts(draw_panel(), np.pad(draw_panel(), ((1, 2), (3, 4), (0, 0))))
    annotations = Annotations({"a.png": Notes(slice=NineSlice(8, 8, 8, 8, padding=(2, 3, 4, 5)))})
    assert move_along(annotations, found).notes("a.png").slice == NineSlice(
        11, 9, 12, 10, padding=(5, 4, 8, 7)
    )


def test_erased_art_is_drift_and_first_art_is_not():
    assert [drift.new_bounds for drift in drifts(HERO, HERO * 0)] == [None]
    assert drifts(HERO * 0, HERO) == []


@given(st.text("0123456789x ,:-f", max_size=40) | st.just("0x0 9,9,0,0 f 1,1:f"))
def test_a_damaged_fingerprint_raises_nothing(text):
    assert len(find_drift({"a.png": text, "gone.png": text}, sheet_with(HERO))) <= 1


def test_a_missing_image_is_skipped(tmp_path):
    atlas = atlas_of({"a.png": HERO, "b.png": OTHER})
    lost = replace(atlas.pages[0], picture=FilePicture(tmp_path / "gone.png"))
    assert list(fingerprints(replace(atlas, pages=(lost, atlas.pages[1])), ["a.png", "b.png", "c"])) == [
        "b.png"
    ]


def test_check_finds_art_that_moved_after_a_project_was_saved(cli, tmp_path):
    frame, project = tmp_path / "art" / "a.png", tmp_path / "game.spritewright.json"
    frame.parent.mkdir()
    Image.fromarray(HERO).save(frame)
    write_annotated(open_path(frame.parent), Annotations({"a.png": Notes((26, 60))}), project)
    assert cli("check", project, "--strict").code == 0
    Image.fromarray(shifted(HERO, -2, 1)).save(frame)
    outcome = cli("check", project, "--strict")
    assert outcome.code == 1
    assert "moved 2 px left and 1 px down" in outcome.out + outcome.err
