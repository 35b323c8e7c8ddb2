"""Telling our own images from frames: a build lists them in a hidden file, and `pack` stamps its pages.

Going by names alone would mistake a frame `hero-1.png` for a page of the export `hero.json`, and replace it.
"""

import zlib
from collections.abc import Iterable
from pathlib import Path

from spritewright.core.storage.paths import FileSet, real_path
from spritewright.core.storage.read_files import read_text

RECORD_NAME = ".spritewright-outputs"
# An empty PNG chunk. Its name tells decoders to ignore it, and image editors to drop it, so a page that
# someone has painted on counts as art again.
_STAMP = b"\0\0\0\0swPG" + zlib.crc32(b"swPG").to_bytes(4)
_END_OF_PNG_HEADER = 33


def stamped(data: bytes) -> bytes:
    """A PNG marked as a packed page; any other content as it is."""
    if not data.startswith(b"\x89PNG"):
        return data
    return data[:_END_OF_PNG_HEADER] + _STAMP + data[_END_OF_PNG_HEADER:]


def is_stamped(data: bytes) -> bool:
    return data.startswith(_STAMP, _END_OF_PNG_HEADER)


def recorded_outputs(folder: Path) -> set[str]:
    """The names of the images in this folder that Spritewright wrote."""
    record = folder / RECORD_NAME
    return set(read_text(record).splitlines()) - {""} if record.is_file() else set()


def among_sources(images: Iterable[Path], sources: FileSet) -> tuple[Path, ...]:
    """Those of the images that lie in a source folder, where they would be taken for frames."""
    return tuple(image for image in images if any(up in sources for up in real_path(image).parents))


def unrecorded(images: Iterable[Path]) -> list[Path]:
    """The lists that lack one of these images."""
    lacking = (image.parent for image in images if image.name not in recorded_outputs(image.parent))
    return [folder / RECORD_NAME for folder in dict.fromkeys(lacking)]


def output_records(images: Iterable[Path]) -> dict[Path, bytes]:
    """The lists that name these images, and the earlier outputs that are still beside them."""
    names: dict[Path, set[str]] = {}
    for image in images:
        folder = image.parent
        if folder not in names:
            names[folder] = {name for name in recorded_outputs(folder) if (folder / name).exists()}
        names[folder].add(image.name)
    return {
        folder / RECORD_NAME: "".join(f"{name}\n" for name in sorted(listed)).encode(errors="replace")
        for folder, listed in names.items()
    }
