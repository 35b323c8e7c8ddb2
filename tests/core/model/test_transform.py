import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spritewright.core.model.atlas import Region
from spritewright.core.model.transform import Placement, onto_page, place


@pytest.mark.parametrize(
    ("point", "angle", "own_flip", "animation_flip", "expected"),
    [
        ((24, 30), 0, "", "", (400, 338)),
        ((24, 30), 90, "", "", (442, 380)),
        ((24, 30), -270, "", "", (442, 380)),
        ((16, 4), 0, "h", "", (424, 260)),
        ((16, 4), 0, "", "h", (424, 260)),
        ((16, 4), 0, "h", "h", (376, 260)),
        ((16, 4), 0, "h", "v", (424, 500)),
        ((16, 4), 90, "h", "", (520, 404)),
    ],
)
def test_placing_is_exact(point, angle, own_flip, animation_flip, expected):
    assert place((24, 44), Placement(400, 380, 3, 3, angle, own_flip), animation_flip)(point) == expected


def test_angles_are_clockwise_on_screen():
    assert place((0, 0), Placement(angle=30))((2, 0)) == pytest.approx((3**0.5, 1))


numbers = st.integers(-400, 400).map(lambda number: number / 4)
scales = st.sampled_from([1, -2, 0.3])
affines = st.builds(
    place, st.tuples(numbers, numbers), st.builds(Placement, numbers, numbers, scales, scales, numbers)
)


@given(affines, affines, numbers, numbers)
def test_mappings_compose_and_invert(first, second, x, y):
    assert first.then(second)((x, y)) == pytest.approx(second(first((x, y))), abs=1e-6)
    assert first.inverse()(first((x, y))) == pytest.approx((x, y), abs=1e-6)


@pytest.mark.parametrize("rotation", [0, 90, 270])
def test_each_sprite_pixel_lands_on_its_stored_pixel(rotation):
    upright = np.arange(6).reshape(2, 3)
    stored = np.rot90(upright, -rotation // 90)
    mapping = onto_page(Region(0, 10, 20, stored.shape[1], stored.shape[0], rotation, left=4, top=5))
    for (row, column), value in np.ndenumerate(upright):
        x, y = mapping((4 + column + 0.5, 5 + row + 0.5))
        assert (x // 1 - 10, y // 1 - 20) == tuple(np.argwhere(stored == value)[0][::-1])
