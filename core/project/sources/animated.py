"""Animated GIF, APNG and WebP files: a sprite for each frame, and an animation with their timing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache as once
from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from PIL import Image

from spritewright.core.limits import (
    MAX_PIXELS,
    MAX_SPRITES,
    require_image_size,
    require_pixel_count,
    require_sprite_count,
)
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.markers import tidy
from spritewright.core.model.picture import FilePicture
from spritewright.core.project.sources.derived import DerivedPicture
from spritewright.core.project.sources.frames import ImageFrames, LooseFrame
from spritewright.core.storage.cache import Cache
from spritewright.core.storage.image_header import image_errors, open_image

if TYPE_CHECKING:
    from spritewright.core.storage.image_codec import Pixels

# What browsers show for a frame that states no delay.
_UNSTATED_MS = 100
# All frames are decoded whole and held at once, however few bytes each takes in the file.
_MOST_PIXELS = MAX_PIXELS // 4


def read_animated(file: FilePicture, name: str, size: tuple[int, int], cache: Cache) -> ImageFrames:
    """`fx/boom.gif` gives the sprites `fx/boom_0.gif`, `fx/boom_1.gif`... and the animation `fx/boom`."""
    durations, repeats = cache.remember(
        ("timing", file.key()), tuple[list[float], bool], partial(_timing, file)
    )
    all_pixels = once(partial(_decode_all, file, size))

    def picture(index: int) -> DerivedPicture:
        return DerivedPicture(file, ("frame", index), size, lambda: all_pixels()[index])

    suffix = PurePosixPath(name).suffix
    stem = name.removesuffix(suffix)
    frames = [LooseFrame(f"{stem}_{i}{suffix}", *size, picture(i)) for i in range(len(durations))]
    usual = max(sorted(counts := Counter(durations)), key=counts.__getitem__)
    fps = max(round(1000 / usual), 1)
    steps = (
        Frame(frame.path, None if duration == 1000 / fps else tidy(duration))
        for frame, duration in zip(frames, durations, strict=True)
    )
    animation = Animation(stem, tuple(steps), fps, "loop" if repeats else "once")
    return ImageFrames(file, tuple(frames), (animation,))


def _frames(file: FilePicture) -> Iterator[Image.Image]:
    """The one image object, showing each frame in turn."""
    image = open_image(file.data(), file.path)
    with image_errors(file.path):
        if image.format == "GIF":
            _require_few_gif_frames(file)
        count = getattr(image, "n_frames", 1)
        require_sprite_count(count, file.path)
        # An APNG may start with a still for viewers that cannot animate it.
        for index in range(1 if image.info.get("default_image") else 0, count):
            image.seek(index)
            require_image_size(*image.size, file.path)
            require_pixel_count(count * image.width * image.height, file.path, _MOST_PIXELS)
            image.load()
            yield image


def _require_few_gif_frames(file: FilePicture) -> None:
    """A GIF does not state how many frames it has, and Pillow takes too long to count very many."""

    def palette_bytes(flags: int) -> int:
        return 6 << (flags & 7) if flags & 0x80 else 0

    data, count = file.data(), 0
    at = 13 + palette_bytes(data[10])
    with suppress(IndexError):
        while data[at] in b",!" and count <= MAX_SPRITES:
            is_frame = data[at] == ord(",")
            count += is_frame
            at += 11 + palette_bytes(data[at + 9]) if is_frame else 2
            while data[at]:
                at += 1 + data[at]
            at += 1
    require_sprite_count(count, file.path)


def _timing(file: FilePicture) -> tuple[list[float], bool]:
    facts = [dict(image.info) for image in _frames(file)]
    return [float(info.get("duration") or _UNSTATED_MS) for info in facts], facts[0].get("loop", 1) != 1


def _decode_all(file: FilePicture, size: tuple[int, int]) -> list[Pixels]:
    from spritewright.core.storage.image_codec import to_pixels

    # A frame of a GIF can overhang the size in its header.
    return [to_pixels(image)[: size[1], : size[0]] for image in _frames(file)]
