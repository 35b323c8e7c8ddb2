"""Small copies of a project's annotated pictures in the user's cache.

A project only records fingerprints. The album lets the editor show a picture that was changed or deleted
while it was closed. Losing it costs nothing but that.
"""

import zlib
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from spritewright.core.assist.art_changes.looks import readable_looks
from spritewright.core.assist.art_changes.old_art import OldArt, copy_of
from spritewright.core.assist.art_changes.record import recorded_outline
from spritewright.core.errors import SpritewrightError
from spritewright.core.project.asset import Asset
from spritewright.core.storage.cache import Cache, digest
from spritewright.core.storage.home import own_folder
from spritewright.core.storage.write_files import write_files

_LONGEST_SIDE = 192
_MOST_BYTES = 8 * 2**20
_MOST_BYTES_IN_ALL = 128 * 2**20

_Entry = tuple[int, int, int, bytes]
"""The step, width and height of a copy of the trimmed art, and its compressed pixels."""


def update_album(asset: Asset) -> None:
    """Adds the annotated pictures that are as recorded, and drops those that are no longer recorded."""
    art, annotated = asset.state.project.art, asset.sheet.annotations.sprites
    wanted = {path: outline.digest for path in annotated if (outline := recorded_outline(art.get(path, "")))}
    before = _read(asset.path)
    album = {key: before[key] for key in wanted.values() if key in before}
    room = _MOST_BYTES - sum(len(entry[-1]) for entry in album.values())
    lacking = [path for path, key in wanted.items() if key not in album]
    for path, (outline, colours) in readable_looks(asset.sheet.atlas, lacking):
        if room <= 0:
            break
        if outline.bounds and outline.digest == wanted[path]:
            copy = copy_of(colours.view(np.uint8).reshape(*colours.shape, 4), _LONGEST_SIDE)
            data = zlib.compress(copy.pixels.tobytes(), 1)
            album[outline.digest] = copy.step, copy.pixels.shape[1], len(copy.pixels), data
            room -= len(data)
    if album != before:
        with suppress(SpritewrightError, OSError):
            write_files({_file(asset.path): msgspec.msgpack.encode(album)})
            Cache(_file(asset.path).parent).trim(_MOST_BYTES_IN_ALL)


def picture_in_album(project: Path, record: str) -> OldArt | None:
    outline = recorded_outline(record)
    if not outline or not outline.bounds or not (entry := _read(project).get(outline.digest)):
        return None
    step, width, height, data = entry
    try:
        pixels = np.frombuffer(zlib.decompress(data), np.uint8).reshape(height, width, 4)
    except (zlib.error, ValueError):
        return None
    return OldArt(pixels, step, *outline.bounds[:2])


def _file(project: Path) -> Path:
    return own_folder("cache") / "pictures" / digest(bytes(project))


def _read(project: Path) -> dict[str, _Entry]:
    try:
        return msgspec.msgpack.decode(_file(project).read_bytes(), type=dict[str, _Entry])
    except (OSError, msgspec.DecodeError):
        return {}
