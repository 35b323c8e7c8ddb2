"""Aseprite's blend modes, with its whole-number rounding, so that many layers add up to the same pixels.

The modes are those of the W3C's Compositing and Blending, with addition, subtraction and division.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from spritewright.plugins.shared.pixels import Pixels

Levels = NDArray[np.int32]
"""A row for each channel and a column for each pixel, from 0 to 255."""
Shares = NDArray[np.float64]
"""The same from 0 to 1."""
Mode = Callable[[Levels, Levels], Levels]
"""Mixes the colour below with the colour above."""

_OPAQUE = 0xFF000000
_LEAST_VISIBLE = 0x01000000
# Working on this many pixels at a time keeps the wide intermediate arrays small.
_BATCH = 1 << 16
_WORTH_A_TABLE = 1 << 12


def blend_mode(number: int, is_old: bool) -> Mode | None:
    """The mode with this number in a file, or None for normal. An old file gets the old Aseprite's."""
    if is_old and number in _OLD_MODES:
        return _OLD_MODES[number]
    return _MODES[number - 1] if number else None


def blend_onto(canvas: Pixels, image: Pixels, opacity: int, mode: Mode | None) -> None:
    """Draws `image` onto a `canvas` of the same size."""
    rows = max(_BATCH // canvas.shape[1], 1)
    for top in range(0, len(canvas), rows):
        below, above = (part[top : top + rows].view("<u4")[:, :, 0] for part in (canvas, image))
        # Most pixel art is wholly opaque or wholly clear, and needs little arithmetic.
        pending, covers = above >= _LEAST_VISIBLE, above >= _OPAQUE
        if not mode and opacity == 255:
            np.copyto(below, above, where=covers)
            pending ^= covers
        elif below.size >= _WORTH_A_TABLE and mode not in _WHOLE_COLOUR_MODES:
            on_solid, on_clear = covers & (below >= _OPAQUE), covers & (below < _LEAST_VISIBLE)
            pairs = below[on_solid].view(np.uint8).astype(np.uint16) << 8 | above[on_solid].view(np.uint8)
            below[on_solid] = _table(opacity, mode).take(pairs).view("<u4") | _OPAQUE
            np.copyto(below, above & 0xFFFFFF | opacity << 24, where=on_clear)
            pending ^= on_solid | on_clear
        if pending.any():
            result = _blended(_levels(below[pending]), _levels(above[pending]), opacity, mode)
            below[pending] = result[0] | result[1] << 8 | result[2] << 16 | result[3] << 24


@lru_cache(maxsize=256)
def _table(opacity: int, mode: Mode | None) -> NDArray[np.uint8]:
    """One channel of an opaque pixel drawn onto another, by 256 times the level below plus that above."""
    below, above = np.full((2, 4, 1 << 16), 255, np.int32)
    below[:3], above[:3] = np.divmod(np.arange(1 << 16), 256)
    return np.asarray(_blended(below, above, opacity, mode)[0], np.uint8)


def combined_opacity(first: int, second: int) -> int:
    return (first * second + 127) // 255


def _levels(packed: NDArray[np.uint32]) -> Levels:
    return packed.view(np.uint8).reshape(-1, 4).T.astype(np.int32, order="C")


def _blended(below: Levels, above: Levels, opacity: int, mode: Mode | None) -> Levels:
    """The colour and alpha of `above` drawn onto `below`. A mode counts only as far as `below` is opaque."""
    alpha = _times(above[3], opacity)
    total = alpha + below[3] - _times(below[3], alpha)
    divisor = np.maximum(total, 1).astype(np.float32)

    def over(colour: Levels) -> Levels:
        step: Levels = (((colour - below[:3]) * alpha).astype(np.float32) / divisor).astype(np.int32)
        return below[:3] + step

    colour = over(above[:3])
    if mode:
        mixed = over(mode(below[:3], above[:3]))
        colour += _times(mixed - colour, below[3])
        colour += _times(mixed - colour, _times(below[3], alpha))
    return np.vstack((colour, total))


def _times(first: Levels, second: Levels | int) -> Levels:
    product = first * second + 128
    return np.asarray((product + (product >> 8)) >> 8)


def _screen(below: Levels, above: Levels) -> Levels:
    return below + above - _times(below, above)


def _hard_light(below: Levels, above: Levels) -> Levels:
    return np.where(above < 128, _times(below, 2 * above), _screen(below, 2 * above - 255))


def _divide(below: Levels, above: Levels) -> Levels:
    return np.asarray(np.minimum((below * 255 + above // 2) // np.maximum(above, 1), 255))


def _soft_light(below: Levels, above: Levels) -> Levels:
    b, a = below / 255, above / 255
    lifted = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    result = np.where(a <= 0.5, b - (1 - 2 * a) * b * (1 - b), b + (2 * a - 1) * (lifted - b))
    return np.asarray(result * 255 + 0.5, np.int32)


def _luminosity(colour: Shares) -> Shares:
    return np.asarray(0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2])


def _with_saturation(colour: Levels, model: Levels) -> Shares:
    shares = colour / 255
    spread = np.ptp(shares, axis=0)
    return np.asarray(
        (shares - shares.min(axis=0)) * np.ptp(model / 255, axis=0) / np.where(spread, spread, 1)
    )


def _with_old_saturation(colour: Levels, model: Levels) -> Shares:
    """`_with_saturation` as Aseprite did it until 2025, when it mixed up channels that were equal."""
    shares, saturation = colour / 255, np.ptp(model / 255, axis=0)
    red, green, blue = colour
    pixel = np.arange(len(red))
    least, greatest = 2 - colour[::-1].argmin(axis=0), 2 - colour[::-1].argmax(axis=0)
    middle = np.where(
        red > green,
        np.where(green > blue, 1, np.where(red > blue, 2, 0)),
        np.where(green > blue, np.where(blue > red, 2, 0), 1),
    )
    low, spread = shares[least, pixel], np.ptp(shares, axis=0)
    shares[middle, pixel] = (shares[middle, pixel] - low) * saturation / np.where(spread, spread, 1)
    shares[greatest, pixel] = np.where(spread, saturation, 0)
    shares[least, pixel] = 0
    return shares


def _with_luminosity(colour: Shares, model: Levels) -> Levels:
    colour = colour + (_luminosity(model / 255) - _luminosity(colour))
    middle, low, high = _luminosity(colour), colour.min(axis=0), colour.max(axis=0)
    with np.errstate(all="ignore"):
        colour = np.where(low < 0, middle + (colour - middle) * middle / (middle - low), colour)
        colour = np.where(high > 1, middle + (colour - middle) * (1 - middle) / (high - middle), colour)
    return np.asarray(np.clip(np.nan_to_num(colour * 255), 0, 255), np.int32)


# In the file's order, from mode 1.
_MODES: tuple[Mode, ...] = (
    _times,  # Multiply
    _screen,
    lambda below, above: _hard_light(above, below),  # Overlay
    np.minimum,  # Darken
    np.maximum,  # Lighten
    lambda below, above: _divide(below, 255 - above),  # Colour dodge
    lambda below, above: 255 - _divide(255 - below, above),  # Colour burn
    _hard_light,
    _soft_light,
    lambda below, above: np.abs(below - above),  # Difference
    lambda below, above: below + above - 2 * _times(below, above),  # Exclusion
    lambda below, above: _with_luminosity(_with_saturation(above, below), below),  # Hue
    lambda below, above: _with_luminosity(_with_saturation(below, above), below),  # Saturation
    lambda below, above: _with_luminosity(above / 255, below),  # Colour
    lambda below, above: _with_luminosity(below / 255, above),  # Luminosity
    lambda below, above: np.minimum(below + above, 255),  # Addition
    lambda below, above: np.maximum(below - above, 0),  # Subtract
    _divide,
)
_OLD_MODES: dict[int, Mode] = {
    12: lambda below, above: _with_luminosity(_with_old_saturation(above, below), below),
    13: lambda below, above: _with_luminosity(_with_old_saturation(below, above), below),
}
_WHOLE_COLOUR_MODES = {*_MODES[11:15], *_OLD_MODES.values()}
"""Those that cannot be worked out one channel at a time."""
