"""What loads, but would fail when the engine comes to draw it."""

from collections.abc import Iterator

from spritewright.core import FilePicture, Problem, Sheet, SpritewrightError
from spritewright.plugins.ichiloto import fields
from spritewright.plugins.ichiloto.fields import DIRECTIONS, IDLE_FRAME, LAYER, MAX_SIDE
from spritewright.plugins.ichiloto.reader import Player


def check_player(sheet: Sheet) -> Iterator[Problem]:
    player = sheet.extras
    if not isinstance(player, Player):
        return
    path = player.script.path
    if player.script.text.startswith("\ufeff"):
        is_fatal = "strict_types" in player.script.text or "namespace " in player.script.text
        message = (
            f"PHP {'refuses this script for' if is_fatal else 'prints'} the byte-order mark at its start"
        )
        yield Problem(message, "error" if is_fatal else "warning", "ichiloto-script", path, 1)
    for fault in _setting_faults(sheet, player):
        yield Problem(fault, "error", "ichiloto-setting", path)
    for page in player.atlas.pages:
        if isinstance(page.picture, FilePicture):
            for fault in _image_faults(page.picture):
                yield Problem(fault, "error", "ichiloto-image", page.picture.path)
    if player.form == fields.SHEET and not sheet.warnings:
        yield from _oversized_grids(player)


def _setting_faults(sheet: Sheet, player: Player) -> Iterator[str]:
    settings = fields.settings_of(sheet.annotations)
    layers = {settings.get(LAYER, 0)}
    if player.form == fields.STILL and settings.get(LAYER) == player.annotations.settings[LAYER]:
        layers |= {player.value[way].get(LAYER, 0) for way in DIRECTIONS}
    for layer in sorted(layers):
        if not 0 <= layer <= fields.MAX_DRAWN_LAYER:
            yield f"{LAYER} is {layer}, but a game only draws layers 0 to {fields.MAX_DRAWN_LAYER}"
    shortest = min(DIRECTIONS, key=lambda way: len(player.frames(way)))
    if (idle := settings.get(IDLE_FRAME, 0)) >= (count := len(player.frames(shortest))):
        yield f"{IDLE_FRAME} is {idle}, but the last frame of {shortest} is {count - 1}"


def _image_faults(picture: FilePicture) -> Iterator[str]:
    try:
        data, (width, height) = picture.data(), picture.size()
    except SpritewrightError:
        return  # Reading has reported it.
    if not data.startswith(b"\x89PNG"):
        yield "the renderer only draws PNG images"
    if max(width, height) > MAX_SIDE:
        yield f"the image is {width}×{height}, above the renderer's limit of {MAX_SIDE} pixels a side"
    if len(data) > fields.MAX_IMAGE_BYTES:
        yield f"the image is above the renderer's limit of {fields.MAX_IMAGE_BYTES >> 20} MiB"


def _oversized_grids(player: Player) -> Iterator[Problem]:
    pages = {page.name: page for page in player.atlas.pages}
    for way, grid in player.value["directions"].items():
        page = pages[grid["asset"]]
        width, height = (
            grid["columns"] * player.value["frameWidth"],
            grid["rows"] * player.value["frameHeight"],
        )
        if width > page.width or height > page.height:
            message = f"the engine's editor refuses the grid of {way}, as {width}×{height} exceeds the image"
            yield Problem(message, "warning", "ichiloto-grid", page.picture.path)
