"""Packed art in real LÖVE, drawn with linear filtering at a fractional position and scale."""

import numpy as np
import pytest

from tests.engines import games
from tests.support.loose_art import framed, solid
from tests.support.projects import save_image, save_project

WHITE, RED, BLUE = (255, 255, 255, 255), (255, 0, 0, 255), (0, 0, 255, 255)
SIDE = 96
GAME = """
love.graphics.setDefaultFilter("linear")
local sheet = require("spritewright_runtime").load("art.lua")

-- Saves a picture of the sprite over a colour, repeated `across` times, and `step` pixels apart.
function shoot(path, background, across, step)
  local canvas = love.graphics.newCanvas(SIDE, SIDE)
  canvas:renderTo(function()
    love.graphics.clear(background)
    love.graphics.push()
    love.graphics.translate(4.3, 4.6)
    love.graphics.scale(3.3)
    for i = 0, across - 1 do sheet:actor(path, i * step, 0):draw() end
    love.graphics.pop()
  end)
  local file = assert(io.open(path .. ".rgba", "wb"))
  file:write(canvas:newImageData():getString())
  file:close()
end
"""


@pytest.fixture
def shoot(love_display, tmp_path):
    """Gives the picture of each sprite of `out/art.lua` over its background."""

    def run(backgrounds, across=1, step=0):
        folder = tmp_path / "out"
        lines = [
            f'shoot("{path}", {{{r / 255}, {g / 255}, {b / 255}, 1}}, {across}, {step})'
            for path, (r, g, b, _) in backgrounds.items()
        ]
        main = "\n".join([f"local SIDE = {SIDE}", GAME, *lines, "os.exit(0)"])
        command, environment = games.love_game(folder, main, love_display)
        games.output_of(command, folder, environment)
        return {
            path: np.fromfile(folder / f"{path}.rgba", np.uint8).reshape(SIDE, SIDE, 4).astype(int)
            for path in backgrounds
        }

    return run


def ring(colour, side):
    """With black under its clear pixels, as drawing programs save it."""
    distance = np.hypot(*(np.indices((side, side)) - (side - 1) / 2))
    return solid(side, side, colour) * ((side / 4 < distance) & (distance < side / 2))[:, :, np.newaxis]


def export_frames(cli, folder, frames, how="pack", *flags):
    for path, pixels in frames.items():
        save_image(folder / "frames" / path, pixels)
    destination = [folder / "out/art.lua", "--set", "runtime=true"]
    export = {"format": "love", "path": "out/art.lua", "options": {"runtime": True}}
    if how == "project":
        outcome = cli("build", save_project(folder, exports=[export]))
    else:
        outcome = cli(how, folder / "frames", *destination, *flags)
    assert outcome.code == 0, outcome.err


@pytest.mark.parametrize("how", ["pack", "convert", "project"])
def test_default_packing_shows_no_neighbour_and_no_fringe(cli, shoot, tmp_path, how):
    """Over its own colour a sprite must vanish. Some lie at the page's edge, and some fill their frames."""
    frames, colours = {}, {}
    for number, colour in enumerate([WHITE, RED, BLUE] * 2):
        side = 8 + number
        shapes = {"square": solid(side, side, colour), "ring": framed(ring(colour, side + 4), 2, 1, 3, 2)}
        for shape, pixels in shapes.items():
            frames[f"{shape}-{'abcdef'[number]}.png"] = pixels
            colours[f"{shape}-{'abcdef'[number]}.png"] = colour
    export_frames(cli, tmp_path, frames, how)

    over_own, over_black = shoot(colours), shoot(dict.fromkeys(colours, (0, 0, 0, 255)))

    for path, colour in colours.items():
        assert abs(over_own[path] - colour).max() <= 1, path
        # It was drawn, and filtered.
        assert len(np.unique(over_black[path][:, :, :3])) > 2, path
        assert over_black[path][:, :, :3].max() == 255, path


def test_extruded_tiles_have_no_seams(cli, shoot, tmp_path):
    tiles = {"white.png": solid(8, 8, WHITE), "red.png": solid(8, 8, RED), "blue.png": solid(8, 8, BLUE)}
    export_frames(cli, tmp_path, tiles, "pack", "--extrude", "1")
    for path, picture in shoot(dict.fromkeys(tiles, (0, 255, 0, 255)), across=3, step=8).items():
        assert (picture[5:30, 5:83] == tiles[path][0, 0]).all(), path
