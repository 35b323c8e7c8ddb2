"""A pet as its players show it."""

import math
from bisect import bisect_right
from itertools import accumulate

from spritewright.core import Option, Sheet, game
from spritewright.plugins.pet.layout import CELL_H, CELL_W, IDLE, LEFT, LOOK, RIGHT, ROWS, Row
from spritewright.plugins.shared.frame_grids import sprite_prefix
from spritewright.plugins.shared.model_terms import Vec

_BORDER = 24
_WIDTH, _HEIGHT = CELL_W + 2 * _BORDER, CELL_H + 2 * _BORDER
_DEAD_ZONE = 32
_SWEEP_AFTER_MS = 6000
_TERMINAL_SLOWDOWN = 6
_TERMINAL_REPEATS = 3
_BY_NAME = {row.name: row for row in ROWS}
_BY_KEY = {"left": LEFT, "right": RIGHT, "up": _BY_NAME["jumping"], "down": _BY_NAME["waving"]}

Pose = tuple[Row, int]


class PetPreview(game.Preview):
    """The pet as the desktop or the terminal player shows it."""

    hint = "Left and right run, up jumps, down waves."
    controls = (
        Option("state", IDLE.name, "What the pet is doing.", tuple(_BY_NAME)),
        Option(
            "player", "desktop", "The terminal idles slowly and never looks round.", ("desktop", "terminal")
        ),
    )

    def __init__(self, sheet: Sheet) -> None:
        self._sprites = sheet.atlas.sprites
        self._prefix = sprite_prefix(sheet.atlas, IDLE.sprites[0])
        self._can_look = self._prefix + LOOK.sprites[0] in self._sprites
        if self._can_look:
            self.hint += " When idle it looks at the pointer, or without one looks round after 6 s."
        self._state = IDLE
        self._elapsed_ms = 0.0

    def advance(self, elapsed_ms: float, inputs: game.Inputs) -> game.Scene:
        controls = inputs.controls
        state = _BY_KEY[inputs.keys[-1]] if inputs.keys else _BY_NAME[str(controls["state"])]
        self._elapsed_ms = self._elapsed_ms + elapsed_ms if state is self._state else 0
        self._state = state
        row, frame = (
            self._in_terminal() if controls["player"] == "terminal" else self._on_desktop(inputs.pointer)
        )
        path = self._prefix + row.sprites[frame]
        figures = (game.Figure(path, _BORDER, _BORDER, CELL_W, CELL_H),) if path in self._sprites else ()
        return game.Scene(_WIDTH, _HEIGHT, figures, f"{row.name} {frame}")

    def _on_desktop(self, pointer: Vec | None) -> Pose:
        if self._state is not IDLE or not self._can_look:
            return _pose(self._state, self._elapsed_ms)
        if pointer is not None:
            across, up = pointer[0] - _WIDTH / 2, _HEIGHT / 2 - pointer[1]
            if math.hypot(across, up) > _DEAD_ZONE:
                self._elapsed_ms = 0
                return LOOK, round(math.atan2(across, up) / math.tau * len(LOOK.cells)) % len(LOOK.cells)
        moment = self._elapsed_ms % (_SWEEP_AFTER_MS + sum(LOOK.durations_ms))
        return _pose(IDLE, moment) if moment < _SWEEP_AFTER_MS else _pose(LOOK, moment - _SWEEP_AFTER_MS)

    def _in_terminal(self) -> Pose:
        busy_ms = 0 if self._state is IDLE else _TERMINAL_REPEATS * sum(self._state.durations_ms)
        if self._elapsed_ms < busy_ms:
            return _pose(self._state, self._elapsed_ms)
        return _pose(IDLE, (self._elapsed_ms - busy_ms) / _TERMINAL_SLOWDOWN)


def _pose(row: Row, moment_ms: float) -> Pose:
    ends = list(accumulate(row.durations_ms))
    return row, bisect_right(ends, moment_ms % ends[-1])
