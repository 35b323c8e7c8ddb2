"""The manual's games hit once, follow a changed export, and keep the last good one over a broken one."""

import sys
from contextlib import ExitStack

import pytest

from tests.engines.studio import Studio, start_browser, start_csharp, start_love, start_pygame

ENGINES = {
    "LÖVE": (start_love, ["love"]),
    "pygame-ce": (start_pygame, ["pygame"]),
    "Mono": (start_csharp, ["csharp"]),
    "Phaser, PixiJS and a canvas": (start_browser, ["phaser4", "phaser3", "pixi", "json"]),
}


@pytest.mark.skipif(sys.platform != "linux", reason="these tests use X11 and process groups")
@pytest.mark.parametrize("engine", ENGINES)
def test_the_manuals_game_hits_once_and_follows_the_export(engine, tmp_path):
    start, names = ENGINES[engine]
    studio, green, teal = Studio(tmp_path, names), (10, 200), (60, 120)
    studio.export(116, green)
    with ExitStack() as stack:
        start(studio, stack)
        studio.wait_for(116, green)

        studio.export(150, green)
        assert not any(studio.wait_for(150, green).values())
        studio.export(150, teal, max_size=200)
        assert len(list((tmp_path / names[0]).rglob("hero*.png"))) > 1
        complaints = studio.wait_for(150, teal)

        for cut in ("metadata", "image"):
            studio.export(160, green, cut=cut)
            complaints = studio.wait_for(150, teal, complaints)
        studio.export(160, green, shows_coin=True)
        studio.wait_for(130, green)
