"""Writing PNG files, each in the way that suits its art.

Pillow always filters the rows of an RGBA image, which suits painted art. Pixel art repeats exact colours and
compresses better unfiltered, so that one case is written here. docs/performance.md has the figures.
"""

import struct
import zlib
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_LARGE_AREA = 512 * 512
_SAMPLE_ROWS, _SAMPLE_PERIOD = 4, 61
"""The period is prime, so that the sample does not fall on the same part of every cell of a grid."""


def write_png(pixels: NDArray[np.uint8]) -> bytes:
    """An 8-bit RGBA file. For a large image, a trial on some of its rows chooses between the two ways."""
    height, width = pixels.shape[:2]
    if width * height > _LARGE_AREA:
        sample = pixels[np.arange(height) % _SAMPLE_PERIOD < _SAMPLE_ROWS]
        if len(_unfiltered(sample)) < len(_filtered(sample)):
            return _unfiltered(pixels)
    return _filtered(pixels)


def _filtered(pixels: NDArray[np.uint8]) -> bytes:
    file = BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def _unfiltered(pixels: NDArray[np.uint8]) -> bytes:
    height, width = pixels.shape[:2]
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)  # 8 bits a channel, RGBA, not interlaced.
    deflater = zlib.compressobj()
    rows = b"".join(deflater.compress(b"\0" + row.tobytes()) for row in pixels) + deflater.flush()
    return b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", rows) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, content: bytes) -> bytes:
    return len(content).to_bytes(4) + kind + content + zlib.crc32(content, zlib.crc32(kind)).to_bytes(4)
