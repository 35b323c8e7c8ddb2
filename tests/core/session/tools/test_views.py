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


def test_fitting_centres_at_the_largest_step_that_shows_everything():
    assert fitted((10, 0, 40, 20), (240, 200), margin=10) == Camera(6, -30, 40)


@pytest.mark.parametrize(
    ("box", "paths"),
    [((2, 1, 2, 1), [A]), ((22, 1, 22, 1), []), ((57, 20, 57, 20), [B]), ((50, 0, 70, 5), [B, C])],
)
def test_sprites_are_found_by_their_rectangles_as_stored(box, paths):
    assert [sprite.path for sprite, _ in PageIndex(small_sheet().atlas, 0).touching(box)] == paths
