"""Pictures that are made from an image file in a known way, so that caches can tell when they change."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from spritewright.core.model.picture import FilePicture, KeyedPicture

if TYPE_CHECKING:
    from spritewright.core.storage.image_codec import Pixels


class DerivedPicture(KeyedPicture):
    """A picture made from an image file. The bytes of `file` and the `recipe` together decide the pixels."""

    def __init__(
        self,
        file: FilePicture,
        recipe: object,
        size: tuple[int, int],
        draw: Callable[[], Pixels],
        corner: tuple[int, int] | None = None,
    ) -> None:
        super().__init__(*size, draw, lambda: (file.key(), recipe))
        self.file = file
        self.recipe = recipe
        self.corner = corner
        """Where in the file the picture lies, if it is a part cut out of it."""
