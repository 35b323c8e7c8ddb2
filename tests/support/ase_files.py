"""Writes `.aseprite` files by the published specification, for tests and benchmarks."""

import struct
import zlib

import numpy as np

VISIBLE, BACKGROUND, REFERENCE = 1, 8, 64
FLIP_X, FLIP_Y, TRANSPOSE = 1 << 31, 1 << 30, 1 << 29
RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


def solid(width, height, colour):
    return np.full((height, width, len(colour)), colour, np.uint8)


def text(string):
    return struct.pack("<H", len(string.encode())) + string.encode()


def chunk(kind, body):
    return struct.pack("<IH", len(body) + 6, kind) + body


def layer(name, flags=VISIBLE, *, level=0, is_group=False, mode=0, opacity=255, tileset=None):
    kind = 1 if is_group else 0 if tileset is None else 2
    tail = b"" if tileset is None else struct.pack("<I", tileset)
    return chunk(0x2004, struct.pack("<HHH4xHB3x", flags, kind, level, mode, opacity) + text(name) + tail)


def _cel(index, kind, body, x=0, y=0, opacity=255, z_index=0):
    return chunk(0x2005, struct.pack("<HhhBHh5x", index, x, y, opacity, kind, z_index) + body)


def cel(index, pixels, x=0, y=0, **more):
    size = struct.pack("<HH", pixels.shape[1], pixels.shape[0])
    return _cel(index, 2, size + zlib.compress(pixels.tobytes()), x, y, **more)


def link(index, frame, x=0, y=0):
    return _cel(index, 1, struct.pack("<H", frame), x, y)


def tilemap(index, rows, x=0, y=0):
    masks = struct.pack("<HHHIIII10x", len(rows[0]), len(rows), 32, TRANSPOSE - 1, FLIP_X, FLIP_Y, TRANSPOSE)
    return _cel(index, 3, masks + zlib.compress(np.array(rows, "<u4").tobytes()), x, y)


def tileset(*tiles):
    """Tile 0 is the empty one, which this adds."""
    height, width = tiles[0].shape[:2]
    data = zlib.compress(np.array([0 * tiles[0], *tiles]).tobytes())
    header = struct.pack("<IIIHHh14x", 0, 6, len(tiles) + 1, width, height, 1)
    return chunk(0x2023, header + text("tiles") + struct.pack("<I", len(data)) + data)


def palette(*colours):
    entries = b"".join(bytes((0, 0, *colour)) for colour in colours)
    return chunk(0x2019, struct.pack("<III8x", len(colours), 0, len(colours) - 1) + entries)


def tags(*entries):
    """Each is a name, the first and last frame, and optionally the direction's number and the repeats."""
    padded = ((*entry, 0, 0)[:5] for entry in entries)
    body = b"".join(struct.pack("<HHBH10x", *numbers) + text(name) for name, *numbers in padded)
    return chunk(0x2018, struct.pack("<H8x", len(entries)) + body)


def slice_keys(name, keys, centre=(), pivot=()):
    """`keys` has the bounds by frame."""
    rows = [(frame, *bounds, *centre, *pivot) for frame, bounds in keys.items()]
    body = b"".join(struct.pack(f"<{len(row)}i", *row) for row in rows)
    return chunk(0x2022, struct.pack("<II4x", len(keys), bool(centre) + 2 * bool(pivot)) + text(name) + body)


def user_data(string="", **whole_numbers):
    pairs = b"".join(text(key) + struct.pack("<Hi", 6, value) for key, value in whole_numbers.items())
    properties = struct.pack("<IIII", len(pairs) + 16, 1, 0, len(whole_numbers)) + pairs
    return chunk(0x2020, struct.pack("<I", 5) + text(string) + properties)


def write_ase(path, size, *frames, durations=(), depth=32, composes_groups=False, transparent_index=0):
    """Each frame is a list of chunks."""
    body = b"".join(
        struct.pack("<IHHH2xI", sum(map(len, chunks)) + 16, 0xF1FA, len(chunks), ms, len(chunks))
        + b"".join(chunks)
        for chunks, ms in zip(frames, durations or [100] * len(frames), strict=True)
    )
    fields = (
        128 + len(body),
        0xA5E0,
        len(frames),
        *size,
        depth,
        1 + 2 * composes_groups,
        100,
        transparent_index,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(struct.pack("<IHHHHHIH8xB", *fields).ljust(128, b"\0") + body)
    return path


def write_fighter(path, poses=(0, 1, 2)):
    """A 16×16 figure whose arm is as long as each pose says, with a painted hitbox on pose 2."""
    frames = []
    for pose in poses:
        arm = cel(1, solid(2 + 2 * pose, 2, GREEN), 7, 4 + pose)
        hit = [cel(2, solid(4, 3, BLUE), 11, 5)] if pose == 2 else []
        frames.append([cel(0, solid(4, 12, RED), 3, 2), arm, *hit])
    layers = [layer("body"), layer("arm"), layer("hitbox", opacity=128)]
    frames[0][:0] = [*layers, tags(("punch", 0, len(poses) - 1))]
    return write_ase(path, (16, 16), *frames)
