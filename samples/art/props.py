"""Everything in the sample but the swordsman: a slime, a coin, a loose sword and a panel."""

import math
from typing import NamedTuple

import numpy as np

from spritewright.core.model.markers import Vec
from spritewright.core.storage.image_codec import Pixels
from spritewright.samples.art.canvas import Canvas, shifted
from spritewright.samples.art.palette import GOLD, INK, LEATHER, NIGHT, SCARF, SLIME, STEEL, STUNG, WHITE

SLIME_SIZE = 40
SLIME_PIVOT = (20, 38)
COIN_SIZE = 16
COIN_FRAMES = 6
SWORD_GRIP = (5, 23)
PANEL_INSET = 8


class Blob(NamedTuple):
    """A slime's shape. It faces left, towards the swordsman, and `sway` bends its top to the right."""

    half_width: float
    height: float
    lift: int = 0
    sway: float = 0
    hurt: bool = False
    flash: bool = False

    @property
    def centre(self) -> Vec:
        return SLIME_PIVOT[0], SLIME_PIVOT[1] - 1 - self.lift - self.height * 0.42


SLIME_POSES = {
    "idle": (Blob(11, 19), Blob(11.6, 18, sway=0.5), Blob(12.4, 17, sway=1), Blob(13, 16, sway=1.5)),
    "hop": (
        Blob(14, 14, sway=1),
        Blob(9, 23, 1, -2),
        Blob(10, 21, 7, -1),
        Blob(11.5, 18, 11, 1),
        Blob(9.5, 22, 5, 2),
        Blob(15, 13),
    ),
    "hurt": (Blob(10, 21, 0, 3, True, True), Blob(9.5, 22, 2, 6, True), Blob(13, 16, 0, 3, True)),
}


def draw_slime(blob: Blob) -> Pixels:
    canvas = Canvas(SLIME_SIZE, SLIME_SIZE)
    ramp = STUNG if blob.flash else SLIME
    floor = SLIME_PIVOT[1] - 1 - blob.lift
    up = (floor - canvas.y) / blob.height
    across = (canvas.x - SLIME_PIVOT[0] - blob.sway * up**2) / blob.half_width
    # The outline of a drop: a flattened belly, a dome, and a small peak.
    belly = np.abs(across) ** 2.4 + ((up - 0.3) / (0.38 if blob.lift else 0.42)) ** 2 <= 1
    dome = across**2 + ((up - 0.3) / 0.6) ** 2 <= 1
    peak = (up < 1.08) & (np.abs(across) < (1.2 - up) ** 2 * 2.6) & (up > 0.75)
    body = (np.where(up < 0.3, belly, dome) | peak) & (up > (-0.1 if blob.lift else 0))
    canvas.fill(body, ramp.shadow)
    canvas.fill(body & (np.hypot(across - 0.14, (up - 0.58) * 2.2) < 0.95), ramp.base)
    canvas.fill(body & (np.hypot(across - 0.36, (up - 0.68) * 2.4) < 0.34), ramp.light)
    canvas.fill(body & ~shifted(body, 0, -2) & shifted(body, 0, -1) & (np.abs(across) < 0.6), ramp.base)
    x, y = round(blob.centre[0] + blob.sway / 3), round(blob.centre[1])
    legend = {"e": INK, "w": WHITE, "t": SCARF.light, "l": ramp.light}
    canvas.stamp("ww. .ww", x + round(blob.half_width * 0.3), y - round(blob.height * 0.33), legend)
    calm = "e.......e. .ew...ew.. .ee...ee.. .ee...ee.. ...w.w.... ...eee...."
    wince = "e.......e .ee...ee. e.......e ...eee... ...ete... ...eee..."
    canvas.stamp(wince if blob.hurt else calm, x - 7, y - 2, legend)
    canvas.outline()
    return canvas.pixels


def draw_coin(step: int) -> Pixels:
    """One of `COIN_FRAMES` steps through half a turn."""
    canvas = Canvas(COIN_SIZE, COIN_SIZE)
    turn = math.pi * step / COIN_FRAMES
    middle, squeeze = COIN_SIZE / 2, abs(math.cos(turn))
    half_width = max(6.2 * squeeze, 1.2)
    offset = math.copysign(math.sin(turn), math.cos(turn))
    centre = middle + offset, middle
    face = canvas.ellipse(centre, half_width, 6.2)
    edge = canvas.ellipse((middle - offset, middle), half_width, 6.2)
    canvas.fill(edge, GOLD.shadow)
    canvas.fill(edge & ~face & (canvas.y.astype(int) % 3 == 0), GOLD.line)
    canvas.shade(face, GOLD, lined=False)
    if squeeze > 0.2:
        gem = np.abs(canvas.x - centre[0]) / (3.4 * squeeze) + np.abs(canvas.y - middle) / 4.4 <= 1
        canvas.fill(gem, GOLD.shadow)
        canvas.fill(gem & (canvas.x > centre[0]) & (canvas.y < middle), WHITE)
        canvas.fill(gem & ((canvas.x > centre[0]) != (canvas.y < middle)), GOLD.light)
        canvas.fill(shifted(gem, -1, 1) & ~gem & face, GOLD.shadow)
    canvas.outline()
    return canvas.pixels


def draw_sword() -> Pixels:
    """Upright, to be held at `SWORD_GRIP`."""
    canvas = Canvas(11, 30)
    blade = ["....W....", *["...Wsd..."] * 2, *["...WWd..."] * 2, *["...Wsd..."] * 13]
    hilt = ["G..GGg..g", "GGGgrgggo", ".oogRgoo.", *["....l....", "....L...."] * 2, "...GGg...", "...goo..."]
    legend = {
        **dict(zip("dsW", STEEL[1:], strict=True)),
        **dict(zip("ogG", GOLD[1:], strict=True)),
        "r": SCARF.light,
        "R": SCARF.shadow,
        "l": LEATHER.base,
        "L": LEATHER.light,
    }
    canvas.stamp(" ".join(blade + hilt), 1, 1, legend)
    canvas.outline()
    return canvas.pixels


def draw_panel() -> Pixels:
    """The border's pattern slants, so that repeating and mirroring it look different."""
    corner = ".eeeeee. eGGGGGge eGoooooe eGoRrgoe eGoRRgoe eGogggoe egoooooe .eeeeeed"
    edge = "........ eeeeeeee GGggGGgg llLLLlll lLLLllll LLLlllll oooooooo eeeeeeee"
    legend = {
        **dict(zip("ogG", GOLD[1:], strict=True)),
        "e": INK,
        "r": SCARF.light,
        "R": SCARF.base,
        "l": LEATHER.shadow,
        "L": LEATHER.light,
        "d": NIGHT.line,
    }
    canvas = Canvas(6 * PANEL_INSET, 6 * PANEL_INSET)
    middle = len(canvas.pixels) / 2
    inside = np.maximum(np.abs(canvas.x - middle), np.abs(canvas.y - middle)) < middle - PANEL_INSET + 1
    canvas.fill(inside, NIGHT.shadow)
    canvas.fill(inside & (np.abs(canvas.x % 8 - 4) + np.abs(canvas.y % 8 - 4) < 2.5), NIGHT.base)
    for _ in range(4):
        for left in range(PANEL_INSET, 5 * PANEL_INSET, PANEL_INSET):
            canvas.stamp(edge, left, 0, legend)
        canvas.stamp(corner, 0, 0, legend)
        canvas.pixels = np.rot90(canvas.pixels).copy()
    return canvas.pixels
