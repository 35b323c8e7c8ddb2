import math

from spritewright.core.rendering.colours import marker_colour


def test_no_other_name_has_nearly_the_colour_of_the_hitbox_or_the_hurtbox():
    others = {marker_colour(f"marker{number}") for number in range(200)} | {marker_colour("gun_barrel")}
    assert len(others) > 16
    for name in "hitbox", "hurtbox":
        assert min(math.dist(marker_colour(name), other) for other in others) > 35
