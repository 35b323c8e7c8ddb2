"""The sprites of an `.sff` of either version: their axes, their palettes and where their pixels are."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core import FilePicture, Limits, SpritewrightError
from spritewright.plugins.mugen.air import NO_GROUP, Key

RAW, RLE8, RLE5, LZ5, PNG8, PNG24, PNG32 = 0, 2, 3, 4, 10, 11, 12
PCX = -1
"""Version 1 has no other encoding, and so no number for it."""

_SIGNATURE = b"ElecbyteSpr\0"
_MOST_BYTES = 1 << 30
_PCX_HEADER, _RGB_PALETTE, _RGBA_PALETTE = 128, 768, 1024
_MOST_PALETTES = 1 << 16
_IN_OWN_COLOURS = (0, 0), (9000, 0)
"""In version 1, the stance and the small portrait tell which palettes are the character's."""


class Bitmap(Struct, frozen=True, gc=False):
    """Encoded pixels, from `start` to `end` in the file. `stride` is the length of a row of a PCX."""

    width: int
    height: int
    encoding: int
    start: int
    end: int
    depth: int = 8
    stride: int = 0


class StoredSprite(Struct, frozen=True, gc=False):
    """A sprite. Linked ones share a bitmap. `palette` indexes `Sff.palettes`."""

    axis: tuple[int, int]
    bitmap: Bitmap
    palette: int


class Sff(Struct, frozen=True):
    """A sprite file. Each of its `palettes` is 256 RGBA colours, and `palette_numbers` has their indexes."""

    path: Path
    data: bytes
    version: int
    sprites: dict[Key, StoredSprite]
    palettes: list[bytes]
    palette_numbers: dict[Key, int]

    def recoloured(self, palette: bytes) -> "Sff":
        """With `palette` in place of the character's own. Portraits and effects keep theirs."""
        if self.version == 1:
            own = {self.sprites[key].palette for key in _IN_OWN_COLOURS if key in self.sprites}
        else:
            own = {self.palette_numbers.get((1, 1), -1)}
        return replace(self, palettes=[palette if at in own else it for at, it in enumerate(self.palettes)])


def read_sff(path: Path) -> Sff:
    with suppress(OSError, ValueError):
        if path.stat().st_size > _MOST_BYTES:
            raise SpritewrightError(f"the file is above the limit of {_MOST_BYTES >> 30} GiB", path)
    data = FilePicture(path).data()
    if data.startswith(b"version https://git-lfs"):
        raise SpritewrightError("this is only Git LFS's pointer to the real file; run `git lfs pull`", path)
    if not data.startswith(_SIGNATURE) or data[15:16] not in (b"\1", b"\2"):
        raise SpritewrightError("this is not a sprite file of version 1 or 2", path)
    sff = Sff(path, data, data[15], {}, [], {})
    try:
        for key, sprite in _version_1(sff) if sff.version == 1 else _version_2(sff):
            if sprite and sprite.bitmap.width and sprite.bitmap.height and key[0] != NO_GROUP:
                Limits.require(path, image=(sprite.bitmap.width, sprite.bitmap.height))
                sff.sprites.setdefault(key, sprite)
    except struct.error:
        raise SpritewrightError("this sprite file is cut short or damaged", path) from None
    # Sprites may all point at one long run of bytes, so going through those counts too.
    bitmaps = (bitmap for bitmap, _ in {(it.bitmap, it.palette) for it in sff.sprites.values()})
    Limits.require(path, pixels=sum(max(it.width * it.height, it.end - it.start) for it in bitmaps))
    return sff


def palette_of_act(data: bytes) -> bytes | None:
    """An `.act` lists its colours backwards. The game passes over one that is too short."""
    if len(data) < _RGB_PALETTE:
        return None
    return _with_alpha(b"".join(data[at : at + 3] for at in range(_RGB_PALETTE - 3, -1, -3)), 3)


def _version_1(sff: Sff) -> Iterator[tuple[Key, StoredSprite | None]]:
    """A chain of PCX images. A link can only lead to an earlier sprite, so links never go round."""
    data = sff.data
    count, at = struct.unpack_from("<2I", data, 20)
    Limits.require(sff.path, sprites=count)
    sprites: list[StoredSprite | None] = []
    for index in range(count):
        following, length, x, y, group, number, link, shares = struct.unpack_from("<2I2h3HB", data, at)
        start = at + 32
        if length:
            end = _within(data, following if following > start else start + length)
            if not (shares and sff.palettes):
                sff.palettes.append(_with_alpha(data[max(end - _RGB_PALETTE, 0) : end], 3))
            elif (group, number) in _IN_OWN_COLOURS:
                # The character's colours start here, even after a portrait that has others.
                known = (sff.sprites[key].palette for key in _IN_OWN_COLOURS if key in sff.sprites)
                sff.palettes.append(sff.palettes[next(known, -1)])
            bitmap = _pcx(sff, start, end, (group, number))
            sprites.append(StoredSprite((x, y), bitmap, len(sff.palettes) - 1))
        else:
            source = sprites[link] if link < index else None
            sprites.append(source and replace(source, axis=(x, y)))
        yield (group, number), sprites[-1]
        at = following


