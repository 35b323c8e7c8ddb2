"""The frames of one image file: a still image, an animation, or a nine-patch."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from spritewright.core.limits import require_sprite_count
from spritewright.core.model.animation import Animation
from spritewright.core.model.annotations import NO_NOTES, Annotations, Notes
from spritewright.core.model.atlas import Atlas, Page, Region, Sprite
from spritewright.core.model.picture import FilePicture, Picture
from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
from spritewright.core.storage.cache import Cache
from spritewright.core.text import quoted


class LooseFrame(Struct, frozen=True, gc=False):
    """A sprite that is a whole picture."""

    path: str
    width: int
    height: int
    picture: Picture
    notes: Notes = NO_NOTES


class ImageFrames(Struct, frozen=True):
    """What one file of a folder gives. `artwork` is the sheet as read, for a drawing program's own file."""

    file: FilePicture
    frames: tuple[LooseFrame, ...]
    animations: tuple[Animation, ...] = ()
    problems: tuple[Problem, ...] = ()
    artwork: Sheet | None = None
    is_strip: bool = False


def read_frames(file: FilePicture, name: str, cache: Cache) -> ImageFrames:
    """`name` is the file's sprite path. Only nine-patches and animations are decoded."""
    from spritewright.core.storage.image_header import inspect_image

    size, is_animated = inspect_image(file.data(), file.path)
    if is_animated:
        from spritewright.core.project.sources.animated import read_animated

        return read_animated(file, name, size, cache)
    if name.lower().endswith(".9.png") and min(size) >= 3:
        from spritewright.core.project.sources.nine_patch import read_nine_patch

        return read_nine_patch(file, name, size, cache)
    return ImageFrames(file, (LooseFrame(name, *size, file),))


def sheet_of_frames(images: Iterable[ImageFrames], path: Path) -> Sheet:
    """One page for each frame. `path` is for messages."""
    pages: list[Page] = []
    sprites: dict[str, Sprite] = {}
    notes: dict[str, Notes] = {}
    animations: list[Animation] = []
    problems: list[Problem] = []
    inputs: list[Path] = []
    for image in images:
        for frame in image.frames:
            if frame.path in sprites:
                message = f"another file also gives a sprite {quoted(frame.path)}; rename one of them"
                problems.append(Problem(message, "error", "sprite-clash", image.file.path, sprite=frame.path))
                continue
            region = Region(len(pages), 0, 0, frame.width, frame.height)
            sprites[frame.path] = Sprite(frame.path, frame.width, frame.height, region)
            pages.append(Page(frame.path, frame.width, frame.height, frame.picture.budgeted()))
            if frame.notes is not NO_NOTES:
                notes[frame.path] = frame.notes
        require_sprite_count(len(sprites), path)
        animations += image.animations
        if not image.frames or image.frames[0].picture is not image.file:
            inputs.append(image.file.path)
        problems += image.problems
    annotations = Annotations(notes, tuple(animations))
    return Sheet(Atlas(tuple(pages), sprites), annotations, tuple(problems), inputs=tuple(inputs))
