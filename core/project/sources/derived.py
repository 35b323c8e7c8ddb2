"""Pictures that are made from an image file in a known way, so that caches can tell when they change."""

from __future__ import annotations

from collections.abc import Callable
from hashlib import sha256
from typing import TYPE_CHECKING

from spritewright.core.model.picture import DrawnPicture, FilePicture, Picture

if TYPE_CHECKING:
    from spritewright.core.storage.image_codec import Pixels


class DerivedPicture(DrawnPicture):
    """A picture made from an image file. The bytes of `file` and the `recipe` together decide the pixels."""

    def __init__(
        self,
        file: FilePicture,
        recipe: object,
        size: tuple[int, int],
        draw: Callable[[], Pixels],
        corner: tuple[int, int] | None = None,
    ) -> None:
        super().__init__(*size, draw)
        self.file = file
        self.recipe = recipe
        self.corner = corner
        """Where in the file the picture lies, if it is a part cut out of it."""


def picture_identity(picture: Picture) -> object:
    """A value for a cache's key that decides the picture's pixels. It rarely takes decoding."""
    match picture:
        case FilePicture():
            return sha256(picture.data()).digest()
        case DerivedPicture():
            return picture_identity(picture.file), picture.recipe
    return picture.size(), sha256(picture.pixels().tobytes()).digest()
