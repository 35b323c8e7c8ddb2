import math

import numpy as np
import pytest

from spritewright.core.assist.fitting import fit_markers, preset_pivots
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Point, Rectangle
from tests.support.editing import HEIGHT, LEFT, PATHS, TOP, WIDTH, small_sheet
from tests.support.loose_art import loose_sheet, solid


@pytest.mark.parametrize(("of_opaque", "pivot"), [(False, (16, 32)), (True, (13, 29))])
def test_a_preset_pivot_is_measured_on_the_upright_untrimmed_sprite(of_opaque, pivot):
    placed = preset_pivots(Annotations(), small_sheet().atlas, PATHS, (0.5, 1), of_opaque)
    assert placed.sprites == dict.fromkeys(PATHS, Notes(pivot))


def test_a_fitted_rectangle_replaces_its_namesake_and_keeps_its_values():
    values = (("damage", 3),)
    before = Annotations(dict.fromkeys(PATHS, Notes(markers=(Point("box", 0, 0, values),))))
    fitted = fit_markers(before, small_sheet().atlas, PATHS, "box", "rectangle")
    box = Rectangle("box", LEFT, TOP, WIDTH, HEIGHT, values)
    assert fitted.sprites == dict.fromkeys(PATHS, Notes(markers=(box,)))


def test_a_fitted_circle_just_holds_every_opaque_pixel_and_empty_sprites_get_none():
    pixels = solid(30, 20, 0)
    pixels[4:9, 2:25] = pixels[17, 8] = 255
    sheet = loose_sheet({"art": pixels, "empty": solid(4, 4, 0)})
    fitted = fit_markers(Annotations(), sheet.atlas, ["art", "empty"], "ring", "circle")
    [circle] = fitted.notes("art").markers
    opaque = np.argwhere(pixels[:, :, 3]) + 0.5

    def reach(x, y):
        return np.hypot(*(opaque - (y, x)).T).max()

    least = min(reach(x, y) for x in range(30) for y in range(20))
    assert reach(circle.x, circle.y) <= circle.radius <= math.ceil(least) + 1
    assert "empty" not in fitted.sprites
