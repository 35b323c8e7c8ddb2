"""Telling which art tool generated a sheet, and so will write over it with its next export."""

import re
from pathlib import Path

from spritewright.core.storage.read_files import read_metadata

_SIGNATURE = re.compile(rb'"app"\s*:\s*"[^"]*"|<!--\s*Created with[^>]*>')
_TOOLS = {
    b"aseprite": "Aseprite",
    b"libresprite": "LibreSprite",
    b"texturepacker": "TexturePacker",
    b"free-tex-packer": "Free Texture Packer",
    b"adobe": "Adobe Animate",
}


def generator_of(path: Path) -> str:
    """The name of the tool that signed the file, or an empty string."""
    signatures = b" ".join(_SIGNATURE.findall(read_metadata(path))).lower()
    return next((tool for word, tool in _TOOLS.items() if word in signatures), "")
