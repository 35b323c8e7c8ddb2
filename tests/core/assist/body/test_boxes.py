import numpy as np
import pytest
from msgspec.structs import replace

from spritewright.core.assist.body.boxes import fit_beyond, fit_body, fit_inside
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Rectangle
from spritewright.core.workflows.open import open_path
from tests.support.fighter import BODY, boxes_of, character_sheet, fighter, read_strips

MOVES = {
    "idle": [fighter(), fighter(sword=7), fighter()],
    "slash": [fighter(sword=0), fighter(sword=20, smear=True), fighter()],
    "thrust": [fighter(sword=2), fighter(sword=10), fighter(sword=30), fighter(sword=28)],
}


def with_bodies(sheet):
    return replace(sheet, annotations=fit_body(sheet, list(sheet.atlas.sprites), "body"))


def test_the_body_is_fitted_without_sword_or_smear():
    sheet = with_bodies(character_sheet(MOVES))
    assert boxes_of(sheet.annotations, "body") == dict.fromkeys(sheet.atlas.sprites, BODY)


def test_one_frame_is_judged_against_the_whole_character_and_keeps_its_values():
    old = Rectangle("body", 0, 0, 1, 1, (("armour", 2),))
    result = fit_body(character_sheet(MOVES, {"slash/1": Notes(markers=(old,))}), ["slash/1"], "body")
    assert boxes_of(result, "body") == {"slash/1": BODY}
    assert result.notes("slash/1").marker("body").values == old.values


def test_a_second_character_in_the_sheet_has_its_own_colours():
    sheet = with_bodies(character_sheet({**MOVES, "other": [fighter(dx=-9, tint=100)] * 2}))
    assert boxes_of(sheet.annotations, "body")["other/0"] == (21, 20, 33, 50)


def test_a_white_flash_has_a_body_and_a_blank_frame_has_none():
    flash = np.where(fighter()[..., 3:] > 0, np.uint8(255), fighter())
    sheet = with_bodies(character_sheet({"hit": [fighter(), fighter(), fighter(), flash, fighter() * 0]}))
    assert boxes_of(sheet.annotations, "body") == {f"hit/{n}": BODY for n in range(4)}


def test_a_real_players_long_thin_legs_are_body_on_every_frame(corpus):
    sheet = with_bodies(open_path(corpus / "aseprite/platformer/player.aseprite").sheet)
    assert {bottom for *_, bottom in boxes_of(sheet.annotations, "body").values()} == {63, 64}


def test_a_loose_region_closes_on_the_art_inside_it():
    sheet, paths = character_sheet(MOVES), ["idle/0", "slash/1", "lost"]
    assert boxes_of(fit_inside(sheet, paths, "m", (50.2, 5, 79, 59)), "m") == {"slash/1": (50, 10, 70, 46)}
    assert boxes_of(fit_body(sheet, paths[:1], "m", (0, 0, 80, 44)), "m") == {"idle/0": (30, 20, 42, 44)}


def test_the_swing_is_the_smear_or_else_the_farthest_reach():
    sheet = with_bodies(character_sheet(MOVES))
    assert boxes_of(fit_beyond(sheet, list(sheet.atlas.sprites), "hit", "body"), "hit") == {
        "slash/1": (52, 10, 70, 46),
        "thrust/2": (42, 38, 72, 40),
        "thrust/3": (42, 38, 70, 40),
    }


def test_a_thin_trail_tells_the_swing_from_a_weapon_that_is_held_out():
    trailing = fighter(sword=29)
    trailing[20:38, 68] = 0, 255, 255, 255
    sheet = with_bodies(character_sheet({**MOVES, "cut": [fighter(), trailing, fighter(sword=30)]}))
    swung = fit_beyond(sheet, ["cut/0", "cut/1", "cut/2"], "hit", "body")
    assert boxes_of(swung, "hit") == {"cut/1": (42, 20, 71, 40)}


@pytest.mark.parametrize(
    ("name", "beyond", "message"), [("hit", "bdy", 'mean "body"'), ("body", "body", "own")]
)
def test_the_swing_needs_another_marker_to_reach_beyond(name, beyond, message):
    with pytest.raises(SpritewrightError, match=message):
        fit_beyond(with_bodies(character_sheet(MOVES)), ["slash/1"], name, beyond)


def test_a_real_warrior_has_a_body_on_every_frame_and_a_swing_on_its_smears(corpus):
    sheet = with_bodies(character_sheet(read_strips(corpus / "art/warrior-strips")))
    bodies = boxes_of(sheet.annotations, "body")
    assert len(bodies) == 56
    assert all(right - left <= 48 and 99 <= bottom <= 104 for left, _, right, bottom in bodies.values())
    swings = boxes_of(fit_beyond(sheet, [path for path in bodies if "Attack" in path], "hit", "body"), "hit")
    assert sorted(swings) == ["Attack1/4", "Attack2/2", "Attack2/3", "Attack3/4", "Attack3/5"]
