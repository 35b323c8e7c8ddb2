import numpy as np

from spritewright.core.assist.mirror_art import find_mirror_images, take_from_mirror_images
from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Point, Rectangle
from tests.support.fighter import character_sheet, fighter
from tests.support.loose_art import solid

RIGHT = [fighter(), fighter(sword=20)]
NOTES = {
    "right/0": Notes((36, 50), (Point("eye", 37.5, 23.5),)),
    "right/1": Notes((36, 50), (Rectangle("sword", 42, 38, 20, 2, (("damage", 1),)),)),
}


def test_mirrored_art_takes_the_markers_in_any_order_and_place():
    left = [RIGHT[1][:, ::-1], np.roll(RIGHT[0][:, ::-1], (3, -5), axis=(0, 1))]
    left[1][35, 36:39] = 255
    sheet = character_sheet({"right": RIGHT, "left": left}, NOTES)
    result = take_from_mirror_images(sheet.annotations, find_mirror_images(sheet, ["left/0", "left/1"]))
    assert result.notes("left/0") == Notes((44, 50), (Rectangle("sword", 18, 38, 20, 2, (("damage", 1),)),))
    assert result.notes("left/1") == Notes((39, 53), (Point("eye", 37.5, 26.5),))


def test_copies_symmetric_art_and_other_colours_are_no_mirror_images():
    block = solid(4, 4, 255)
    others = [RIGHT[0], block, fighter(tint=100)[:, ::-1], block * 0]
    sheet = character_sheet({"right": [RIGHT[0], block], "other": others}, NOTES)
    assert find_mirror_images(sheet, [f"other/{n}" for n in range(4)]) == {}
