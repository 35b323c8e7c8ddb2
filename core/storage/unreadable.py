"""Files that people take for sheets or images, and that can be recognised but not read."""

import re
from pathlib import Path

_PNG = "export its frames or a sheet as PNG, and open that"
_TEXTURE_PACKER = (
    "a TexturePacker project, which holds settings and no sprites; "
    "open the folder of images that it names, or the sheet that it publishes"
)
_SIGNATURES = {
    rb"ASEF": "an Adobe colour palette, which shares its ending with Aseprite's files and holds no sprites",
    rb"ElecbyteSpr": "a MUGEN sprite file; open the character's .def or .air",
    rb"8BPS": f"a Photoshop document, whose layers are not read; {_PNG}",
    rb"gimp xcf ": f"a GIMP document; {_PNG}",
    rb"PK.*application/x-krita": f"a Krita document; {_PNG}",
    rb"version https://git-lfs": "only Git LFS's pointer to the real file; run `git lfs pull`",
    rb'.*<struct type="Settings">': _TEXTURE_PACKER,
    rb"<\?xml[^>]*>\s*(<!DOCTYPE[^>]*>\s*)?<map\s": "a Tiled map; open one of its tilesets, saved as .tsx",
    rb".*\"skeleton\"\s*:\s*\{.*\"spine\"\s*:": "a Spine skeleton; open the .atlas that was exported with it",
}
_SUFFIXES = {
    ".tps": _TEXTURE_PACKER,
    ".spine": "a Spine project; export it with a texture atlas, and open the .atlas",
    ".fla": "an Adobe Animate document; generate a sprite sheet with Sparrow v2 data, and open the .xml",
    ".tsj": "a Tiled tileset in JSON; save it from Tiled as .tsx",
    ".pxo": f"a Pixelorama project; {_PNG}",
    ".piskel": f"a Piskel document; {_PNG}",
}


def why_unreadable(data: bytes, path: Path) -> str | None:
    """A message that says what the file is and what to do, if it is of a kind that is known."""
    start = data[:1024]
    by_content = (what for pattern, what in _SIGNATURES.items() if re.match(pattern, start, re.DOTALL))
    what = next(by_content, _SUFFIXES.get(path.suffix.lower()))
    return what and f"this is {what}"
