"""Runs the manual's games in their real engines, and changes their exports under them.

Each game prints lines of its name and six numbers: the left of the slime's hurtbox, the red and green of the
slime's middle pixel, whether the hero's hurtbox is outlined, the hits so far, and the complaints so far.
"""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from queue import Queue

import numpy as np
from msgspec.structs import replace

from spritewright.core.formats.export import plan_export
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.formats.registry import get_format
from spritewright.core.model.animation import Frame
from spritewright.core.model.annotations import Notes
from spritewright.core.model.markers import Rectangle
from spritewright.core.model.packing import Packing
from spritewright.core.model.picture import DrawnPicture
from spritewright.core.storage.write_files import write_files
from tests.engines import games
from tests.support import browser
from tests.support.awkward_sheets import HERO
from tests.support.display import virtual_display
from tests.support.pages import blocks_of, documented_code
from tests.support.projects import load_image

PROBES = Path(__file__).parent / "live"
EXPORTS = {
    "love": ("hero.lua", "love", {}),
    "pygame": ("hero.json", "json", {"language": "python"}),
    "csharp": ("Content/hero.json", "json", {"language": "csharp"}),
    "phaser4": ("hero.json", "phaser", {}),
    "phaser3": ("hero.json", "phaser", {}),
    "pixi": ("hero.json", "pixi", {}),
    "json": ("hero.json", "json", {}),
}
WEB_PROBES = {
    "phaser": """
        const game = new Phaser.Game({ type: Phaser.WEBGL, width: 240, height: 160, pixelArt: true,
          banner: false, audio: { noAudio: true }, fps: { smoothStep: false }, scene: Level });
        game.events.on("postrender", () => {
          const { hero, slime } = game.scene.scenes[0];
          if (hero) report(game.canvas, hero, slime);
        });""",
    "pixi": "app.ticker.add(() => report(app.canvas, hero, slime), null, PIXI.UPDATE_PRIORITY.UTILITY);",
    "json": "setInterval(() => report(context.canvas, hero, slime), 100);",
}


@cache
def version(left, colour, shows_coin=False):
    """The sample in one flat colour, with a box on the slime, and another further right on a coin."""
    sheet = read_sheet(HERO)
    pixels = load_image(HERO.with_suffix(".png"))
    pixels = np.where(pixels[:, :, 3:] > 0, np.uint8((*colour, 0, 255)), np.uint8(0))
    page = sheet.atlas.pages[0]
    page = replace(page, picture=DrawnPicture(page.width, page.height, lambda: pixels))
    slime = Notes((20, 38), (Rectangle("hurtbox", left - 105, 20, 18, 18),))
    notes = {path: slime for path in sheet.atlas.sprites if path.startswith("slime/")}
    notes["coin/spin_01.png"] = Notes((8, 15), (Rectangle("hurtbox", 13, 0, 4, 4),))
    animations = [
        replace(it, frames=(Frame("coin/spin_01.png"),)) if shows_coin and it.name == "slime_idle" else it
        for it in sheet.annotations.animations
    ]
    annotations = replace(sheet.annotations.with_notes(notes), animations=tuple(animations))
    return replace(sheet, atlas=replace(sheet.atlas, pages=(page,)), annotations=annotations)


class Studio:
    """Exports for some games, each in a folder of its name, and listens to what they report."""

    def __init__(self, folder, names):
        self.folder, self.names, self.lines = folder, names, Queue()
        self.latest = dict.fromkeys(names, (0,) * 6)

    def export(self, left, colour, shows_coin=False, max_size=2048, cut=None):
        """`cut` names the kind of file that is only half written."""
        for name in self.names:
            path, format_name, options = EXPORTS[name]
            sheet, options = version(left, colour, shows_coin), options | {"runtime": True}
            destination = self.folder / name / path
            plan = plan_export(
                sheet, destination, get_format(format_name), options, Packing(max_size=max_size)
            )
            files = plan.contents()
            image = next(file for file in files if file.suffix == ".png")
            files[image] += f"colour {colour[0]} {colour[1]}".encode()
            if cut:
                damaged = image if cut == "image" else destination
                files[damaged] = files[damaged][: len(files[damaged]) // 2]
            write_files(files)
            for page in set(destination.parent.glob("hero*.png")) - files.keys():
                page.unlink()  # As a build does.

    def wait_for(self, left, colour, complaints=None):
        """Until every game shows this and has hit once. With `complaints`, no game may show anything else."""

        def is_there(name):
            *shown, said = self.latest[name]
            return shown == [left, *colour, 1, 1] and (not complaints or said > complaints[name])

        deadline = time.monotonic() + browser.PATIENCE_SECONDS / 5
        while not all(map(is_there, self.names)):
            assert time.monotonic() < deadline, self.latest
            if self.lines.empty():
                time.sleep(0.01)
                continue
            name, *words = self.lines.get().decode().split()
            assert name in self.names, " ".join(words)
            self.latest[name] = tuple(map(int, words))
            assert not complaints or self.latest[name][:3] == (left, *colour)
        return {name: numbers[-1] for name, numbers in self.latest.items()}

    @contextmanager
    def running(self, name, command, environment=None):
        environment = os.environ | (environment or {})
        with subprocess.Popen(
            command, cwd=self.folder / name, env=environment, stdout=subprocess.PIPE
        ) as game:

            def listen():
                for line in game.stdout:
                    self.lines.put(line)
                self.lines.put(b"failed the game has ended")

            listener = threading.Thread(target=listen)
            listener.start()
            try:
                yield
            finally:
                game.kill()
                listener.join()


def start_love(studio, stack):
    main = documented_code("love.md", "lua") + (PROBES / "probe.lua").read_text(encoding="utf-8")
    game = games.love_game(studio.folder / "love", main, stack.enter_context(virtual_display(320, 240)))
    stack.enter_context(studio.running("love", *game))


def start_pygame(studio, stack):
    shutil.copy(PROBES / "probe.py", studio.folder / "pygame")
    (studio.folder / "pygame/game.py").write_text(documented_code("pygame.md", "py"), encoding="utf-8")
    stack.enter_context(studio.running("pygame", [sys.executable, "probe.py"], games.PYGAME_ENVIRONMENT))


def start_csharp(studio, stack):
    folder = studio.folder / "csharp"
    code = next(text for language, text in blocks_of("docs/runtime.md") if language == "csharp")
    (folder / "Fight.cs").write_text(code, encoding="utf-8")
    command = games.mono_program(folder, "Fight.cs", "Content/SpritewrightRuntime.cs", PROBES / "Probe.cs")
    stack.enter_context(studio.running("csharp", command))


def start_browser(studio, stack):
    for name in studio.names:
        folder, format_name = studio.folder / name, EXPORTS[name][1]
        engine = games.WEB_ENGINES.get(name)
        (folder / "engine.js").write_bytes(games.from_npm(engine).read_bytes() if engine else b"")
        code = documented_code(f"{format_name}.md", "js") + WEB_PROBES[format_name]
        (folder / "game.js").write_text(code, encoding="utf-8")
        shutil.copy(PROBES / "page.html", folder / "index.html")
    frames = "".join(f'<iframe src="{name}/index.html"></iframe>' for name in studio.names)
    (studio.folder / "games.html").write_text(f"<!doctype html>{frames}")
    stack.enter_context(browser.open_page(studio.folder, "games.html", studio.lines))
