"""A beetle and a dragonfly, from above and in eight directions, in the green that takes a team's colour."""

import math
from collections.abc import Callable
from pathlib import Path

from spritewright.core.model.markers import Vec
from spritewright.core.storage.image_codec import Pixels
from spritewright.samples.art.canvas import Canvas, Mask, along, shifted
from spritewright.samples.art.palette import WHITE, Ramp, colour
from spritewright.samples.writing import loose_sheet, write_sample

POSES = 8
_TEAM = Ramp(*map(colour, ("0a4026", "1fa763", "33ff99", "b0ffd7")))
# Greys have no hue, and so look the same on every team.
_CHITIN = Ramp(*map(colour, ("141414", "333333", "525252", "7d7d7d")))
_BLACK, _WING, _SHADOW = colour("141414"), colour("f0f0f0b0"), colour("00000058")


def draw(folder: Path) -> None:
    """Writes the sample into `folder/glob2`: the beetle's set in both layers, then the dragonfly's in one."""
    drawings = {}
    for direction in range(8):
        for pose in range(POSES):
            frame = direction * POSES + pose
            heading, phase = 225 + 45 * direction, math.tau * pose / POSES
            drawings[f"unit{frame}r.png"] = beetle = _beetle(heading, phase)
            drawings[f"unit{frame}.png"] = _shadow(beetle)
            drawings[f"unit{frame + 8 * POSES}r.png"] = _dragonfly(heading, phase)
    title = "Beetle and dragonfly (Globulation 2)"
    write_sample(loose_sheet(drawings), folder / "glob2", "unit.sheet", "sheet", {}, title=title, order=10)


def _body_frame(size: int, heading: float) -> Callable[[float, float], Vec]:
    return lambda forward, sideways: along((size / 2, size / 2), heading, forward, sideways)


def _eyes(canvas: Canvas, at: Callable[[float, float], Vec], forward: float, apart: float) -> None:
    for side in (-apart, apart):
        canvas.fill(canvas.ellipse(at(forward, side), 2.2), WHITE)
        canvas.fill(canvas.ellipse(at(forward + 0.8, side), 1.1), _BLACK)


def _beetle(heading: float, phase: float) -> Pixels:
    canvas, at = Canvas(38, 38), _body_frame(38, heading + 4 * math.sin(phase))
    canvas.shade(canvas.limb(at(6.5, -1), at(6.5, 1), 4.6, 4.6), _CHITIN)
    shell = canvas.limb(at(-4.5, 0), at(-2, 0), 7.6, 7.4)
    canvas.shade(shell, _TEAM, depth=2)
    canvas.fill(shell & canvas.limb(at(-13, 0), at(6, 0), 0.6, 0.6), _TEAM.line)
    for side in (-1, 1):
        canvas.fill(canvas.ellipse(at(-0.5, 3.8 * side), 1.6), _TEAM.line)
        canvas.fill(canvas.ellipse(at(-6.5, 3.8 * side), 1.9), _TEAM.line)
    _eyes(canvas, at, 8.5, 2.6)
    canvas.outline(_BLACK)
    for side in (-1, 1):
        for leg, hip in enumerate((2.5, -3, -8)):
            swing = 2.4 * math.sin(phase + math.pi * (leg + (side > 0)))
            knee, foot = at(hip + swing / 2, 10 * side), at(hip + swing + 2 - 2 * leg, 12.5 * side)
            limb = canvas.limb(at(hip, 5 * side), knee, 1, 0.9) | canvas.limb(knee, foot, 0.9, 0.8)
            canvas.fill(limb & ~canvas.painted, _BLACK)
        tip = at(15.5, side * (4.5 + math.cos(phase + side)))
        canvas.fill(canvas.limb(at(10, 1.5 * side), tip, 0.6, 0.6) & ~canvas.painted, _BLACK)
        canvas.fill(canvas.ellipse(tip, 1.4), _TEAM.base)
    return canvas.pixels


def _shadow(figure: Pixels) -> Pixels:
    canvas = Canvas(*figure.shape[1::-1])
    outline: Mask = figure[:, :, 3] > 0
    canvas.fill(shifted(outline, -1, 2), _SHADOW)
    return canvas.pixels


def _dragonfly(heading: float, phase: float) -> Pixels:
    canvas, at = Canvas(32, 32), _body_frame(32, heading)
    sway = math.sin(phase)
    for segment in range(5, -1, -1):
        centre = at(1.5 - 2.7 * segment, sway * segment * segment / 18)
        canvas.shade(canvas.ellipse(centre, 3.2 - 0.3 * segment), _TEAM)
    canvas.shade(canvas.limb(at(7, -1), at(7, 1), 3.2, 3.2), _TEAM)
    _eyes(canvas, at, 8, 2.4)
    canvas.outline(_BLACK)
    for side in (-1, 1):
        for pair, sweep in enumerate((3.5, -3.5)):
            beat = math.cos(2 * phase + pair * math.pi / 2)
            tip = at(1 + sweep + beat, side * (10.5 + 1.8 * beat))
            canvas.fill(canvas.limb(at(1, 2 * side), tip, 0.8, 2.2) & ~canvas.painted, _WING)
    return canvas.pixels
