"""The `json` format."""

from pathlib import Path

import msgspec
from msgspec import Struct

from spritewright.core import Feature, Format, Option, Options, Output, Probe, Sheet, Target, format_json
from spritewright.plugins.plain_json.reader import Source, read_json
from spritewright.plugins.shared.json_revising import revise_json
from spritewright.plugins.shared.renaming import require_sprites_as_read
from spritewright.plugins.shared.runtimes import C_SHARP, JAVASCRIPT, RUNTIME, Helper
from spritewright.plugins.shared.sheet_json import FORMAT, resolved, revision, sheet_document

_HELPERS = {
    "javascript": JAVASCRIPT,
    "python": Helper(__package__, "spritewright_runtime.py"),
    "csharp": C_SHARP,
}


class _Label(Struct):
    format: str


class JsonFormat(Format):
    title = "Spritewright JSON"
    suffixes = (".json",)
    holds = frozenset(
        {
            Feature.PIVOTS,
            Feature.POINTS,
            Feature.RECTANGLES,
            Feature.CIRCLES,
            Feature.POLYGONS,
            Feature.FRACTIONS,
            Feature.GLOBAL_MARKERS,
            Feature.MARKER_VALUES,
            Feature.NINE_SLICES,
            Feature.FILL_MODES,
            Feature.CONTENT_PADDING,
            Feature.ANIMATIONS,
            Feature.DURATIONS,
            Feature.PLAY_ONCE,
            Feature.PINGPONG,
            Feature.ALIASES,
            Feature.FLIPS,
            Feature.FRAME_VALUES,
            Feature.PAGES,
            Feature.TRIM,
            Feature.TRIMMED_SLICES,
            Feature.ROTATION_CW,
            Feature.ROTATION_CCW,
            Feature.LAYERS,
            Feature.MAPS,
        }
    )
    keeps_everything = True
    options = (
        Option("resolve", False, "Write out aliases, ping-pong, every frame's duration and every pivot."),
        RUNTIME,
        Option("language", "javascript", "The language of the helper that runtime writes.", tuple(_HELPERS)),
    )

    def recognises(self, probe: Probe) -> bool:
        try:
            return msgspec.json.decode(probe.data, type=_Label).format == FORMAT
        except (msgspec.DecodeError, ValueError, RecursionError):
            return False

    def read(self, path: Path, options: Options) -> Sheet:
        return read_json(path)

    def holds_for(self, sheet: Sheet, target: Target) -> frozenset[Feature]:
        return (
            self.holds - {Feature.ALIASES, Feature.PINGPONG} if target.options.get("resolve") else self.holds
        )

    def write(self, sheet: Sheet, target: Target) -> Output:
        atlas, annotations = sheet.atlas, sheet.annotations
        if target.options.get("resolve"):
            annotations = resolved(atlas, annotations)
        if target.in_place and isinstance(source := sheet.extras, Source):
            require_sprites_as_read(sheet, source.paths)
            data = source.data
            if annotations != source.annotations:
                data = revise_json(data, *revision(atlas, source.annotations, annotations))
        else:
            data = format_json(sheet_document(atlas, annotations))
        return Output({target.path.name: data} | _HELPERS[str(target.options["language"])].files_for(target))
