"""What is kept of a picture so that it can be recognised later, without its pixels."""

from msgspec import Struct

Bounds = tuple[int, int, int, int]
"""Left, top, right, bottom."""
Content = tuple[int, int, str]
"""The width, height and hash of the trimmed pixels: equal for one picture, wherever it is on its canvas."""


class Outline(Struct, frozen=True, gc=False):
    """A sprite's size, opaque bounds and pixel hash. Colours that hide under clear pixels do not count."""

    size: tuple[int, int]
    bounds: Bounds | None
    digest: str

    @property
    def extent(self) -> tuple[int, int]:
        left, top, right, bottom = self.bounds or (0, 0, 0, 0)
        return right - left, bottom - top

    @property
    def content(self) -> Content:
        return *self.extent, self.digest


class Record(Struct, frozen=True, gc=False):
    """A picture's fingerprint.

    Its `landmarks` show how far it has moved, and by its `sketch` it is known after a retouch. Each is in
    the compact text of the module that makes it. `file` is a hash of the image file, where the picture is a
    whole one, and saves decoding that file again.
    """

    outline: Outline
    landmarks: str = ""
    sketch: str = ""
    file: str = ""
