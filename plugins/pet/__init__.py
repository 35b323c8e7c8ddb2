"""Codex pets, and the Foxbell packages made of them: one fixed grid of cells, a card, and voices."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from spritewright.core import Feature, Format, Option, Options, Output, Probe, Problem, Sheet, Target, game
from spritewright.plugins.pet.layout import CARD, LOOK, ROWS
from spritewright.plugins.shared.frame_grids import DRAWN_IN, STANDING
from spritewright.plugins.shared.model_terms import Vec

__all__ = ["PetFormat"]


class PetFormat(Format, game.Hooks):
    title = "Codex pet"
    suffixes = (CARD, ".zip")
    holds = frozenset({Feature.PIVOTS, Feature.ANIMATIONS, Feature.DURATIONS})
    settings = (
        Option("id", "", "The pet's identifier. Left empty, it is the folder's name."),
        Option("displayName", "", "The name that people see."),
        Option("description", "", "A sentence about the pet."),
    )
    options = (
        Option("version", "auto", "Version 2 adds the look poses.", ("auto", "1", "2")),
        Option("manifest", False, "Write Foxbell's manifest.json too."),
        Option(
            "scale", 0.0, "How much to enlarge the frames; 0 fits them to the cell.", minimum=0, maximum=208
        ),
        *settings,
        *(
            Option(row.name, "", f"{row.meaning}, in {len(row.cells)} frames.", picks="animation")
            for row in (*ROWS, LOOK)
        ),
    )
    arranges_images = True

    def recognises(self, probe: Probe) -> bool:
        from spritewright.plugins.pet.recognition import is_pet

        return is_pet(probe)

    def read(self, path: Path, options: Options) -> Sheet:
        from spritewright.plugins.pet.reader import read_pet

        return read_pet(path)

    def holds_for(self, sheet: Sheet, target: Target) -> frozenset[Feature]:
        return self.holds | DRAWN_IN

    def default_pivot(self, sheet: Sheet, target: Target) -> Vec:
        return STANDING

    def losses_elsewhere(self, sheet: Sheet) -> tuple[str, ...]:
        from spritewright.plugins.pet.reader import Pet

        has_voices = isinstance(sheet.extras, Pet) and sheet.extras.voices
        return ("the pet's voice files are left out",) if has_voices else ()

    def main_file(self, destination: Path) -> Path:
        is_file = (
            destination.suffix.lower() in (".json", ".zip", ".webp", ".png") and not destination.is_dir()
        )
        return destination if is_file else destination / CARD

    def write(self, sheet: Sheet, target: Target) -> Output:
        from spritewright.plugins.pet.writer import write_pet

        return write_pet(sheet, target)

    def check(self, sheet: Sheet) -> Iterable[Problem]:
        from spritewright.plugins.pet.checks import check_pet

        return check_pet(sheet)

    def describe(self, sheet: Sheet) -> Mapping[str, object]:
        from spritewright.plugins.pet.reader import describe_pet

        return describe_pet(sheet)

    def preview(self, sheet: Sheet) -> game.Preview | None:
        from spritewright.plugins.pet.preview import PetPreview

        return PetPreview(sheet)
