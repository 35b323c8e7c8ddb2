"""Small MUGEN characters of our own, with an encoder for each way that an `.sff` stores pixels."""

import struct
from io import BytesIO
from itertools import groupby

import numpy as np
from PIL import Image

AIR = """\
; A fighter

; Standing
[Begin Action 0]
Clsn2Default: 2
 Clsn2[0] = -4,  0, 5,-9 ; body
 Clsn2[1] = -2,-12, 2,-9
0,0, 0,0, 10
0,1, 0,0, 7 ; breathes
0,2, 0,0, 7

; Punch
[Begin Action 200]
Clsn2Default: 1
 Clsn2[0] = -4,-9, 5, 0
200,0, 0,0, 2
Clsn1: 1
 Clsn1[0] = 3,-8, 11,-5
200,1, 0,0, 4
200,1, 0,0, 3
200,0, 2,-1, -1, H

; Spark
[Begin Action 300]
0,2, 0,0, 1, , A
Loopstart
Interpolate Scale
200,1, 0,0, 2, V, AS128D64, 1.5, 2, 45
-1,0, 0,0, 3
Clsn1: 1
 Clsn1[0] = 1,-2, 3,4
777,5, 0,0, 6

[Begin Action 301]
[Begin Action 302]
0,0, 0,0, 0
0,1, 0,0, 5
"""
DEF = """\
[Info]
name = "Fighter"
pal.defaults = 1,2

[Files]
sprite = a.sff ; pictures
anim   = a.air
pal1   = a.act
"""
KEYS = (0, 0), (0, 1), (0, 2), (200, 0), (200, 1), (9000, 1)
AXIS = 5, 12
CODES = {"raw": 0, "rle8": 2, "rle5": 3, "lz5": 4, "png8": 10, "png24": 11, "png32": 12}


def palette(seed):
    """256 RGB colours."""
    return np.random.default_rng(seed).integers(0, 256, (256, 3), np.uint8)


def coloured(indexes, colours):
    return np.dstack([colours[indexes], (indexes > 0) * 255]).astype(np.uint8)


