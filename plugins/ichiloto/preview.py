"""A small walled field on which the arrow keys walk the player."""

import math
from contextlib import suppress

from spritewright.core import Option, Sheet, UsageError, game
from spritewright.plugins.ichiloto import fields
from spritewright.plugins.ichiloto.fields import CHARACTER, CHARACTER_CELL, DEFAULTS, DIRECTIONS
from spritewright.plugins.ichiloto.reader import Player, sprite_path
from spritewright.plugins.ichiloto.walking import CharacterWalk, Walk
from spritewright.plugins.shared.frame_grids import sprite_prefix

_CELL = 10, 20
_MOVES = {"up": ("north", 0, -1), "right": ("east", 1, 0), "down": ("south", 0, 1), "left": ("west", -1, 0)}
_GRASS, _PATH, _WALL, _WALL_TOP = (
    (78, 128, 74, 255),
    (88, 140, 82, 255),
    (62, 60, 76, 255),
    (104, 102, 122, 255),
)
_LONGEST_PAUSE_MS = 10_000


class FieldPreview(game.Preview):
    """The player on a small field, walked as the engine would."""

    hint = "The arrow keys walk."
    controls = (
        Option("repeat", 100, "Milliseconds between steps while a key is held.", minimum=10, maximum=2000),
    )

    def __init__(self, sheet: Sheet, player: Player) -> None:
        settings = _usable_settings(sheet)
        self._sprites = sheet.atlas.sprites
        self._prefix = sprite_prefix(sheet.atlas, sprite_path("north", 0))
        self._counts = {way: len(player.frames(way)) for way in DIRECTIONS}
        self._sizes = {way: _size_on_screen(player, way, settings) for way in DIRECTIONS}
        self._cell = (CHARACTER_CELL, CHARACTER_CELL) if player.form == CHARACTER else _CELL
        timing = (settings[name] for name in (fields.FRAME_MS, fields.STEP_MS, fields.IDLE_FRAME))
        self._walk = CharacterWalk() if player.form == CHARACTER else Walk(*timing)

        across, down = (
            math.ceil(side / cell) for side, cell in zip(self._sizes["south"], self._cell, strict=True)
        )
        self._columns, self._rows = max(9, 4 * across + 8), max(7, 2 * down + 4)
        self._walls = _walls(self._columns, self._rows)
        self._scenery = self._draw_scenery()
        self._column, self._row = self._columns // 2, self._rows // 2 + 1
        self._facing = "south"
        self._held = ""
        self._until_step_ms = 0.0

    def advance(self, elapsed_ms: float, inputs: game.Inputs) -> game.Scene:
        repeat_ms = max(1, int(inputs.controls["repeat"]))
        key = inputs.keys[-1] if inputs.keys else ""
        left_ms = min(elapsed_ms, _LONGEST_PAUSE_MS)
        while key and key == self._held and self._until_step_ms <= left_ms:
            self._walk.pass_time(self._until_step_ms)
            left_ms -= self._until_step_ms
            self._step(key, repeat_ms)
        self._walk.pass_time(left_ms)
        self._until_step_ms -= left_ms
        if key and key != self._held:
            self._step(key, repeat_ms)
        self._held = key
        return self._scene()

    def _step(self, key: str, repeat_ms: int) -> None:
        self._facing, across, down = _MOVES[key]
        self._until_step_ms = repeat_ms
        column, row = self._column + across, self._row + down
        if any(x <= column < x + w and y <= row < y + h for x, y, w, h in self._walls):
            self._walk.stop()
        else:
            self._column, self._row = column, row
            self._walk.step(self._facing, self._cell[bool(down)])

    def _scene(self) -> game.Scene:
        count = self._counts[self._facing]
        frame = min(self._walk.frame(self._facing, count), count - 1)
        path = self._prefix + sprite_path(self._facing, frame)
        (cell_w, cell_h), (width, height) = self._cell, self._sizes[self._facing]
        left, top = (self._column + 0.5) * cell_w - width / 2, (self._row + 1) * cell_h - height
        figures = [game.Figure(path, left, top, width, height)] if path in self._sprites else []
        caption = f"{'walking' if self._walk.direction else 'idle'} {self._facing}, frame {frame}"
        return game.Scene(self._columns * cell_w, self._rows * cell_h, (*self._scenery, *figures), caption)

    def _draw_scenery(self) -> list[game.Block]:
        w, h = self._cell
        blocks = [game.Block(0, 0, self._columns * w, self._rows * h, _GRASS)]
        blocks += [game.Block(0, row * h, self._columns * w, h, _PATH) for row in range(1, self._rows, 2)]
        for x, y, columns, rows in self._walls:
            blocks.append(game.Block(x * w, y * h, columns * w, rows * h, _WALL))
            blocks.append(game.Block(x * w, y * h, columns * w, (rows - 0.3) * h, _WALL_TOP))
        return blocks


def _usable_settings(sheet: Sheet) -> dict[str, int]:
    """The sheet's settings, with the default in place of each that the engine would refuse."""
    settings = dict(DEFAULTS)
    for setting in fields.SETTINGS:
        with suppress(KeyError, UsageError):
            settings[setting.name] = int(setting.parse(sheet.annotations.settings[setting.name]))
    return settings


def _size_on_screen(player: Player, way: str, settings: dict[str, int]) -> tuple[int, int]:
    if player.form == CHARACTER:
        return CHARACTER_CELL, CHARACTER_CELL
    own, as_read = player.value.get(way, player.value), player.annotations.settings
    width, height = (
        own[name] if settings.get(name, as_read[name]) == as_read[name] else settings[name]
        for name in ("width", "height")
    )
    return width, height


def _walls(columns: int, rows: int) -> list[tuple[int, int, int, int]]:
    """The walls in map cells: the four sides, and one block to bump into."""
    sides = [(0, 0, columns, 1), (0, 0, 1, rows), (columns - 1, 0, 1, rows), (0, rows - 1, columns, 1)]
    return [(columns // 5 + 1, rows // 3, max(1, columns // 6), 1), *sides]
