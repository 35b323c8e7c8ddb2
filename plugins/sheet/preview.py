"""A unit on its map tile, in a team's colour and at the game's pace."""

import math
import re
from functools import lru_cache, partial

from spritewright.core import DrawnPicture, Option, Picture, Sheet, Sprite, clips_of, game
from spritewright.plugins.sheet.directions import DIRECTIONS, TICKS_A_SECOND, unit_frame
from spritewright.plugins.sheet.reader import AsRead
from spritewright.plugins.sheet.team_colour import Colour, in_team_colour

_TILE = 32
_FIRST_TEAM = "#e52d2d"
_MOST_POSES = 32
_GRASS = (74, 122, 58, 255), (68, 114, 54, 255)
_HEADINGS = (*DIRECTIONS, "turning")
_COMPASS = {"up": "n", "down": "s", "left": "w", "right": "e"}


class UnitPreview(game.Preview):
    """A unit on its map tile, played as the game would."""

    hint = "The arrow keys turn the unit."

    def __init__(self, sheet: Sheet) -> None:
        self._atlas = sheet.atlas
        self._sprites = list(sheet.atlas.sprites.values())
        self._clips = {clip.name: clip for clip in clips_of(sheet.annotations)}
        self._coloured = lru_cache(maxsize=512)(self._colour)
        self._elapsed_ms = 0.0
        self._ticks = 0
        self._progress = 0
        self._chosen = self._heading = "se"
        longest = max(max(sprite.width, sprite.height) for sprite in self._sprites)
        self._reach = max(1, math.ceil((longest - _TILE) / 2 / _TILE))
        self._ground = _ground(2 * self._reach + 1)
        self.controls = (
            Option("team", _FIRST_TEAM, "Only the hue counts.", picks="colour"),
            Option("set", 0, "Which action's frames to play, counted from 0.", minimum=0),
            Option("direction", self._chosen, "Where the unit faces.", _HEADINGS),
            Option("poses", _poses(sheet), "Frames in each direction; 0 plays all in order.", minimum=0),
            Option("speed", 12, "Progress in each tick; an action takes 256.", minimum=0, maximum=255),
            Option("animation", "", "Plays this instead of a set.", picks="animation"),
        )

    def advance(self, elapsed_ms: float, inputs: game.Inputs) -> game.Scene:
        controls = inputs.controls
        self._elapsed_ms += elapsed_ms
        ticks = int(self._elapsed_ms * TICKS_A_SECOND / 1000)
        self._progress += (ticks - self._ticks) * int(controls["speed"])
        self._ticks = ticks
        self._steer(str(controls["direction"]), inputs.keys)
        if not inputs.keys and (clip := self._clips.get(str(controls["animation"]))):
            position = clip.position_at(self._elapsed_ms / 1000)
            sprite = None if position is None else self._atlas.sprites.get(clip.frames[position].sprite)
            caption = clip.name
        else:
            frame, caption = self._frame(int(controls["set"]), int(controls["poses"]))
            sprite = self._sprites[frame]
        side = (2 * self._reach + 1) * _TILE
        figures = [self._figure(sprite, str(controls["team"]))] if sprite and sprite.width else []
        return game.Scene(side, side, (*self._ground, *figures), caption, {"direction": self._heading})

    def _steer(self, chosen: str, keys: tuple[str, ...]) -> None:
        """Takes the direction from the control or from the keys, whichever changed last."""
        if chosen != self._chosen:
            self._chosen = self._heading = chosen
        by_axis = {key in ("left", "right"): _COMPASS[key] for key in keys}
        self._heading = by_axis.get(False, "") + by_axis.get(True, "") or self._heading

    def _frame(self, number: int, poses: int) -> tuple[int, str]:
        size = poses * len(DIRECTIONS)
        if not 0 < size <= len(self._sprites):
            frame = self._progress // _MOST_POSES % len(self._sprites)
            return frame, f"frame {frame}"
        number = min(number, len(self._sprites) // size - 1)
        frame = unit_frame(number * size, poses, _HEADINGS.index(self._heading), self._progress % 256)
        return frame, f"set {number}, {self._heading}, frame {frame}"

    def _figure(self, sprite: Sprite, team: str) -> game.Figure:
        x, y = (self._reach * _TILE - (side - _TILE) // 2 for side in (sprite.width, sprite.height))
        picture = self._coloured(sprite, _parse_colour(team)) if sprite.layers else None
        return game.Figure(sprite.path, x, y, sprite.width, sprite.height, picture)

    def _colour(self, sprite: Sprite, team: Colour) -> Picture:
        return DrawnPicture(sprite.width, sprite.height, partial(in_team_colour, self._atlas, sprite, team))


def _parse_colour(text: str) -> Colour:
    """A colour given as `#rrggbb`. The first team's stands in for one that is still being typed."""
    red, green, blue = bytes.fromhex((text if re.fullmatch("#[0-9a-fA-F]{6}", text) else _FIRST_TEAM)[1:])
    return red, green, blue


def _poses(sheet: Sheet) -> int:
    """A guess at the poses in a set.

    The index does not state them, but its entries begin and end where sets do.
    """
    entries = sheet.extras.index.entries if isinstance(sheet.extras, AsRead) else ()
    common = math.gcd(*(edge for entry in entries for edge in (entry.first, entry.end)))
    poses, spare = divmod(common, len(DIRECTIONS))
    return 0 if spare else poses if poses <= _MOST_POSES else math.gcd(poses, _MOST_POSES)


def _ground(tiles: int) -> list[game.Block]:
    """The grass. Only the tiles round the unit's own are marked, however large the frames are."""
    near = range(tiles // 2 - 1, tiles // 2 + 2)
    marked = [(x, y) for x in near for y in near if (x + y) % 2]
    whole = game.Block(0, 0, tiles * _TILE, tiles * _TILE, _GRASS[0])
    return [whole, *(game.Block(x * _TILE, y * _TILE, _TILE, _TILE, _GRASS[1]) for x, y in marked)]
