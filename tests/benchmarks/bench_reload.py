"""How soon a running game shows a box saved in the real editor, or art that `build --watch` picks up."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from msgspec.structs import replace

from tests.benchmarks.measure import Figure, ms
from tests.engines.studio import EXPORTS, Studio, start_browser, start_love, start_pygame, version
from tests.gui.driver import Editor
from tests.support.awkward_sheets import animation, export
from tests.support.display import virtual_display

GAMES = {
    "Phaser 4": (start_browser, "phaser4"),
    "LÖVE": (start_love, "love"),
    "pygame-ce": (start_pygame, "pygame"),
}
ROUNDS, LEFT, COLOUR, SLIME = 5, 116, (10, 200), "slime/idle_01.png"
PROGRAM = shutil.which("spritewright", path=Path(sys.executable).parent)


def make_project(folder, name):
    """The sample, with a slime that stands still, and one export for the game."""
    sheet = version(LEFT, COLOUR)
    animations = sheet.annotations.animation("attack"), animation("slime_idle", SLIME)
    export(
        replace(sheet, annotations=replace(sheet.annotations, animations=animations)),
        folder / "art/hero.json",
        "json",
    )
    subprocess.run([PROGRAM, "init", folder / "art/hero.json"], check=True, capture_output=True)
    (project,) = folder.glob("art/*.spritewright.json")
    path, format_name, options = EXPORTS[name]
    exports = [{"format": format_name, "path": f"../{name}/{path}", "options": options | {"runtime": True}}]
    project.write_text(
        json.dumps(json.loads(project.read_bytes()) | {"exports": exports, "export_on_save": True})
    )
    subprocess.run([PROGRAM, "build", project], check=True, capture_output=True)
    return project


def saves(studio, project):
    with virtual_display() as display, Editor(display, project) as editor:
        editor.idle()
        editor.click(editor.animation_row("slime_idle"))
        for step in range(ROUNDS):
            editor.idle()
            if editor.ask("app.dialogs.is_open"):  # The first export lists its losses.
                editor.key("Return")
            before = editor.marker("hurtbox", SLIME)["x"]
            editor.drag(
                editor.on_sprite(before + 9, 26), editor.on_sprite(before + (5 if step % 2 else 13), 26)
            )
            left = editor.marker("hurtbox", SLIME)["x"] + 105
            assert left != before + 105, "the drag moved nothing"
            start = time.perf_counter()
            editor.send("key", "ctrl+s", frames=0)
            studio.wait_for(left, COLOUR)
            yield time.perf_counter() - start


def repaints(studio, project):
    left = next(iter(studio.latest.values()))[0]
    with subprocess.Popen(
        [PROGRAM, "build", "--watch", project], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as watch:
        try:
            for step in range(ROUNDS + 1):
                colour = 20 + step, 100
                image = version(LEFT, colour).atlas.pages[0].picture.encoded(".png")
                start = time.perf_counter()
                project.with_name("hero.png").write_bytes(image)
                studio.wait_for(left, colour)
                if step:  # The first also waits for the watch to start.
                    yield time.perf_counter() - start
                time.sleep(0.33)
        finally:
            watch.kill()


def run():
    for title, (start, name) in GAMES.items():
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as stack:
            stack.enter_context(patch.dict(os.environ, SPRITEWRIGHT_HOME=f"{folder}/home"))
            studio, project = Studio(Path(folder), [name]), make_project(Path(folder), name)
            start(studio, stack)
            studio.wait_for(LEFT, COLOUR)
            for change, measure in (("A saved box", saves), ("Repainted art", repaints)):
                times = list(measure(studio, project))
                value = f"{ms(statistics.median(times))}, at worst {ms(max(times))}"
                yield Figure(f"{change} in {title}", value, target="1 s", met=max(times) <= 1)
