import numpy as np
import pytest
from PIL import Image, ImageDraw

from spritewright.core.assist.slice_insets import slice_of
from spritewright.core.model.annotations import NineSlice
from spritewright.core.rendering.nine_slice import render_nine_slice
from tests.support.loose_art import framed, noise
from tests.support.projects import load_image


def panel(width, height):
    """A blue face inside a border of 3, 2, 5 and 4 pixels, which is shaded by the distance from the face."""
    pixels = np.full((height - 6, width - 8, 4), (40, 90, 200, 255), np.uint8)
    for step in range(5):
        left, top, right, bottom = (int(step < side) for side in (3, 2, 5, 4))
        grown = np.full((len(pixels) + top + bottom, pixels.shape[1] + left + right, 4), 255, np.uint8)
        grown[:, :, :3] -= 40 * step
        grown[top : top + len(pixels), left : left + pixels.shape[1]] = pixels
        pixels = grown
    return pixels


def test_the_borders_of_a_plain_panel_are_found_and_a_clear_margin_joins_them():
    assert slice_of(panel(40, 30)) == NineSlice(3, 2, 5, 4)
    assert slice_of(framed(panel(40, 30), 10, 0, 1, 20)) == NineSlice(13, 2, 6, 24)


def test_a_gradient_and_the_halves_of_a_glossy_face_stretch_whole():
    shaded, glossy = panel(40, 30), panel(40, 30)
    shaded[2:26, 3:35, 0] += np.arange(24, dtype=np.uint8)[:, None] * 3
    glossy[13, 3:35, 0], glossy[14:26, 3:35, 0] = 80, 120
    assert slice_of(shaded) == slice_of(glossy) == NineSlice(3, 2, 5, 4)


def test_a_title_bar_stays_with_the_border():
    window = panel(40, 40)
    window[2:10, 3:35, 1] = 200
    assert slice_of(window).top == 10


def test_a_pattern_repeats_without_a_seam():
    small, large = (panel(8 + 5 * count, 30) for count in (4, 9))
    for pixels in (small, large):
        pixels[2:26, 3:-5] = np.tile(noise(5, 1), (24, (pixels.shape[1] - 8) // 5, 1))
    insets = slice_of(small)
    assert (insets.h_mode, insets.v_mode) == ("repeat", "stretch")
    assert np.array_equal(render_nine_slice(small, insets, large.shape[1], 30), large)


def test_a_textured_face_is_told_from_its_border():
    pixels = panel(60, 60)
    pixels[2:56, 3:55, :3] += np.random.default_rng(1).integers(0, 16, (54, 52, 3), np.uint8)
    assert slice_of(pixels) == NineSlice(3, 2, 5, 4)


def test_a_round_button_keeps_its_curve():
    image = Image.new("RGBA", (400, 400))
    ImageDraw.Draw(image).ellipse((0, 0, 399, 399), "red")
    assert min(slice_of(np.asarray(image.resize((50, 50), Image.Resampling.BOX))).sides) >= 21


@pytest.mark.parametrize("size", [(1, 1), (2, 1), (3, 3), (4, 5), (1, 40), (700, 9)])
def test_any_art_gets_insets_that_leave_a_middle(size):
    for pixels in (noise(*size), np.zeros((size[1], size[0], 4), np.uint8)):
        left, top, right, bottom = slice_of(pixels).sides
        assert min(left, top, right, bottom) >= 0
        assert left + right < size[0]
        assert top + bottom < size[1]


def test_a_real_kit_gets_its_thin_borders(corpus):
    found = [slice_of(load_image(path)) for path in (corpus / "art/ui-kit").glob("*.png")]
    assert len(found) == 6
    assert all(4 <= side <= 9 for insets in found for side in insets.sides)
