"""Opening an image far enough to know its size, which needs no numpy."""

import warnings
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
# `Image.open` would apply Pillow's limit on area, which is below a page of the largest size. Our limit on
# each side stands in for it. Naming the readers also keeps out those that run other programs.
_READERS_BY_SIGNATURE: dict[bytes, Callable[[BytesIO], Image.Image]] = {
    b"\x89PNG": PngImagePlugin.PngImageFile,
    b"BM": BmpImagePlugin.BmpImageFile,
    b"\xff\xd8": JpegImagePlugin.JpegImageFile,
    b"GIF8": GifImagePlugin.GifImageFile,
    b"RIFF": WebPImagePlugin.WebPImageFile,
}

# Such a file is a still image, as the APNG specification says, and needs no Python warning on the terminal.
warnings.filterwarnings("ignore", "Invalid APNG")


@contextmanager
def image_errors(path: Path) -> Iterator[None]:
    """Turns the many ways in which Pillow reports a damaged file into one."""
    try:
        yield
    except Image.DecompressionBombError:
        raise SpritewrightError("the image is too large for PIL.Image.MAX_IMAGE_PIXELS", path) from None
    except (OSError, SyntaxError, ValueError, EOFError, IndexError) as error:
        raise SpritewrightError(f"the image is damaged: {error}", path) from None


def open_image(data: bytes, path: Path) -> Image.Image:
    """The image with only its header read. `path` is for messages."""
    if is_own_process.is_set():
        # The readers of WebP, GIF and APNG also consult Pillow's limit. A host program decides its own.
        Image.MAX_IMAGE_PIXELS = None
    for signature, reader in _READERS_BY_SIGNATURE.items():
        if data.startswith(signature):
            # A reader raises SyntaxError for a file that is of another format after all.
            with image_errors(path), suppress(SyntaxError):
                image = reader(BytesIO(data))
                require_image_size(*image.size, path)
                return image
    raise SpritewrightError(why_unreadable(data, path) or "not a PNG, WebP, BMP, JPEG or GIF image", path)
