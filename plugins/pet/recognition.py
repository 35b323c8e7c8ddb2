"""Telling a pet from ordinary folders, images and JSON."""

import re
from pathlib import Path

from spritewright.core import FilePicture, Probe, SpritewrightError
from spritewright.plugins.pet.layout import CARD, IMAGE, MANIFEST, SIZES

_OTHER_SHEETS = re.compile(rb'"(meta|textures|sprites|spritewright)"\s*:|^\s*\{\s*"frames"')


def is_pet(probe: Probe) -> bool:
    try:
        if probe.path.is_dir():
            return pet_folder(probe.path) is not None
        return _is_pet_file(probe.path, probe.data)
    except (SpritewrightError, OSError):
        return False


def pet_folder(folder: Path) -> Path | None:
    """The folder itself, or the only thing in it, as unpacking a zip often leaves it."""
    inner = _visible(folder)
    candidates = [folder, *inner] if len(inner) == 1 and inner[0].is_dir() else [folder]
    return next(filter(_holds_pet, candidates), None)


def is_image(data: bytes) -> bool:
    return data.startswith(b"\x89PNG") or (data.startswith(b"RIFF") and data[8:12] == b"WEBP")


def _visible(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX"))]


def _holds_pet(folder: Path) -> bool:
    if (folder / CARD).is_file():
        return is_pet(Probe(folder / CARD))
    if (folder / MANIFEST).is_file() and is_pet(Probe(folder / MANIFEST)):
        return True
    if not (folder / IMAGE).is_file():
        return False
    is_alone = sum(path.suffix.lower() in (".png", ".webp") for path in _visible(folder)) == 1
    return is_alone or _has_valid_size(Probe(folder / IMAGE).data, folder)


def _is_pet_file(path: Path, data: bytes) -> bool:
    if data.startswith(b"PK\x03\x04"):
        return IMAGE.encode() in data or CARD.encode() in data
    if is_image(data):
        return path.name.lower() == IMAGE or _has_valid_size(data, path)
    if path.suffix.lower() != ".json":
        return False
    is_manifest = b'"schemaVersion"' in data and b'"hasVoice"' in data
    signs = is_manifest + (path.name.lower() == CARD) + (b'"spritesheetPath"' in data)
    return signs > 1 or (signs == 1 and not _OTHER_SHEETS.search(data))


def _has_valid_size(data: bytes, path: Path) -> bool:
    return FilePicture(path, data).size() in SIZES.values()
