"""`.spratframes`: the rectangles that the sprat tools found in an existing sheet image."""

import re
from pathlib import Path

from spritewright.core import Feature, Format, Options, Probe, Sheet

_FIRST_STATEMENT = re.compile(rb'(?:\s++|#[^\n]*+)*+path[ \t]+"')
_FRAME = re.compile(rb"^[ \t]*sprite[ \t]", re.MULTILINE)


class FramesFormat(Format):
    title = "sprat frame list"
    suffixes = (".spratframes",)
    holds = frozenset({Feature.ROTATION_CW})

    def recognises(self, probe: Probe) -> bool:
        return bool(_FIRST_STATEMENT.match(probe.data) and _FRAME.search(probe.data))

    def read(self, path: Path, options: Options) -> Sheet:
        from spritewright.plugins.sprat.text.frames import read_frames

        return read_frames(path)
