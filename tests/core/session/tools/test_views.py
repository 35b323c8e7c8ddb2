import pytest

from spritewright.core.session.tools.camera import ZOOMS, Camera, fitted
from spritewright.core.session.tools.page_index import PageIndex
from tests.support.editing import A, B, C, small_sheet


@pytest.mark.parametrize(("steps", "zoom"), [(1, 4), (-3, 1 / 2), (99, ZOOMS[-1]), (-99, ZOOMS[0])])
def test_zooming_keeps_what_is_under_the_cursor_there(steps, zoom):
    camera, cursor = Camera(3, 40, -7), (211, 95)
    zoomed = camera.zoomed_by(steps, cursor)
    assert zoomed.zoom == zoom
    assert zoomed.affine(camera.to_world(cursor)) == pytest.approx(cursor, abs=0.5)


def test_fitting_enlarges_by_the_largest_whole_number_and_reduces_to_fill_the_room():
    assert fitted((10, 0, 40, 20), (240, 200), margin=10) == Camera(7, -55, 30)
    assert fitted((0, 0, 1024, 1024), (900, 788), margin=10) == Camera(0.75, 66, 10)


@pytest.mark.parametrize(("zoom", "steps", "then"), [(0.9, 1, 1), (0.55, -1, 0.5), (7, 1, 8), (7, -2, 5)])
def test_from_a_fitted_zoom_the_first_step_goes_to_the_nearest_one_that_way(zoom, steps, then):
    assert Camera(zoom).zoomed_by(steps, (0, 0)).zoom == then


@pytest.mark.parametrize(
    ("box", "paths"),
    [((2, 1, 2, 1), [A]), ((22, 1, 22, 1), []), ((57, 20, 57, 20), [B]), ((50, 0, 70, 5), [B, C])],
)
def test_sprites_are_found_by_their_rectangles_as_stored(box, paths):
    assert [sprite.path for sprite, _ in PageIndex(small_sheet().atlas, 0).touching(box)] == paths
