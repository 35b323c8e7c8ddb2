import ctypes

import pytest

from spritewright.editor.toolkit.desktop.base import Cursor, Desktop
from spritewright.editor.toolkit.desktop.placement import Area, Borders, place_on_screen
from spritewright.editor.toolkit.desktop.systems import attached
from spritewright.editor.toolkit.input import Input

MAIN, LEFT = Area(0, 30, 1920, 1050), Area(-1280, 0, 1280, 720)


@pytest.mark.parametrize(
    ("position", "size", "screens", "expected"),
    [
        (None, (1000, 600), [MAIN, LEFT], (460, 264, 1000, 600)),
        ((-1200, 50), (1000, 600), [MAIN, LEFT], (-1200, 50, 1000, 600)),
        ((-1200, 50), (1000, 600), [MAIN], (460, 264, 1000, 600)),
        ((-900, 0), (1000, 600), [MAIN, LEFT], (-1002, 20, 1000, 600)),
        ((0, 0), (4000, 3000), [MAIN], (2, 50, 1916, 1028)),
    ],
    ids=["first", "second screen", "screen gone", "straddling", "too large"],
)
def test_a_window_and_its_borders_lie_on_one_screen(position, size, screens, expected):
    assert place_on_screen(position, size, screens, Borders(2, 20, 2, 2)) == expected


def test_parts_of_a_notch_add_up_until_the_direction_changes():
    devices, steps = Input(), []
    for notches in (0.25, 0.5, 0, 0.5, 0.5, -0.5, -0.5, -2, *[1 / 6] * 6):
        devices.turn_wheel(notches)
        steps.append(devices.wheel)
    assert steps == [0, 0, 0, 1, 0, 0, -1, -2, 0, 0, 0, 0, 0, 1]


def test_a_resize_cursor_points_along_its_handle():
    found = [Cursor.towards(side) for side in ((1, 0), (1, 1), (-1, 0), (-1, -1), (0.1, -1))]
    assert found == [Cursor.EAST, Cursor.SOUTH_EAST, Cursor.WEST, Cursor.NORTH_WEST, Cursor.NORTH]


def test_a_missing_hook_leaves_a_plain_desktop(caplog):
    class Lacking(Desktop):
        def attach(self):
            ctypes.pythonapi.no_such_hook()

    assert type(attached(Lacking())) is Desktop
    assert "no_such_hook" in caplog.text