def blotches(width, height, seed, colours=32):
    """Indexes with short and long runs, and rows that repeat."""
    chance = np.random.default_rng(seed)
    lengths = chance.choice(
        [1, 1, 1, 2, 3, 9, 300], width * height, p=[0.3, 0.2, 0.2, 0.1, 0.1, 0.098, 0.002]
    )
    flat = chance.integers(0, colours, width * height, np.uint8).repeat(lengths)[: width * height]
    rows = flat.reshape(height, width)
    rows[height // 2 :: 3] = rows[1 % height]
    return rows


def runs_of(data, longest):
    for value, run in groupby(data):
        full, rest = divmod(len(list(run)), longest)
        yield from [(value, longest)] * full + [(value, rest)] * bool(rest)


def rle8(data):
    plain = (([v] if n == 1 and v & 0xC0 != 0x40 else [0x40 | n, v]) for v, n in runs_of(data, 63))
    return b"".join(map(bytes, plain))


def rle5(data):
    packets = []
    for value, length in runs_of(data, 256):
        if packets and value < 32 and length <= 8 and len(packets[-1][2]) < 127:
            packets[-1][2].append((length - 1) << 5 | value)
        else:
            packets.append((value, length, []))
    return b"".join(
        bytes([length - 1, len(short) | 0x80 * bool(value), *[value] * bool(value), *short])
        for value, length, short in packets
    )


def lz5(data):
    packets, short, at = [], [], 0
    while at < len(data):
        run = next(runs_of(data[at : at + 263], 263))[1]
        length, start = 1, -1
        while length < min(258, len(data) - at):
            if (found := data.rfind(data[at : at + length + 1], max(at - 1024, 0), at + length)) < 0:
                break
            length, start = length + 1, found
        back = at - start - 1
        if length <= run or (length == 2 and back > 255):
            packets.append((0, [run << 5 | data[at]] if run < 8 else [data[at], run - 8]))
            length = run
        elif length > 64 or back > 255:
            packets.append((1, [back >> 8 << 6, back & 0xFF, length - 3]))
        else:
            short.append([length - 1, back])
            packets.append((1, short[-1]))
            if len(short) == 4:
                short[-1].pop()
                for place, packet in enumerate(short):
                    packet[0] |= back << 2 * place & 0xC0
                short = []
        at += length
    groups = (packets[at : at + 8] for at in range(0, len(packets), 8))
    return b"".join(
        bytes([sum(kind << bit for bit, (kind, _) in enumerate(group)), *(b for _, it in group for b in it)])
        for group in groups
    )


def saved(pixels, kind, colours=None):
    image, file = Image.fromarray(pixels), BytesIO()
    if pixels.ndim == 2:
        image.putpalette(bytes(768) if colours is None else colours.tobytes())
    image.save(file, kind)
    return file.getvalue()


def encoded(pixels, encoding):
    if encoding == "raw":
        return pixels.tobytes()
    pack = {"rle8": rle8, "rle5": rle5, "lz5": lz5}.get(encoding)
    return struct.pack("<I", pixels.size) + (pack(pixels.tobytes()) if pack else saved(pixels, "png"))


def sff_1(sprites):
    """Each is a key, an axis, indexes or a PCX or the index of a link, and a palette or None to share."""
    data = bytearray(b"ElecbyteSpr\0\0\1\0\1" + struct.pack("<4I", 1, len(sprites), 512, 32)).ljust(
        512, b"\0"
    )
    for key, axis, pixels, colours in sprites:
        link, pcx = (pixels, b"") if isinstance(pixels, int) else (0, pixels)
        if not isinstance(pcx, bytes):
            pcx = saved(pixels, "pcx", colours)[: -769 if colours is None else None]
        following = len(data) + 32 + len(pcx)
        data += struct.pack("<2I2h3HB13x", following, len(pcx), *axis, *key, link, colours is None) + pcx
    return bytes(data)


def sff_2(sprites, palettes, has_alpha=False):
    """A sprite is a key, an axis, pixels or the index of a link, an encoding and the index of a palette.

    A palette is a key, and its colours or the index of a link. Every other sprite is in the second block.
    """
    blocks, table, palette_table = [b"", b""], b"", b""
    for key, colours in palettes:
        is_link = isinstance(colours, int)
        data = b"" if is_link else np.pad(colours, ((0, 0), (0, 4 - colours.shape[1]))).tobytes()
        palette_table += struct.pack("<4H2I", *key, 256, colours if is_link else 0, len(blocks[0]), len(data))
        blocks[0] += data
    for at, (key, axis, pixels, encoding, colours) in enumerate(sprites):
        link, data = (pixels, b"") if isinstance(pixels, int) else (0, encoded(pixels, encoding))
        height, width, channels = (*np.shape(pixels), 1)[:3] if data else (0, 0, 1)
        stored = CODES[encoding], 8 * channels, len(blocks[at % 2]), len(data), colours, at % 2
        table += struct.pack("<4H2hH2B2I2H", *key, width, height, *axis, link, *stored)
        blocks[at % 2] += data
    first = 68 + len(table) + len(palette_table)
    places = 68, len(sprites), 68 + len(table), len(palettes), first, len(blocks[0]), first + len(blocks[0])
    header = b"ElecbyteSpr\0" + bytes([0, has_alpha, 0, 2]) + struct.pack("<20x8I", *places, len(blocks[1]))
    return header + table + palette_table + b"".join(blocks)


def write_character(folder, air=AIR, version=2, keys=KEYS):
    """Returns the `.def`. In version 2 the sprites take turns at the encodings."""
    art = [(key, AXIS, blotches(10 + at % 7, 13, at)) for at, key in enumerate(keys)]
    if version == 1:
        sff = sff_1([(*it, None if at else palette(0)) for at, it in enumerate(art)])
    else:
        sff = sff_2([(*it, list(CODES)[at % 5], 0) for at, it in enumerate(art)], [((1, 1), palette(0))])
    (folder / "a.sff").write_bytes(sff)
    (folder / "a.act").write_bytes(palette(1)[::-1].tobytes())
    (folder / "a.air").write_bytes(air if isinstance(air, bytes) else air.encode())
    (folder / "a.def").write_bytes(DEF.encode())
    return folder / "a.def"
