"""The two cases of PNG that packing spends its time on: reading many small files, and writing a large one."""

import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.core.limits import MAX_IMAGE_SIDE

_Bytes = NDArray[np.uint8]

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PLAIN_RGBA = bytes((8, 6, 0, 0, 0))
"""The header's last fields: 8 bits a channel, RGBA, and not interlaced."""
_CHUNK_START = struct.Struct(">I4s")
_NO_FILTER, _SUB, _UP = range(3)
_STRIP_BYTES = 1 << 21
_SAMPLED_ROWS = 10
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x9c", b"\x03\x00"


def read_plain_png(data: bytes) -> _Bytes | None:
    """The pixels of a sound 8-bit RGBA file; None for any other, which `Image.open` must then judge.

    For a small sprite, `Image.open` takes longer than the decoding. For a large page, getting an array
    out of it takes three times the page's memory, so this decodes straight into one.
    """
    if data[24:29] != _PLAIN_RGBA or not data.startswith(_SIGNATURE + _chunk(b"IHDR", data[16:29])):
        return None
    width, height = struct.unpack_from(">II", data, 16)
    if not (0 < width <= MAX_IMAGE_SIDE and 0 < height <= MAX_IMAGE_SIDE):
        return None
    pixels = np.zeros((height, width, 4), np.uint8)
    view = Image.frombuffer("RGBA", (width, height), pixels, "raw", "RGBA", 0, 1)
    view.readonly = False
    try:
        view.frombytes(_image_data(data), "zip", "RGBA")
    except (struct.error, ValueError):
        return None
    return pixels


def _image_data(data: bytes) -> bytes:
    parts = []
    position, kind = len(_SIGNATURE), b""
    while kind != b"IEND":
        length, kind = _CHUNK_START.unpack_from(data, position)
        if kind == b"IDAT":
            parts.append(data[position + 8 : position + 8 + length])
        position += length + 12
    return b"".join(parts)


def write_large_png(pixels: _Bytes) -> bytes:
    """Compresses strips side by side. They are cut by size, so the bytes do not depend on the cores."""
    height, width = pixels.shape[:2]
    rows = pixels.reshape(height, width * 4)
    step = _STRIP_BYTES // (width * 4)
    checksum, stream = 1, [_ZLIB_HEADER]
    with ThreadPoolExecutor() as pool:
        for filtered, deflated in pool.map(_strip, np.split(rows, range(step, height, step))):
            checksum = zlib.adler32(filtered.data, checksum)
            stream.append(deflated)
    stream += _LAST_BLOCK, checksum.to_bytes(4)
    header = struct.pack(">II", width, height) + _PLAIN_RGBA
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", b"".join(stream)) + _chunk(b"IEND", b"")


def _strip(rows: _Bytes) -> tuple[_Bytes, bytes]:
    """The filter is chosen by trial. The usual estimate misses that pixel art often does best with none."""
    sample = rows[len(rows) // 2 :][:_SAMPLED_ROWS]
    best = min((_NO_FILTER, _UP, _SUB), key=lambda kind: len(zlib.compress(_filtered(sample, kind)[1:].data)))
    filtered = _filtered(rows, best)
    deflater = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return filtered, deflater.compress(filtered.data) + deflater.flush(zlib.Z_SYNC_FLUSH)


def _filtered(rows: _Bytes, kind: int) -> _Bytes:
    """Each row led by the number of its filter. The first row depends on none above it."""
    result = np.empty((len(rows), rows.shape[1] + 1), np.uint8)
    result[:, 0], result[:, 1:] = kind, rows
    if kind == _SUB:
        result[:, 5:] -= rows[:, :-4]
    elif kind == _UP:
        result[0, 0] = _NO_FILTER
        result[1:, 1:] -= rows[:-1]
    return result


def _chunk(kind: bytes, content: bytes) -> bytes:
    return len(content).to_bytes(4) + kind + content + zlib.crc32(content, zlib.crc32(kind)).to_bytes(4)
