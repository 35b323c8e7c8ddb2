"""Frames and their durations as GIF, WebP or APNG, within what each of those can hold."""

from collections.abc import Sequence
from io import BytesIO
from itertools import accumulate
from typing import NamedTuple

from PIL import GifImagePlugin, Image

from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.report import Report
from spritewright.core.rendering.palette import CLEAR_INDEX, paletted
from spritewright.core.storage.image_codec import Pixels
from spritewright.core.text import counted

_LARGEST_WEBP_SIDE = 16_383
_WEBP_HAS_ALPHA = 0x10
_GIF_CLEARS = 2
"""The disposal that wipes a frame before the next is drawn."""


class Clock(NamedTuple):
    """The frame delays that a kind of file can hold, in milliseconds."""

    name: str
    unit: int
    shortest: int
    longest: int


# Browsers hold a frame of 10 ms or less for 100 ms.
GIF = Clock("GIF", 10, 20, 655_350)
WEBP = Clock("WebP", 1, 11, 655_350)
APNG = Clock("APNG", 1, 11, 65_535)


def encode_movie(
    clock: Clock, frames: Sequence[Pixels], durations_ms: Sequence[float], repeats: bool, report: Report
) -> bytes:
    """The bytes of an animated image. `frames` are of one size, and in the order played."""
    images = paletted(frames, report) if clock is GIF else [Image.fromarray(frame) for frame in frames]
    write = {GIF: _gif, WEBP: _webp, APNG: _apng}[clock]
    return write(*_timed(images, durations_ms, clock, report), repeats)


def _gif(images: list[Image.Image], delays: list[int], repeats: bool) -> bytes:
    """Frame by frame, because `Image.save` mishandles one that is all clear."""
    # A GIF plays once only if it says nothing about looping.
    info = {"transparency": CLEAR_INDEX, "background": CLEAR_INDEX, "loop": 0 if repeats else None}
    parts, _ = GifImagePlugin.getheader(images[0].copy(), info=info)
    for image, delay in zip(images, delays, strict=True):
        parts += GifImagePlugin.getdata(image, duration=delay, transparency=CLEAR_INDEX, disposal=_GIF_CLEARS)
    return b"".join(parts) + b";"


def _webp(images: list[Image.Image], delays: list[int], repeats: bool) -> bytes:
    if max(images[0].size) > _LARGEST_WEBP_SIDE:
        raise SpritewrightError(f"WebP holds at most {_LARGEST_WEBP_SIDE:,} pixels a side")
    data = _saved(images, delays, repeats, "WEBP", lossless=True, background=(0, 0, 0, 0))
    # libwebp declares no alpha if each frame crops to an opaque rectangle, and some viewers then show black.
    if data[12:16] == b"VP8X":
        return data[:20] + bytes([data[20] | _WEBP_HAS_ALPHA]) + data[21:]
    return data


def _apng(images: list[Image.Image], delays: list[int], repeats: bool) -> bytes:
    return _saved(images, delays, repeats, "PNG")


def _saved(
    images: list[Image.Image], delays: list[int], repeats: bool, kind: str, **options: object
) -> bytes:
    file = BytesIO()
    plays = 0 if repeats else 1
    images[0].save(
        file, kind, save_all=True, append_images=images[1:], duration=delays, loop=plays, **options
    )
    return file.getvalue()


def whole_delays(durations_ms: Sequence[float], clock: Clock) -> list[int]:
    """Rounds the moment at which each frame ends, so that errors do not add up.

    A frame whose time has passed by its turn gets 0, except the last, on which an animation may rest.
    """
    delays = []
    elapsed = 0
    for number, end in enumerate(accumulate(durations_ms), 1):
        owed = int(end / clock.unit + 0.5) * clock.unit - elapsed
        delays.append(max(owed, clock.shortest) if owed > 0 or number == len(durations_ms) else 0)
        elapsed += delays[-1]
    return delays


def _timed(
    images: Sequence[Image.Image], durations_ms: Sequence[float], clock: Clock, report: Report
) -> tuple[list[Image.Image], list[int]]:
    """The images to write, and their delays.

    Equal neighbours are joined here, since Pillow would join them into delays too long to write.
    """
    # One unit over the longest is still reported below, and keeps the sums finite.
    durations_ms = [min(duration, clock.longest + clock.unit) for duration in durations_ms]
    delays = whole_delays(durations_ms, clock)
    if dropped := delays.count(0):
        left_out = counted(dropped, "frame is", "frames are")
        report.lose(f"{clock.name} shows no frame for under {clock.shortest} ms, so {left_out} left out")
    elif (error := max(abs(a - b) for a, b in zip(delays, durations_ms, strict=True))) >= 1:
        report.change(f"frames are up to {error:.0f} ms off, as close as {clock.name} can time them")
    kept: list[Image.Image] = []
    held: list[int] = []
    for image, delay in zip(images, delays, strict=True):
        if kept and image == kept[-1]:
            held[-1] += delay
        elif delay:
            kept.append(image)
            held.append(delay)
    if max(held) > clock.longest:
        report.lose(f"{clock.name} frames are cut short at {clock.longest // 1000} seconds")
    return kept, [min(delay, clock.longest) for delay in held]
