"""Android's `.9.png`: a one-pixel border with black marks.

Those on the top and left show what stretches, and those on the bottom and right where the content goes.
"""

from functools import partial

from spritewright.core.model.annotations import NO_NOTES, NineSlice, Notes, Sides
from spritewright.core.model.picture import FilePicture
from spritewright.core.model.problem import Problem
from spritewright.core.project.sources.derived import DerivedPicture
from spritewright.core.project.sources.frames import ImageFrames, LooseFrame
from spritewright.core.storage.cache import Cache

_MARK = (0, 0, 0, 255)


def read_nine_patch(file: FilePicture, name: str, size: tuple[int, int], cache: Cache) -> ImageFrames:
    """The art without its border, with the guides as insets and padding."""
    key = "guides", file.key()
    insets, warning = cache.remember(key, tuple[NineSlice | None, str], partial(_guides, file))
    inner = size[0] - 2, size[1] - 2
    picture = DerivedPicture(file, "nine-patch", inner, lambda: file.pixels()[1:-1, 1:-1].copy())
    frame = LooseFrame(name, *inner, picture, Notes(slice=insets) if insets else NO_NOTES)
    problems = (Problem(warning, code="nine-patch", path=file.path, sprite=name),) if warning else ()
    return ImageFrames(file, (frame,), problems=problems)


def _guides(file: FilePicture) -> tuple[NineSlice | None, str]:
    """The insets, and a warning if they are not all that the guides say."""
    pixels = file.pixels()
    height, width = pixels.shape[0] - 2, pixels.shape[1] - 2
    columns, rows, content_columns, content_rows = (
        (edge == _MARK).all(axis=1).nonzero()[0].tolist()
        for edge in (pixels[0, 1:-1], pixels[1:-1, 0], pixels[-1, 1:-1], pixels[1:-1, -1])
    )
    if not columns or not rows:
        return (
            None,
            f"the {'left' if columns else 'top'} border has no black guide, so no insets are set",
        )

    def around(across: list[int], down: list[int]) -> Sides:
        return across[0], down[0], width - 1 - across[-1], height - 1 - down[-1]

    # As on Android, the content fills what stretches on an axis that has no marks for it.
    sides, padding = around(columns, rows), around(content_columns or columns, content_rows or rows)
    insets = NineSlice(*sides, padding=None if padding == sides else padding)
    has_gaps = any(marks[-1] - marks[0] >= len(marks) for marks in (columns, rows))
    return insets, "several stretches on one axis are joined into one" if has_gaps else ""
