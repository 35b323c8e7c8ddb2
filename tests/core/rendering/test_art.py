import math

import numpy as np
import pytest
from msgspec.structs import replace

from spritewright.core.model.picture import FilePicture
from spritewright.core.model.transform import Placement, place
from spritewright.core.rendering.art import Art, Gallery
from tests.support.editing import HEIGHT, LEFT, PATHS, TOP, WIDTH, A, content, small_sheet
from tests.support.loose_art import framed, loose_sheet, noise, solid


@pytest.mark.parametrize(
    "placement",
    [
        Placement(9, 8, 3, 3),
        Placement(9, 8, 2, 1, flip="hv"),
        Placement(9, 8, 0.5, 0.5),
        Placement(9, 8, 2, 2, 90),
        Placement(9, 8, 2, 1.5, 37),
        Placement(500, 8),
    ],
)
def test_each_screen_pixel_has_the_colour_under_its_centre(placement):
    pixels = noise(9, 8)[1:-1, 1:-1]
    to_art, expected = place((5, 6), placement).inverse(), solid(26, 22, 0)
    for row, column in np.ndindex(22, 26):
        x, y = map(math.floor, to_art((column - 2.5, row - 1.5)))
        if 2 <= x < 9 and 3 <= y < 9:
            expected[row, column] = pixels[y - 3, x - 2]
    assert np.array_equal(Art(pixels, 2, 3).sample(to_art, -3, -2, 26, 22), expected)


@pytest.mark.parametrize("path", PATHS)
def test_a_trimmed_and_turned_sprite_is_shown_upright_in_its_place(path):
    art = Gallery(small_sheet().atlas).sprite(path)
    assert art.box == (LEFT, TOP, LEFT + WIDTH, TOP + HEIGHT)
    shown = art.sample(place((0, 0), Placement()), LEFT, TOP, WIDTH, HEIGHT)
    assert np.array_equal(shown, content(PATHS.index(path)))


def test_thumbnails_show_the_visible_pixels_and_enlarge_them_by_whole_numbers():
    images = {"small": framed(noise(3, 2), 9, 9, 9, 9), "long": noise(400, 2), "empty": solid(4, 4, 0)}
    gallery = Gallery(loose_sheet(images).atlas)
    assert np.array_equal(gallery.thumbnail("small", 10).pixels, noise(3, 2).repeat(3, 0).repeat(3, 1))
    assert [gallery.thumbnail(path, 10).box[2:] for path in ("long", "empty")] == [(10, 1), (0, 0)]
    assert [gallery.thumbnail("small", 5, scale).width for scale in (1, 2)] == [3, 5]
    assert not gallery.sprite("empty").sample(place((0, 0), Placement()), 0, 0, 2, 2).any()


def test_a_missing_image_gives_no_art(tmp_path):
    atlas = small_sheet().atlas
    gallery = Gallery(replace(atlas, pages=(replace(atlas.pages[0], picture=FilePicture(tmp_path / "no")),)))
    assert gallery.page(0) is gallery.sprite(A) is gallery.thumbnail(A, 10) is gallery.sprite("none") is None
