"""Small copies of the pictures that an author has worked on, in the user's cache.

A project keeps only records. The album lets the editor show a picture that has since been changed or deleted.
Losing it costs nothing but that.
"""

import math
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from spritewright.core.assist.art_changes.reading import Pictures
from spritewright.core.assist.art_changes.sketch import picture_of_sketch
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.records import Outline, Record
from spritewright.core.storage.cache import Cache, digest
from spritewright.core.storage.home import own_folder
from spritewright.core.storage.image_codec import Pixels
from spritewright.core.storage.write_files import write_files

_LONGEST_SIDE = 192
_MOST_BYTES = 8 * 2**20
_MOST_BYTES_IN_ALL = 128 * 2**20

_Entry = tuple[int, int, int, bytes]
"""The step, width and height of a copy of the trimmed art, and its compressed pixels."""


class OldPicture(Struct, frozen=True, eq=False):
    """Every `step`th pixel of a picture from `left`, `top` on. It `is_sketch` if only its record was left."""

    pixels: Pixels
    step: int
    left: int
    top: int
    is_sketch: bool = False


def update_album(project: Path, pictures: Pictures, wanted: Iterable[Outline]) -> None:
    """Adds those of the wanted pictures that are among `pictures`. Earlier ones stay while there is room."""
    before, album, room = _read(project), {}, _MOST_BYTES
    paths = {outline.digest: path for path, outline in pictures.outlines().items() if outline.bounds}
    for key in dict.fromkeys((*(outline.digest for outline in wanted), *before)):
        entry = before.get(key)
        if entry is None and key in paths and (colours := pictures.colours(paths[key])) is not None:
            step = math.ceil(max(colours.shape) / _LONGEST_SIDE)
            copy = colours[::step, ::step]
            entry = step, copy.shape[1], len(copy), zlib.compress(copy.tobytes(), 1)
        if entry:
            album[key] = entry
            if (room := room - len(entry[-1])) <= 0:
                break
    if album != before:
        with suppress(SpritewrightError, OSError):
            write_files({_file(project): msgspec.msgpack.encode(album)})
            Cache(_file(project).parent).trim(_MOST_BYTES_IN_ALL)


def old_picture(project: Path, record: Record) -> OldPicture | None:
    """The best that is left of a recorded picture."""
    if not (bounds := record.outline.bounds):
        return None
    if entry := _read(project).get(record.outline.digest):
        step, width, height, data = entry
        with suppress(zlib.error, ValueError):
            pixels = np.frombuffer(zlib.decompress(data), np.uint8).reshape(height, width, 4)
            return OldPicture(pixels, step, *bounds[:2])
    blurred = picture_of_sketch(record.sketch, bounds)
    return blurred and OldPicture(*blurred, *bounds[:2], is_sketch=True)


def _file(project: Path) -> Path:
    return own_folder("cache") / "pictures" / digest(bytes(project))


def _read(project: Path) -> dict[str, _Entry]:
    try:
        return msgspec.msgpack.decode(_file(project).read_bytes(), type=dict[str, _Entry])
    except (OSError, msgspec.DecodeError):
        return {}
