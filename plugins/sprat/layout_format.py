"""`layout.txt` with `markers.txt` and `animations.txt`: the text that the sprat tools make a sheet from."""

import re
from pathlib import Path

from spritewright.core import Feature, Format, Option, Options, Output, Probe, Sheet, Target
from spritewright.plugins.sprat.sprat_format import HOLDS

_FIRST_STATEMENT = re.compile(
    rb'(?:\s++|#[^\n]*+)*+(?:root[ \t]+"|sprite[ \t]+"|(?:scale|extrude|multipack|rotation|atlas)[ \t]+[\w.])'
)
_ATLAS = re.compile(rb"(?:^|\r)[ \t]*+atlas[ \t]+[0-9]+[, ][0-9]+[ \t]*(?:\r|$)", re.MULTILINE)


class LayoutFormat(Format):
    title = "sprat layout, markers and animations"
    suffixes = (".layout.txt", "layout.txt")
    image_suffixes = (".png",)
    holds = HOLDS - {Feature.MAPS}
    options = (
        Option(
            "syntax",
            "auto",
            "sprat-cli up to 0.12 needs positional; later ones need current, which auto gives a new file.",
            choices=("auto", "current", "positional"),
        ),
        Option("layout", True, "Off, only the markers and animations files are written."),
    )
    read_options = (
        Option("markers", "", "The markers file, relative to the layout."),
        Option("animations", "", "The animations file, relative to the layout."),
        Option("atlas", "", "The atlas image, relative to the layout; %d is the index of the atlas."),
    )

    def recognises(self, probe: Probe) -> bool:
        return bool(_FIRST_STATEMENT.match(probe.data) and _ATLAS.search(probe.data))

    def read(self, path: Path, options: Options) -> Sheet:
        from spritewright.plugins.sprat.text.toolchain import read_toolchain

        return read_toolchain(path, options)

    def holds_for(self, sheet: Sheet, target: Target) -> frozenset[Feature]:
        """What this write can store. A layout turns all its sprites the same way."""
        turns = {region.rotation for sprite in sheet.atlas.sprites.values() for region in sprite.regions}
        is_mixed = turns >= {90, 270} and target.options.get("layout", True)
        return self.holds - {Feature.ROTATION_CCW} if is_mixed else self.holds

    def page_names(self, sheet: Sheet, target: Target) -> tuple[str, ...]:
        from spritewright.plugins.sprat.text.toolchain import image_names

        count = len(sheet.atlas.pages)
        return image_names(target.path, count) if target.options.get("layout", True) else ("",) * count

    def write(self, sheet: Sheet, target: Target) -> Output:
        from spritewright.plugins.sprat.text.toolchain_writing import write_toolchain

        return write_toolchain(sheet, target)

    def losses_elsewhere(self, sheet: Sheet) -> tuple[str, ...]:
        from spritewright.plugins.sprat.text.toolchain import TextFiles

        kinds = sheet.extras.unread if isinstance(sheet.extras, TextFiles) else ()
        return tuple(f"the layout's {kind} statements are left out" for kind in kinds)