def _pcx(sff: Sff, start: int, end: int, key: Key) -> Bitmap:
    packing, depth, left, top, right, bottom, stride = struct.unpack_from("<2x2B4H54xH", sff.data, start)
    if depth != 8:
        raise SpritewrightError(f"the sprite {key[0]},{key[1]} is not a PCX of 8 bits", sff.path)
    size = right - left + 1 & 0xFFFF, bottom - top + 1 & 0xFFFF
    return Bitmap(*size, PCX if packing == 1 and stride else RAW, start + _PCX_HEADER, end, stride=stride)


def _version_2(sff: Sff) -> Iterator[tuple[Key, StoredSprite | None]]:
    """A table of sprites and one of palettes. A linked sprite has its own axis and its own palette."""
    table, count, palette_table, palette_count, *blocks = struct.unpack_from("<5I4xI", sff.data, 36)
    Limits.require(sff.path, sprites=count)
    _read_palettes(sff, palette_table, min(palette_count, _MOST_PALETTES), blocks[0])
    bitmaps: list[Bitmap | None] = []
    for index in range(count):
        fields = struct.unpack_from("<4H2hH2B2I2H", sff.data, table + 28 * index)
        group, number, width, height, x, y, link, encoding, depth, start, length, palette, flags = fields
        if length:
            start += blocks[flags & 1]
            bitmap = Bitmap(width, height, encoding, start, start + length, depth)
            bitmaps.append(_checked(sff, bitmap, (group, number)))
        else:
            bitmaps.append(bitmaps[link] if link < index else None)
        own = bitmaps[-1]
        yield (group, number), StoredSprite((x, y), own, min(palette, len(sff.palettes) - 1)) if own else None


def _checked(sff: Sff, bitmap: Bitmap, key: Key) -> Bitmap:
    """The bitmap without the length that goes before compressed pixels. A PNG states its own size."""
    if bitmap.encoding == RAW and bitmap.depth in (8, 24, 32):
        return replace(bitmap, end=_within(sff.data, bitmap.end))
    start = bitmap.start + 4
    if bitmap.encoding in (RLE8, RLE5, LZ5):
        return replace(bitmap, start=start, end=_within(sff.data, bitmap.end))
    if bitmap.encoding in (PNG8, PNG24, PNG32):
        tag, width, height = struct.unpack_from(">12x4s2I", sff.data, start)
        if tag == b"IHDR":
            return replace(bitmap, width=width, height=height, start=start, end=_within(sff.data, bitmap.end))
    raise SpritewrightError(f"the sprite {key[0]},{key[1]} is damaged, or of an unknown kind", sff.path)


def _read_palettes(sff: Sff, table: int, count: int, block: int) -> None:
    """The last one is added, and is clear. It is for sprites and links that name none that exists."""
    clear, has_alpha = bytes(_RGBA_PALETTE), sff.data[13] != 0
    for index in range(count):
        group, number, _, link, start, length = struct.unpack_from("<4H2I", sff.data, table + 16 * index)
        if (first := sff.palette_numbers.setdefault((group, number), index)) != index:
            sff.palettes.append(sff.palettes[first])
        elif length:
            end = _within(sff.data, block + start + min(length, _RGBA_PALETTE))
            colours = sff.data[block + start : end]
            sff.palettes.append(colours.ljust(_RGBA_PALETTE, b"\0") if has_alpha else _with_alpha(colours, 4))
        else:
            sff.palettes.append(sff.palettes[link] if link < index else clear)
    sff.palettes.append(clear)


def _with_alpha(colours: bytes, step: int) -> bytes:
    """The first colour is clear, and the others are solid. Each takes `step` bytes."""
    palette, padded = bytearray(b"\xff" * _RGBA_PALETTE), colours.ljust(256 * step, b"\0")
    for channel in range(3):
        palette[channel::4] = padded[channel::step]
    palette[3] = 0
    return bytes(palette)


def _within(data: bytes, end: int) -> int:
    if end > len(data):
        raise struct.error
    return end
