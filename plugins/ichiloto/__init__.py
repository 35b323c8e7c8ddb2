"""The Ichiloto engine's `sprites2d`: how the player looks and walks, as a value inside a PHP file."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from spritewright.core import (
    Annotations,
    Feature,
    Format,
    Option,
    Options,
    Output,
    Probe,
    Problem,
    Sheet,
    Target,
    game,
)
from spritewright.plugins.ichiloto.fields import DIRECTIONS, FORMS, KEY, SETTINGS, SETTINGS_OF
from spritewright.plugins.ichiloto.places import player_file
from spritewright.plugins.shared.frame_grids import DRAWN_IN, STANDING
from spritewright.plugins.shared.model_terms import Vec

__all__ = ["IchilotoFormat"]


class IchilotoFormat(Format, game.Hooks):
    title = "Ichiloto player sprites"
    suffixes = (".php",)
    holds = frozenset({Feature.PIVOTS, Feature.ANIMATIONS, Feature.DURATIONS, Feature.PAGES})
    settings = SETTINGS
    options = (
        *(Option(way, "", f"The walk to the {way}.", picks="animation") for way in DIRECTIONS),
        Option("form", "auto", "Which form of sprites2d to write.", ("auto", *FORMS)),
        Option("folder", "Graphics/Characters/Player", "Where new images go, inside assets."),
        *(Option(s.name, -1, f"{s.help} -1 works it out.", minimum=-1, maximum=s.maximum) for s in SETTINGS),
    )
    arranges_images = True

    def recognises(self, probe: Probe) -> bool:
        if probe.path.is_dir():
            return player_file(probe.path).is_file()
        return b"<?php" in probe.data[:1024].lower() and KEY.encode() in probe.data

    def read(self, path: Path, options: Options) -> Sheet:
        from spritewright.plugins.ichiloto.reader import read_player

        return read_player(player_file(path) if path.is_dir() else path)

    def holds_for(self, sheet: Sheet, target: Target) -> frozenset[Feature]:
        return self.holds | DRAWN_IN

    def default_pivot(self, sheet: Sheet, target: Target) -> Vec:
        return STANDING

    def main_file(self, destination: Path) -> Path:
        is_file = destination.suffix.lower() == ".php" or destination.is_file()
        return destination if is_file else player_file(destination)

    def write(self, sheet: Sheet, target: Target) -> Output:
        from spritewright.plugins.ichiloto.writer import write_player

        return write_player(sheet, target)

    def settings_for(self, sheet: Sheet) -> tuple[Option, ...]:
        from spritewright.plugins.ichiloto.reader import Player

        form = sheet.extras.form if isinstance(sheet.extras, Player) else FORMS[0]
        return tuple(setting for setting in SETTINGS if setting.name in SETTINGS_OF[form])

    def apply_settings(self, before: Annotations, after: Annotations) -> Annotations:
        from spritewright.plugins.ichiloto.reader import retimed

        return retimed(before, after)

    def check(self, sheet: Sheet) -> Iterable[Problem]:
        from spritewright.plugins.ichiloto.checks import check_player

        return check_player(sheet)

    def describe(self, sheet: Sheet) -> Mapping[str, object]:
        from spritewright.plugins.ichiloto.reader import describe_player

        return describe_player(sheet)

    def preview(self, sheet: Sheet) -> game.Preview | None:
        from spritewright.plugins.ichiloto.preview import FieldPreview
        from spritewright.plugins.ichiloto.reader import Player

        return FieldPreview(sheet, sheet.extras) if isinstance(sheet.extras, Player) else None
