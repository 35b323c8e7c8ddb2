import numpy as np
import pytest

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.options import resolve_options
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import get_format
from spritewright.plugins.sheet.directions import unit_frame
from spritewright.plugins.sheet.team_colour import turn_hue
from spritewright.samples.catalogue import DATA
from tests.support.games import info
from tests.support.previews import advance

SAMPLE = DATA / "glob2/unit.sheet"


@pytest.mark.parametrize(
    ("team", "expected"),
    [
        ((255, 0, 0), [(255, 50, 50), (100, 19, 19), (200, 39, 69)]),
        ((0, 0, 255), [(50, 50, 255), (19, 19, 100), (39, 69, 200)]),
        ((255, 255, 0), [(255, 255, 50), (100, 100, 19), (200, 170, 39)]),
        ((51, 255, 153), [(50, 255, 153), (19, 100, 60), (39, 200, 90)]),
    ],
)
def test_hues_turn_as_measured_in_the_game(team, expected):
    pixels = np.array([[(51, 255, 153, 1), (20, 100, 60, 2), (40, 200, 90, 3), (128, 128, 128, 4)]], np.uint8)
    turned = turn_hue(pixels, team)[0].astype(int)
    assert np.abs(turned[:3, :3] - expected).max() <= 1
    assert turned[3].tolist() == [128, 128, 128, 4]
    assert turned[:, 3].tolist() == [1, 2, 3, 4]


def test_the_frame_follows_direction_and_progress():
    assert unit_frame(256, 32, direction=3, progress=100) == 364
    assert unit_frame(256, 32, direction=8, progress=100) == 256 + 3 * 32


def test_the_real_worker_walks_east_centred_on_its_tile(corpus):
    preview = get_format("sheet").preview(read_sheet(corpus / "glob2/unit.sheet"))
    figure = advance(preview, 400, {"set": 1, "speed": 10}, keys=("right",)).items[-1]
    assert (figure.sprite, figure.x, figure.y) == ("unit364.png", 32 - 3, 32 - 3)


def test_both_layers_are_drawn_in_the_teams_colour():
    preview = get_format("sheet").preview(read_sheet(SAMPLE))
    blue = {"controls": {"team": "#0000ff"}, "keys": ("up", "left")}
    figure = advance(preview, 0, **blue).items[-1]
    assert figure.sprite == "unit0.png"
    colours = {tuple(pixel) for pixel in figure.picture.pixels().reshape(-1, 4).tolist()}
    assert colours >= {(51, 51, 255, 255), (0, 0, 0, 0x58)}
    assert advance(preview, 0, **blue).items[-1].picture is figure.picture


def test_a_range_splits_into_directions_and_poses():
    sheet, (split,) = read_sheet(SAMPLE), get_format("sheet").commands
    annotations = split.run(sheet, resolve_options(split.options, {"name": "fly", "first": 64}, ""))
    assert [a.name for a in annotations.animations] == [
        f"fly_{way}" for way in ["nw", "n", "ne", "e", "se", "s", "sw", "w"]
    ]
    assert [f.sprite for f in annotations.animation("fly_e").frames] == [
        f"unit{n}.png" for n in range(88, 96)
    ]
    assert annotations.pivot("unit64.png") == (16, 16)
    with pytest.raises(SpritewrightError, match="the last frame is 127"):
        split.run(sheet, resolve_options(split.options, {"first": 65}, ""))


def test_sprat_gets_the_timing_and_the_centre(cli, tmp_path):
    assert cli("convert", SAMPLE, tmp_path / "unit.sprat", "--read", "poses=8").code == 0
    exported = info(cli, tmp_path / "unit.sprat")
    assert [animation["durations_ms"] for animation in exported["animations"]] == [[40] * 8] * 16
    assert exported["sprites"][0]["pivot"] == [19, 19]
