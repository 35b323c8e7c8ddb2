"""Globulation 2's `.sheet` index: numbered frames in two layers, cut from grids of equal tiles."""

from collections.abc import Mapping
from pathlib import Path

from spritewright.core import Feature, Format, Option, Options, Output, Probe, Sheet, Target, game
from spritewright.plugins.sheet.directions import SPLIT, with_all_sets
from spritewright.plugins.sheet.index import looks_like_index
from spritewright.plugins.sheet.reader import AsRead, read_index_sheet

__all__ = ["SheetFormat"]


class SheetFormat(Format, game.Hooks):
    title = "Globulation 2 sheet index"
    suffixes = (".sheet",)
    holds = frozenset({Feature.PAGES, Feature.LAYERS})
    options = (
        Option("images", "auto", "The kind of image. Auto keeps a sheet's own.", ("auto", "png", "webp")),
    )
    read_options = (
        Option("poses", 0, "Make an animation of every so many frames, eight directions a set.", minimum=0),
    )
    commands = (SPLIT,)
    arranges_images = True

    def recognises(self, probe: Probe) -> bool:
        return looks_like_index(probe.data)

    def read(self, path: Path, options: Options) -> Sheet:
        sheet = read_index_sheet(path)
        poses = int(options.get("poses", 0))
        return with_all_sets(sheet, poses) if poses else sheet

    def write(self, sheet: Sheet, target: Target) -> Output:
        from spritewright.plugins.sheet.writer import write_index_sheet

        return write_index_sheet(sheet, target)

    def describe(self, sheet: Sheet) -> Mapping[str, object]:
        if not isinstance(sheet.extras, AsRead):
            return {}
        entries = sheet.extras.index.entries
        return {
            "tiles": sum(entry.count for entry in entries),
            "entries": [
                {"image": e.file, "layer": e.layer, "first": e.first, "count": e.count, "tile": [e.w, e.h]}
                for e in entries
            ],
        }

    def preview(self, sheet: Sheet) -> game.Preview | None:
        from spritewright.plugins.sheet.preview import UnitPreview

        return UnitPreview(sheet) if sheet.atlas.sprites else None
