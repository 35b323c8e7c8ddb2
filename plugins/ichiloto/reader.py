"""A player's images as sprites, with one animation for each direction."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core import (
    Animation,
    Annotations,
    Atlas,
    FilePicture,
    Frame,
    Limits,
    Notes,
    Page,
    Problem,
    Region,
    Sheet,
    Sprite,
    SpritewrightError,
    read_metadata,
    tidy,
)
from spritewright.plugins.ichiloto import fields
from spritewright.plugins.ichiloto.fields import CHARACTER, DEFAULTS, DIRECTIONS, FRAME_MS, SHEET, STILL
from spritewright.plugins.ichiloto.php_reading import Script
from spritewright.plugins.ichiloto.places import assets_folder
from spritewright.plugins.ichiloto.validation import Value, form_of, holds_one_character, read_value

CHARACTER_FRAME_MS = 125
"""The frame duration that we give the character form, which the engine paces by distance instead."""


class Player(Struct, frozen=True):
    """A player as it was read."""

    script: Script
    value: Value
    atlas: Atlas
    annotations: Annotations

    @property
    def form(self) -> str:
        return form_of(self.value)

    def frames(self, way: str) -> list[Sprite]:
        return [sprite for path, sprite in self.atlas.sprites.items() if path.startswith(f"{way}/")]


def sprite_path(way: str, frame: int) -> str:
    return f"{way}/{way}_{frame}.png"


def read_player(path: Path) -> Sheet:
    script = Script(read_metadata(path), path)
    value = read_value(script)
    form = form_of(value)
    images = _Images(assets_folder(path))
    cells = {SHEET: _sheet_cells, STILL: _still_cells, CHARACTER: _character_cells}[form](value, images)
    sprites = [
        Sprite(sprite_path(way, frame), region.w, region.h, region)
        for way in DIRECTIONS
        for frame, region in enumerate(cells[way])
    ]
    stated = value["south"] if form == STILL else value
    settings = {name: (DEFAULTS | stated)[name] for name in fields.SETTINGS_OF[form]}
    duration = CHARACTER_FRAME_MS if form == CHARACTER else settings.get(FRAME_MS, 100)
    animations = tuple(
        _walk(way, fields.CHARACTER_WALK if form == CHARACTER else range(len(cells[way])), duration)
        for way in DIRECTIONS
    )
    anchors = {sprite.path: Notes(pivot=(tidy(sprite.width / 2), sprite.height)) for sprite in sprites}
    annotations = Annotations(anchors, animations, settings=settings)
    atlas = Atlas(tuple(images.pages.values()), {sprite.path: sprite for sprite in sprites})
    player = Player(script, value, atlas, annotations)
    return Sheet(atlas, annotations, tuple(images.problems), player, path=path)


def retimed(before: Annotations, after: Annotations) -> Annotations:
    """The annotations with the four walks set to the frame duration, if that setting was edited."""
    duration = after.settings.get(FRAME_MS)
    if duration is None or duration == before.settings.get(FRAME_MS):
        return after
    animations = (_timed(a, int(duration)) if a.name in DIRECTIONS else a for a in after.animations)
    return replace(after, animations=tuple(animations))


def describe_player(sheet: Sheet) -> dict[str, object]:
    player = sheet.extras
    if not isinstance(player, Player):
        return {}
    directions = {}
    for way in DIRECTIONS:
        regions = [region for sprite in player.frames(way) for region in sprite.regions]
        asset = player.atlas.pages[regions[0].page].name
        directions[way] = {"asset": asset, "frames": [[r.x, r.y, r.w, r.h] for r in regions]}
    return {"form": player.form, "anchor": "bottom_center", "directions": directions}


def _walk(way: str, frames: Iterable[int], duration_ms: int) -> Animation:
    return _timed(Animation(way, tuple(Frame(sprite_path(way, frame)) for frame in frames)), duration_ms)


def _timed(animation: Animation, duration_ms: int) -> Animation:
    """The animation with this duration for every frame: by its fps alone, unless that would not be exact."""
    fps = tidy(1000 / duration_ms)
    own = None if 1000 / fps == duration_ms else duration_ms
    return replace(animation, fps=fps, frames=tuple(replace(f, duration_ms=own) for f in animation.frames))


class _Images:
    """The pages of a player, one for each distinct asset.

    As in the engine, a missing image does not stop the player from loading.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.pages: dict[str, Page] = {}
        self.problems: list[Problem] = []

    def page(self, asset: str, likely_width: int, likely_height: int) -> tuple[int, Page]:
        if asset not in self.pages:
            picture = FilePicture(self._folder / asset)
            Limits.require(picture.path, image=(likely_width, likely_height))
            try:
                picture.data()
            except SpritewrightError as error:
                self.problems.append(Problem.from_error(error, "missing-image"))
                self.pages[asset] = Page(asset, likely_width, likely_height, picture)
            else:
                self.pages[asset] = Page(asset, *picture.size(), picture)
        return list(self.pages).index(asset), self.pages[asset]


def _sheet_cells(value: Value, images: _Images) -> Mapping[str, list[Region]]:
    w, h = value["frameWidth"], value["frameHeight"]
    cells = {}
    for way in DIRECTIONS:
        asset, columns, frames = (value["directions"][way][key] for key in ("asset", "columns", "frames"))
        needed = min(columns, frames) * w, -(-frames // columns) * h
        number, page = images.page(asset, *needed)
        if page.width < needed[0] or page.height < needed[1]:
            size = f"{page.width}×{page.height}"
            message = f"the image is {size}, but the {frames} frames of {way} need {needed[0]}×{needed[1]}"
            images.problems.append(Problem(message, "error", "image-too-small", page.picture.path))
        cells[way] = [Region(number, at % columns * w, at // columns * h, w, h) for at in range(frames)]
    return cells


def _still_cells(value: Value, images: _Images) -> Mapping[str, list[Region]]:
    pages = {
        way: images.page(*(value[way][key] for key in ("asset", "width", "height"))) for way in DIRECTIONS
    }
    return {way: [Region(number, 0, 0, page.width, page.height)] for way, (number, page) in pages.items()}


def _character_cells(value: Value, images: _Images) -> Mapping[str, list[Region]]:
    columns, rows = (3, 4) if holds_one_character(value["sheet"]) else (12, 8)
    _, page = images.page(value["sheet"], columns * fields.CHARACTER_CELL, rows * fields.CHARACTER_CELL)
    if page.width % columns or page.height % rows:
        message = (
            f"the image is {page.width}×{page.height}, which does not divide into {columns}×{rows} cells"
        )
        hint = "; the name of a sheet with one character starts with $" if columns > 3 else ""
        raise SpritewrightError(message + hint, page.picture.path)
    w, h = page.width // columns, page.height // rows
    down, across = divmod(value.get("index", 0), 4)
    return {
        way: [Region(0, (across * 3 + column) * w, (down * 4 + row) * h, w, h) for column in range(3)]
        for row, way in enumerate(fields.CHARACTER_ROWS)
    }
