"""Opening an image far enough to know its size, which needs no numpy."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from spritewright.core.errors import SpritewrightError
from spritewright.core.limits import require_image_size

IMAGE_SUFFIXES = (".png", ".apng", ".webp", ".bmp", ".jpg", ".jpeg", ".gif")
# Naming the decoders keeps out those that run other programs, such as PostScript's.
_DECODERS = ("PNG", "BMP", "JPEG", "GIF", "WEBP")

# The limit on each side stands in for Pillow's limit on area, which is below a page of the largest size.
Image.MAX_IMAGE_PIXELS = None
# Such a file is a still image, as the APNG specification says, and needs no Python warning on the terminal.
warnings.filterwarnings("ignore", "Invalid APNG")


@contextmanager
def image_errors(path: Path) -> Iterator[None]:
    """Turns the many ways in which Pillow reports a damaged file into one."""
    try:
        yield
    except UnidentifiedImageError:
        raise SpritewrightError("not a PNG, WebP, BMP, JPEG or GIF image", path) from None
    except (OSError, SyntaxError, ValueError, EOFError, IndexError) as error:
        raise SpritewrightError(f"the image is damaged: {error}", path) from None


def open_image(data: bytes, path: Path) -> Image.Image:
    """The image with only its header read. `path` is for messages."""
    with image_errors(path):
        image = Image.open(BytesIO(data), formats=_DECODERS)
    require_image_size(*image.size, path)
    return image
