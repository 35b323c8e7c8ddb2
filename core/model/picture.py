"""Images that are read, decoded or drawn only when someone needs their pixels."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from spritewright.core.storage.paths import is_same_file
from spritewright.core.storage.read_files import read_bytes

if TYPE_CHECKING:
    from spritewright.core.storage.image_codec import Pixels


class Picture(ABC):
    """An image that is loaded on first use.

    It then stays the same even if its file changes. Pictures are compared by identity.
    Every method raises `SpritewrightError` for a missing or broken image.
    """

    path: Path | None = None
    _pixels: Pixels | None = None

    @abstractmethod
    def size(self) -> tuple[int, int]:
        """Width and height, without decoding."""

    @abstractmethod
    def _load(self) -> Pixels: ...

    def pixels(self) -> Pixels:
        """A read-only RGBA array of shape (height, width, 4)."""
        if (pixels := self._pixels) is None:
            pixels = self._load()
            pixels.flags.writeable = False
            self._pixels = pixels
        return pixels

    def is_at(self, path: Path) -> bool:
        """Whether this picture is the image file at `path`."""
        return isinstance(self, FilePicture) and is_same_file(self.path, path)

    def release(self) -> None:
        """Frees the decoded pixels. They are made again if someone asks."""
        self._pixels = None

    def encoded(self, suffix: str) -> bytes:
        """The content of an image file with this suffix, such as `.png`."""
        from spritewright.core.storage.image_codec import encode

        return encode(self.pixels(), suffix)


class FilePicture(Picture):
    """An image file. Give `data` for one that is not on disk by itself, such as a member of an archive."""

    path: Path

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        self.path = path
        self._data = data

    def data(self) -> bytes:
        if self._data is None:
            self._data = read_bytes(self.path)
        return self._data

    def size(self) -> tuple[int, int]:
        from spritewright.core.storage.image_header import open_image, upright_size

        return upright_size(open_image(self.data(), self.path))

    def kind(self) -> str:
        """What the content is, whatever the suffix says, such as `PNG`, `WEBP` or `JPEG`."""
        from spritewright.core.storage.image_header import open_image

        return open_image(self.data(), self.path).format or ""

    def _load(self) -> Pixels:
        from spritewright.core.storage.image_codec import decode

        return decode(self.data(), self.path)

    def encoded(self, suffix: str) -> bytes:
        """The file's own bytes, unless the suffix asks for another kind of image."""
        return self.data() if suffix.lower() == self.path.suffix.lower() else super().encoded(suffix)


class DrawnPicture(Picture):
    """An image that `draw` makes on first use."""

    def __init__(self, width: int, height: int, draw: Callable[[], Pixels]) -> None:
        self._size = width, height
        self._draw = draw

    def size(self) -> tuple[int, int]:
        return self._size

    def _load(self) -> Pixels:
        return self._draw()


class IndexedPicture(DrawnPicture):
    """A drawn image that is written as a PNG with a palette."""

    def encoded(self, suffix: str) -> bytes:
        from spritewright.core.storage.palettes import write_indexed_png

        return write_indexed_png(self.pixels()) if suffix.lower() == ".png" else super().encoded(suffix)

    def count_colours(self) -> int:
        """How many entries a palette would need."""
        from spritewright.core.storage.palettes import count_colours

        return count_colours(self.pixels())
