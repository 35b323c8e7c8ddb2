import json

import numpy as np
import pytest
from PIL import Image, ImageDraw

from spritewright.core.editing.naming import animations_from_names
from tests.support.projects import save_frames, save_image


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("Attack1_0.png|Attack1_1.png|Attack2_0.png|Attack2_1.png", {"Attack1": 2, "Attack2": 2}),
        ("Attack10000|Attack10001|Attack20000|Attack20001|Attack20002", {"Attack1": 2, "Attack2": 3}),
        ("idle0000|idle0001|idle instance 10000|idle instance 10001", {"idle": 2, "idle instance 1": 2}),
        ("Mr. X hey0000|Mr. X hey0001|Mr. X ho0000|Mr. X ho0001", {"Mr. X hey": 2, "Mr. X ho": 2}),
        ("Symbol 9 copy0009|Symbol 9 copy0010", {"Symbol 9 copy": 2}),
        ("render_00000.png|render_00001.png|render_00002.png", {"render": 3}),
        ("shot20240131.png|shot20250201.png", {"shot": 2}),
        ("walk/0_0.png|walk/0_1.png|walk/1_0.png|walk/1_1.png", {"walk_0": 2, "walk_1": 2}),
        ("Hit2 (1).PNG|Hit2 (2).PNG|run.001|run.002", {"Hit2": 2, "run": 2}),
    ],
)
def test_only_the_frame_number_is_taken_off_a_name(names, expected):
    assert {a.name: len(a.frames) for a in animations_from_names(names.split("|"))} == expected


def test_things_that_are_merely_numbered_are_not_animated_unasked(tmp_path, cli):
    stems = "cardClubs", "dice_", "blue_button0", "cards/c", "card_flip_", "die_", "coin"
    save_frames(tmp_path, *(f"{stem}{number}.png" for stem in stems for number in (1, 2)))
    for number in (1, 2, 3):
        face = Image.new("RGBA", (32, 32))
        ImageDraw.Draw(face).rounded_rectangle((0, 0, 31, 31), 6, "white")
        ImageDraw.Draw(face).text((12, 10), str(number), "black")
        save_image(tmp_path / f"dieWhite{number}.png", np.asarray(face))
    assert cli("init", tmp_path).code == 0
    made = json.loads(cli("info", tmp_path, "--json").out)["animations"]
    assert {animation["name"] for animation in made} == {"card_flip", "die", "coin"}
