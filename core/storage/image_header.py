"""Opening an image far enough to know its size, which needs no numpy."""

import struct
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path

from PIL import BmpImagePlugin, GifImagePlugin, Image, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

from spritewright.core.errors import SpritewrightError
from spritewright.core.limits import require_image_size
from spritewright.core.storage.process import is_own_process
from spritewright.core.storage.unreadable import why_unreadable

IMAGE_SUFFIXES = (".png", ".apng", ".webp", ".bmp", ".jpg", ".jpeg", ".gif")
RARER_IMAGE_SUFFIXES = (".tga", ".tif", ".tiff", ".psd")
"""These are read too, but are often an artist's originals, so a folder gives them only when asked."""
_ORIENTATION_TAG = 0x0112
_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def _read_tiff(file: BytesIO) -> Image.Image:
    """The first page. Later ones are thumbnails or scans more often than frames."""
    from PIL import TiffImagePlugin

    image = TiffImagePlugin.TiffImageFile(file)
    image.is_animated = False
    return image


def _read_flattened_psd(file: BytesIO) -> Image.Image:
    from PIL import PsdImagePlugin

    image = PsdImagePlugin.PsdImageFile(file)
    if image.is_animated:
        raise SyntaxError("it has several layers")
    return image


def _read_tga(file: BytesIO) -> Image.Image:
    from PIL import TgaImagePlugin

    return TgaImagePlugin.TgaImageFile(file)


# `Image.open` would apply Pillow's limit on area, which is below a page of the largest size. Our limit on
# each side stands in for it. Naming the readers also keeps out those that run other programs.
_READERS_BY_SIGNATURE: dict[bytes, Callable[[BytesIO], Image.Image]] = {
    b"\x89PNG": PngImagePlugin.PngImageFile,
    b"BM": BmpImagePlugin.BmpImageFile,
    b"\xff\xd8": JpegImagePlugin.JpegImageFile,
    b"GIF8": GifImagePlugin.GifImageFile,
    b"RIFF": WebPImagePlugin.WebPImageFile,
    b"II*\0": _read_tiff,
    b"MM\0*": _read_tiff,
    b"8BPS": _read_flattened_psd,
}

# Such a file is a still image, as the APNG specification says, and needs no Python warning on the terminal.
warnings.filterwarnings("ignore", "Invalid APNG")
# Damaged tags leave the pixels as they are stored.
warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")


@contextmanager
def image_errors(path: Path) -> Iterator[None]:
    """Turns the many ways in which Pillow reports a damaged file into one."""
    try:
        yield
    except Image.DecompressionBombError:
        raise SpritewrightError("the image is too large for PIL.Image.MAX_IMAGE_PIXELS", path) from None
    except (OSError, SyntaxError, ValueError, EOFError, LookupError, TypeError, struct.error) as error:
        raise SpritewrightError(f"the image is damaged: {error}", path) from None


def open_image(data: bytes, path: Path) -> Image.Image:
    """The image with only its header read. `path` is for messages."""
    if is_own_process.is_set():
        # The readers of WebP, GIF and APNG also consult Pillow's limit. A host program decides its own.
        Image.MAX_IMAGE_PIXELS = None
    reader = next((read for start, read in _READERS_BY_SIGNATURE.items() if data.startswith(start)), None)
    if reader is None and path.suffix.lower() == ".tga":
        # This format has no signature.
        reader = _read_tga
    if reader:
        # A reader raises SyntaxError for a file that is of another format after all.
        with image_errors(path), suppress(SyntaxError):
            image = reader(BytesIO(data))
            require_image_size(*image.size, path)
            return image
    kinds = "PNG, WebP, BMP, JPEG, GIF, TGA, TIFF or PSD"
    raise SpritewrightError(why_unreadable(data, path) or f"not a {kinds} image", path)


def jpeg_orientation(image: Image.Image) -> int:
    """The Exif orientation of a JPEG: 1 if it is stored upright, and 5 to 8 if it is stored on its side."""
    orientation = 1
    if image.format == "JPEG":
        with suppress(SyntaxError, ValueError, struct.error):
            orientation = image.getexif().get(_ORIENTATION_TAG, 1)
    return int(orientation) if orientation in range(1, 9) else 1


def upright_size(image: Image.Image) -> tuple[int, int]:
    return (image.height, image.width) if jpeg_orientation(image) >= 5 else image.size


def inspect_image(data: bytes, path: Path) -> tuple[tuple[int, int], bool]:
    """The upright size, and whether there are several frames. `path` is for messages."""
    if size := _size_of_still_png(data):
        require_image_size(*size, path)
        return size, False
    image = open_image(data, path)
    with image_errors(path):
        return upright_size(image), getattr(image, "is_animated", False)


def _size_of_still_png(data: bytes) -> tuple[int, int] | None:
    """None for anything else. Asking Pillow would take half of the time that a folder takes to open."""
    if not data.startswith(_PNG_START) or data[29:33] != zlib.crc32(data[12:29]).to_bytes(4):
        return None
    chunk = 33
    while (kind := data[chunk + 4 : chunk + 8]) not in (b"IDAT", b"acTL", b""):
        chunk += 12 + int.from_bytes(data[chunk : chunk + 4])
    width, height = struct.unpack_from(">II", data, 16)
    return (width, height) if kind == b"IDAT" and width and height else None
