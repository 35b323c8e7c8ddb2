"""Images that are read, decoded or drawn only when someone needs their pixels."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Self

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.pixel_budget import FRAME_BUDGET
from spritewright.core.storage.cache import digest, digest_of_bytes
from spritewright.core.storage.paths import is_same_file
from spritewright.core.storage.read_files import read_bytes

if TYPE_CHECKING:
    from spritewright.core.storage.image_codec import Pixels


class Picture(ABC):
    """An image that is loaded on first use.

    It never shows anything else, even if its file changes. Pictures are compared by identity.
    Every method raises `SpritewrightError` for a missing or broken image.
    """

    path: Path | None = None
    _pixels: Pixels | None = None
    _key = ""
    is_budgeted = False

    @abstractmethod
    def size(self) -> tuple[int, int]:
        """Width and height, without decoding."""

    @abstractmethod
    def _load(self) -> Pixels: ...

    def pixels(self) -> Pixels:
        """A read-only RGBA array of shape (height, width, 4)."""
        if (pixels := self._pixels) is None:
            # A subclass need not call `__init__`, so the lock is made on first use.
            with self.__dict__.setdefault("_loading", Lock()):
                if (pixels := self._pixels) is None:
                    pixels = self._load()
                    pixels.flags.writeable = False
                    self._pixels = pixels
                    if self.is_budgeted:
                        FRAME_BUDGET.spend(pixels.nbytes, self.release)
        return pixels

    def key(self) -> str:
        """A hash for caches. Pictures with one key have the same pixels. Few need decoding for it."""
        self._key = self._key or self._make_key()
        return self._key

    def _make_key(self) -> str:
        return digest(self.size(), digest_of_bytes(self.pixels().tobytes()))

    def budgeted(self) -> Self:
        """Lets the pixels be released to make room for others. For a picture of one frame or one strip."""
        self.is_budgeted = True
        return self

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """For one use of a budgeted picture. If that use decodes it, it is released again at the end."""
        was_decoded = self._pixels is not None
        yield
        if self.is_budgeted and not was_decoded:
            self.release()

    def _passing_pixels(self) -> Pixels:
        """The pixels, for one use after which they are not kept."""
        return self._load() if (pixels := self._pixels) is None else pixels

    def is_at(self, path: Path) -> bool:
        """Whether this picture is the image file at `path`."""
        return isinstance(self, FilePicture) and is_same_file(self.path, path)

    def release(self) -> None:
        """Frees the decoded pixels. They are made again if someone asks."""
        self._pixels = None

    def encoded(self, suffix: str) -> bytes:
        """The content of an image file with this suffix, such as `.png`."""
        from spritewright.core.storage.image_codec import encode

        return encode(self._passing_pixels(), suffix)


class FilePicture(Picture):
    """An image file. Give `data` for one that is not on disk by itself, such as a member of an archive."""

    path: Path

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        self.path = path
        self._data = data
        self._is_data_dropped = False
        self._start, self._length = b"", 0

    def data(self) -> bytes:
        if (data := self._data) is not None:
            return data
        data = read_bytes(self.path)
        if not self._is_data_dropped:
            self._data = data
        elif digest_of_bytes(data) != self._key:
            raise SpritewrightError("this image changed while it was in use; try again", self.path)
        return data

    def start(self) -> bytes:
        """The first bytes of the file, which are kept when the rest is dropped."""
        return self._start or self.data()[:64]

    def length(self) -> int:
        """The size of the file in bytes."""
        return self._length or len(self.data())

    def drop_data(self) -> None:
        """Frees the file's bytes. They are read again when needed, and refused if they have changed."""
        self.key()
        self._start, self._length = self.start(), self.length()
        self._is_data_dropped, self._data = True, None

    def _make_key(self) -> str:
        return digest_of_bytes(self.data())

    def size(self) -> tuple[int, int]:
        from spritewright.core.storage.image_header import open_image, upright_size

        return upright_size(open_image(self.data(), self.path))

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


class KeyedPicture(DrawnPicture):
    """A drawn image whose pixels follow from `recipe()`, so that a cache knows it without drawing it."""

    def __init__(
        self, width: int, height: int, draw: Callable[[], Pixels], recipe: Callable[[], object]
    ) -> None:
        super().__init__(width, height, draw)
        self._recipe = recipe

    def _make_key(self) -> str:
        return digest(self.size(), self._recipe())


class IndexedPicture(KeyedPicture):
    """A drawn image that is written as a PNG with a palette."""

    def encoded(self, suffix: str) -> bytes:
        from spritewright.core.storage.palettes import write_indexed_png

        return (
            write_indexed_png(self._passing_pixels()) if suffix.lower() == ".png" else super().encoded(suffix)
        )

    def count_colours(self) -> int:
        """How many entries a palette would need."""
        from spritewright.core.storage.palettes import count_colours

        return count_colours(self._passing_pixels())
