"""A young witch with a lantern, who walks in four directions with unequal numbers of frames."""

import math
from pathlib import Path

from spritewright.core.formats.options import Options
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.storage.image_codec import Pixels
from spritewright.samples.art.canvas import Canvas
from spritewright.samples.art.palette import GOLD, INK, LEATHER, SCARF, SKIN, TUNIC, WHITE, Ramp, colour
from spritewright.samples.writing import loose_sheet, write_sample

_HAT = Ramp(*map(colour, ("221c3a", "46307a", "6a48a8", "9670d0")))
_HAIR = Ramp(*map(colour, ("6a2a20", "b8502a", "e8843a", "ffb868")))
_FRAMES = {"south": 8, "east": 8, "north": 6}
_LEGEND = {"k": INK, "w": WHITE, "y": GOLD.base, "l": GOLD.light, "g": LEATHER.shadow, "p": SCARF.light}
_LANTERN = "..g.. .ggg. gylyg glwlg gylyg .ggg."


def draw(folder: Path) -> None:
    """Writes the sample into `folder/ichiloto`. The export mirrors east to make west."""
    drawings = {}
    animations = []
    for way, count in _FRAMES.items():
        frames = {f"{way}_{step}.png": _witch(way, math.tau * step / count) for step in range(count)}
        drawings.update(frames)
        animations.append(Animation(way, tuple(map(Frame, frames)), fps=12.5))
    options: Options = {"folder": "Graphics/Characters/Wren", "width": 64, "height": 80, "layer": 100}
    sheet, player = loose_sheet(drawings, tuple(animations)), "assets/Data/Entities/player.php"
    write_sample(sheet, folder / "ichiloto", player, "ichiloto", options, title="Wren (Ichiloto)", order=12)


def _witch(way: str, phase: float) -> Pixels:
    canvas = Canvas(32, 40)
    swing = math.sin(phase)
    bob = -round(abs(swing))
    for side in (-1, 1):
        if way == "east":
            foot = 16.5 + 3.5 * side * swing, 37.2 - max(0, side * math.cos(phase)) * abs(swing) * 2
        else:
            foot = 16 + 2.6 * side, 37.2 - 2 * max(0, side * swing)
        canvas.shade(
            canvas.limb((16 + 1.5 * side, 32), foot, 1.5, 2), LEATHER if side > 0 else LEATHER.dimmed()
        )
    if way == "north":
        _lantern_arm(canvas, way, swing, bob)
    half = 5.5 if way == "east" else 7
    hem = [(16 + half + swing, 34 + bob), (16 - half + swing, 34 + bob)]
    canvas.shade(canvas.polygon([(12.5, 23 + bob), (19.5, 23 + bob), *hem]), TUNIC, depth=2)
    if way != "east":
        side = 1 if way == "north" else -1
        hand = 16 + 7 * side, 29.5 + bob + 1.4 * swing
        canvas.shade(canvas.limb((16 + 4 * side, 26 + bob), hand, 1.6, 1.6), TUNIC)
        canvas.fill(canvas.ellipse((hand[0], hand[1] + 1), 1.3), SKIN.base)
    canvas.shade(canvas.ellipse((16, 25 + bob), 4.6, 1.8), SCARF)
    _head(canvas, way, swing, bob)
    if way != "north":
        _lantern_arm(canvas, way, swing, bob)
    canvas.outline()
    return canvas.pixels


def _lantern_arm(canvas: Canvas, way: str, swing: float, bob: int) -> None:
    shoulder, hand = {"south": (20, 25), "east": (16, 24), "north": (12, 7)}[way]
    drop = round(26 + bob - swing)
    canvas.shade(canvas.limb((shoulder, 27 + bob), (hand, drop + 1), 1.6, 1.4), TUNIC)
    canvas.fill(canvas.ellipse((hand + 0.5, drop + 1), 1.4), SKIN.base)
    canvas.stamp(_LANTERN, hand - 2, drop + 2, _LEGEND)


def _head(canvas: Canvas, way: str, swing: float, bob: int) -> None:
    y = 19 + bob
    canvas.shade(canvas.ellipse((15 if way == "east" else 16, y), 7.4, 6), _HAIR)
    if way == "south":
        canvas.shade(canvas.ellipse((16, y + 1), 5.4, 4.4), SKIN, lined=False)
        canvas.stamp(".k....k. .k....k. p..gg..p", 12, y, _LEGEND)
    else:
        root, tip = (
            ((10, y + 1), (7 - swing, y + 7)) if way == "east" else ((16, y + 3), (16 + 2 * swing, y + 10))
        )
        canvas.shade(canvas.limb(root, tip, 2, 1.3), _HAIR)
    if way == "east":
        canvas.shade(canvas.ellipse((18.5, y + 1), 4.2, 4.2), SKIN, lined=False)
        canvas.stamp("..k ..k p..", 18, y, _LEGEND)
    bend = (-5 if way == "east" else 3) - swing
    canvas.shade(canvas.ellipse((16, y - 4.5), 11.5, 2.8), _HAT)
    crown = canvas.limb((16, y - 7), (16 + bend / 3, y - 13), 5, 2) & (canvas.y < y - 4)
    canvas.shade(
        crown | canvas.limb((16 + bend / 3, y - 13), (16 + bend * 1.3, y - 15), 2, 0.9), _HAT, depth=2
    )
    canvas.fill(crown & (canvas.y > y - 7) & (canvas.y < y - 5), GOLD.base)
