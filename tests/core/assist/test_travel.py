"""Working out travel from a planted foot."""

import numpy as np

from spritewright.core.assist.travel import travel_from_foot
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.atlas import Atlas, Region, Sprite
from spritewright.core.model.sheet import Sheet
from tests.support.loose_art import page_of


def walker(*feet):
    """A figure with a foot on the ground at each x of a frame. A negative x is a foot that is lifted."""
    page = np.zeros((40, 40 * len(feet), 4), np.uint8)
    for index, xs in enumerate(feet):
        page[4:30, 40 * index + 16 : 40 * index + 24] = 255
        for x in xs:
            page[30 : 40 if x > 0 else 36, 40 * index + abs(x) : 40 * index + abs(x) + 4] = 255
    sprites = {str(at): Sprite(str(at), 40, 40, Region(0, 40 * at, 0, 40, 40)) for at in range(len(feet))}
    walk = Animation("walk", tuple(map(Frame, sprites)))
    return Sheet(Atlas((page_of(page, "walk.png"),), sprites), Annotations(animations=(walk,)))


def test_travel_comes_from_whichever_foot_is_on_the_ground():
    sheet = walker((28, 8), (23, -13), (18,), (-14, -22), (13, -23))
    travel = travel_from_foot(sheet, "walk", range(5), "")
    assert [it.move[0] for it in travel.annotations.animation("walk").frames] == [5, 5, 5, 5, 5]
    assert travel.unplanted == (3, 4)


def test_a_loop_whose_feet_agree_on_no_pace_gets_no_travel():
    sheet = walker((20,), (15,), (17,), (26,), (25,))
    travel = travel_from_foot(sheet, "walk", range(5), "")
    assert (travel.annotations, travel.unplanted) == (sheet.annotations, (0, 1, 2, 3, 4))
