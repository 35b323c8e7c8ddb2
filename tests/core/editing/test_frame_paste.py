import pytest

from spritewright.core.editing.frame_paste import copy_frames, paste_frames
from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Point, Rectangle
from tests.support.loose_art import loose_sheet, solid

IMAGES = dict.fromkeys("abwxyz", solid(20, 20, 255))


def test_frames_are_pasted_in_turn_and_spread_over_more_sprites():
    own = Point("own", 0, 0)
    notes = {
        "a": Notes(markers=(Point("m", 1, 1), Point("no", 1, 1))),
        "b": Notes(markers=(Point("m", 2, 2),)),
    }
    sheet = loose_sheet(IMAGES, {**notes, "w": Notes(markers=(Point("m", 9, 9), own))})
    result = paste_frames(sheet, copy_frames(sheet, "ab", {"m"}), "wxyz")
    assert [result.notes(path).marker("m").x for path in "wxyz"] == [1, 1, 2, 2]
    assert result.notes("w").markers == (Point("m", 1, 1), own)


@pytest.mark.parametrize(
    ("pivot", "mirror", "corner"),
    [(None, False, (6, 2)), (None, True, (11, 2)), ((12, 11), False, (13, 3)), ((12, 11), True, (8, 3))],
)
def test_markers_keep_their_distance_from_the_pivot_or_their_place_in_the_cell(pivot, mirror, corner):
    sheet = loose_sheet(IMAGES, {"a": Notes((5, 10), (Rectangle("m", 6, 2, 3, 4),)), "w": Notes(pivot)})
    result = paste_frames(sheet, copy_frames(sheet, "a"), "w", mirror)
    assert result.notes("w") == Notes(pivot, (Rectangle("m", *corner, 3, 4),))
