"""The names, defaults and limits of `sprites2d`."""

import re

from spritewright.core import Annotations, Option, SpritewrightError, quoted

KEY = "sprites2d"
DIRECTIONS = ("north", "east", "south", "west")
SHEET, STILL, CHARACTER = FORMS = ("sheet", "still", "character")
FRAME_MS, STEP_MS, IDLE_FRAME, LAYER = "frameDurationMs", "stepDurationMs", "idleFrame", "layer"
MAX_SIDE = 4096
MAX_IMAGE_BYTES = 16 * 1024 * 1024
MAX_DURATION_MS = 60_000
MAX_DRAWN_LAYER = 999

CHARACTER_ROWS = ("south", "west", "east", "north")
CHARACTER_WALK = (2, 1, 0, 1)
CHARACTER_STANDING = 1
CHARACTER_CELL = 48

DEFAULTS = {FRAME_MS: 80, STEP_MS: 160, IDLE_FRAME: 0, LAYER: 0, "index": 0}
SETTINGS = (
    Option("width", CHARACTER_CELL, "Width on screen.", minimum=1, maximum=MAX_SIDE),
    Option("height", CHARACTER_CELL, "Height on screen.", minimum=1, maximum=MAX_SIDE),
    Option(FRAME_MS, DEFAULTS[FRAME_MS], "How long each frame shows.", minimum=1, maximum=MAX_DURATION_MS),
    Option(
        STEP_MS,
        DEFAULTS[STEP_MS],
        "How long a step keeps the walk going.",
        minimum=1,
        maximum=MAX_DURATION_MS,
    ),
    Option(IDLE_FRAME, DEFAULTS[IDLE_FRAME], "The frame shown at rest.", minimum=0),
    Option(LAYER, DEFAULTS[LAYER], "Higher layers draw later.", minimum=0, maximum=MAX_DRAWN_LAYER),
)
SETTINGS_OF = {
    SHEET: tuple(setting.name for setting in SETTINGS),
    STILL: ("width", "height", LAYER),
    CHARACTER: (LAYER,),
}


def settings_of(annotations: Annotations) -> dict[str, int]:
    """The engine's settings among a sheet's. A project may hold any text under their names."""
    settings = {}
    for name, value in annotations.settings.items():
        if name in SETTINGS_OF[SHEET]:
            try:
                settings[name] = int(value)
            except ValueError:
                message = f"expected a whole number, found {quoted(str(value))}"
                raise SpritewrightError(message, field=f"settings.{name}") from None
    return settings


def asset_fault(asset: str) -> str:
    """Why the engine would refuse an asset path, or nothing."""
    faults = {
        "is empty": not asset,
        "is not valid UTF-8": re.search("[\ud800-\udfff]", asset),
        "has a NUL in it": "\0" in asset,
        "has a backslash; use /": "\\" in asset,
        "is not relative to the assets folder": re.match(r"/|[A-Za-z][A-Za-z0-9+.-]*:", asset),
        "has a .. part": ".." in asset.split("/"),
    }
    return next((fault for fault, applies in faults.items() if applies), "")
