"""Starting the programs that run the runtime helpers."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.support import browser, needs

NODE_MODULES = Path(__file__).parent / "node_modules"
WEB = Path(__file__).parent / "web"
WEB_ENGINES = {
    "phaser4": NODE_MODULES / "phaser/dist/phaser.min.js",
    "phaser3": NODE_MODULES / "phaser3/dist/phaser.min.js",
    "pixi": NODE_MODULES / "pixi.js/dist/pixi.min.js",
}
PYGAME_ENVIRONMENT = {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}

_LOVE_CONFIGURATION = """
function love.conf(t)
  t.modules.audio, t.modules.joystick, t.window.width, t.window.height = false, false, 240, 160
end
function love.errorhandler(message)
  io.stderr:write(tostring(message), "\\n")
  os.exit(1)
end
"""


def from_npm(path):
    if not path.exists():
        needs.unavailable(f"{path.name} is not installed: run npm install in tests/engines")
    return path


def love_game(folder, main, display):
    """Makes the folder a game, and returns the command and the environment that run it there."""
    (folder / "main.lua").write_text(main, encoding="utf-8")
    (folder / "conf.lua").write_text(_LOVE_CONFIGURATION)
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"), str(folder))
    return [needs.program("love"), "."], homes | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}


def web_game(folder, engine, code):
    """Makes the folder a page that loads the engine, if any, and runs the code as a module."""
    shutil.copy(WEB / "job.html", folder / "index.html")
    (folder / "engine.js").write_bytes(from_npm(WEB_ENGINES[engine]).read_bytes() if engine else b"")
    (folder / "game.js").write_text(code, encoding="utf-8")


def run_web_games(site, names):
    """What the game in each of these folders of the site posts, by name. One browser runs them all."""
    shutil.copy(WEB / "jobs.html", site)
    (site / "jobs.json").write_text(json.dumps(list(names)))
    return browser.run_page(site, "jobs.html")


def mono_program(folder, *sources):
    """Compiles C# 6 with every warning an error, and returns the command that runs it."""
    flags = "-warn:4", "-warnaserror", "-langversion:6", "-out:game.exe"
    output_of([needs.program("mcs"), *flags, *sources], folder)
    return [needs.program("mono"), "game.exe"]


def output_of(command, folder, environment=None):
    environment = os.environ | (environment or {})
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout
