"""Paints the swordsman in a pose, back to front."""

import math
from itertools import pairwise

import numpy as np

from spritewright.core.model.markers import Vec
from spritewright.core.storage.image_codec import Pixels
from spritewright.samples.art import palette
from spritewright.samples.art.canvas import Canvas, Mask, along, between, shifted
from spritewright.samples.art.palette import GOLD, HAIR, LEATHER, LINEN, SCARF, SKIN, SLASH, STEEL, TUNIC
from spritewright.samples.art.poses import SIZE, SPINE, Foot, Pose, joint

BLADE_LENGTH = 20
SLASH_RADIUS = 25

_HEAD = """
    .......H...H.....
    ....H.HHH.HH.....
    ....HHHHHHHHHH...
    .hHHHHHWWWHHHHH..
    ..hhHHWWHHHWWHHH.
    ...hhHHHHHHHHHHHH
    hhhhhhHHhHHHhHHh.
    .dhhhhhhdhHhshHh.
    ..dhhhhdsshssShh.
    .ddhdshsSeeSSSe..
    ..dddSssSwiSSSi..
    ...ddssSSwjSSSj..
    ....dddsSSSSSSS..
    .......ssSSmSS...
    ........ssSSS....
"""
_FACE = {
    **dict(zip("dhHW", HAIR, strict=True)),
    "s": SKIN.shadow,
    "S": SKIN.base,
    "m": SKIN.shadow,
    "e": palette.INK,
    "w": palette.WHITE,
    "i": TUNIC.line,
    "j": TUNIC.base,
}


def draw_swordsman(pose: Pose) -> Pixels:
    canvas = Canvas(SIZE, SIZE)
    _scarf_tails(canvas, pose)
    _leg(canvas, pose.on_body(0, 1.5), pose.far_foot, far=True)
    _sword(canvas, pose.sword_hand, pose.sword_angle)
    _arm(canvas, pose.on_body(SPINE - 2.5, 3), pose.sword_hand)
    _leg(canvas, pose.on_body(0, -1.5), pose.near_foot, far=False)
    _tunic(canvas, pose)
    _head(canvas, pose)
    shoulder = pose.on_body(SPINE - 3, -3)
    _arm(canvas, shoulder, pose.hand)
    canvas.shade(canvas.ellipse((shoulder[0], shoulder[1] + 0.4), 3.1, 2.4), STEEL)
    _collar(canvas, pose)
    canvas.outline()
    if pose.slash:
        _trail(canvas, slash_centre(pose), *pose.slash)
    return canvas.pixels


def slash_centre(pose: Pose) -> Vec:
    """Where the trail is centred so that its outer edge passes through the sword's tip."""
    return along(pose.sword_hand, pose.sword_angle, BLADE_LENGTH + 1 - SLASH_RADIUS)


def _leg(canvas: Canvas, hip: Vec, foot: Foot, far: bool) -> None:
    cloth, leather = (ramp.dimmed() if far else ramp for ramp in (palette.TROUSERS, LEATHER))
    knee = joint(hip, foot.ankle, 7.6, -1)
    cuff = between(knee, foot.ankle, 0.4)
    canvas.shade(canvas.limb(hip, knee, 2.9, 2.3) | canvas.limb(knee, cuff, 2.3, 2), cloth)
    outline = [(-2.2, -1), (1.5, -1), (3, 0.6), (5, 1.3), (5, 3), (-2.2, 3)]
    shoe = canvas.polygon([along(foot.ankle, foot.tilt, *corner) for corner in outline])
    canvas.shade(shoe | canvas.limb(cuff, foot.ankle, 2.2, 1.9), leather)
    shin = math.degrees(math.atan2(foot.y - knee[1], foot.x - knee[0]))
    fold = canvas.limb(along(cuff, shin, -0.8, -1.9), along(cuff, shin, -0.8, 1.9), 1.1, 1.1)
    canvas.fill(fold, leather.light)


def _arm(canvas: Canvas, shoulder: Vec, hand: Vec) -> None:
    elbow = joint(shoulder, hand, 5.4, 1)
    wrist = between(elbow, hand, 0.55)
    canvas.shade(canvas.limb(shoulder, elbow, 2.1, 1.9) | canvas.limb(elbow, wrist, 1.9, 1.6), LINEN)
    canvas.shade(canvas.limb(wrist, hand, 1.7, 1.7), LEATHER)
    canvas.shade(canvas.ellipse(hand, 2), SKIN, lined=False)


def _tunic(canvas: Canvas, pose: Pose) -> None:
    def shape(*corners: Vec) -> Mask:
        return canvas.polygon([pose.on_body(up, forward) for up, forward in corners])

    flare = pose.wind * (1.2 + 0.8 * math.sin(pose.wave * math.tau))
    skirt = shape((2, -4), (2, 4), (-3.2, 5.6), (-4, 0), (-4 + flare, -6 - flare))
    chest = shape((SPINE, -3), (SPINE, 3), (8, 5), (5, 4.8), (2, 3.8), (2, -3.8), (8, -5))
    canvas.shade(skirt | chest, TUNIC, depth=3)
    hem = skirt & ~shifted(skirt, 0, -1)
    canvas.fill(hem, GOLD.base)
    canvas.fill(hem & ~shifted(skirt, 4, 0), GOLD.shadow)
    canvas.fill(chest & canvas.limb(pose.on_body(9, 4), pose.on_body(3, -2), 0.7, 0.7), LEATHER.shadow)
    canvas.fill((skirt | chest) & shape((3, -6), (3, 6), (1, 6), (1, -6)), LEATHER.shadow)
    x, y = pose.on_body(2, 1.8)
    canvas.stamp("ab bc", round(x) - 1, round(y) - 1, {"a": GOLD.light, "b": GOLD.base, "c": GOLD.shadow})


def _head(canvas: Canvas, pose: Pose) -> None:
    x, y = pose.head
    canvas.stamp(_HEAD, x - 9, y - 8, _FACE)


def _collar(canvas: Canvas, pose: Pose) -> None:
    x, y = pose.head
    rows = "bcc........ abbccbbbbc. .aabbcccba. ...aabbba.."
    canvas.stamp(rows, x - 5, y + 5, {"a": SCARF.shadow, "b": SCARF.base, "c": SCARF.light})


def _scarf_tails(canvas: Canvas, pose: Pose) -> None:
    for links, droop, delay, ramp in ((6, 24, 0.3, SCARF.dimmed()), (8, 0, 0, SCARF)):
        points: list[Vec] = [(pose.head[0] - 4, pose.head[1] + 6.5)]
        for link in range(links):
            ripple = math.sin((pose.wave + delay - link / 7) * math.tau) * (8 + 3.5 * link)
            heading = 188 - droop - (1 - pose.wind) * (30 + 8 * link) + ripple
            points.append(along(points[-1], heading, 2.2))
        radii = [1.3, 1.5, 1.8, 2, 2, 1.9, 1.6, 1.2, 0.7][-links - 1 :]
        strokes = [canvas.limb(*ends, *radii[link : link + 2]) for link, ends in enumerate(pairwise(points))]
        canvas.shade(np.logical_or.reduce(strokes), ramp)


def _sword(canvas: Canvas, grip: Vec, angle: float) -> None:
    def at(forward: float, sideways: float = 0) -> Vec:
        return along(grip, angle, forward, sideways)

    canvas.fill(canvas.limb(at(-3), at(3), 0.9, 0.9), LEATHER.shadow)
    canvas.fill(canvas.ellipse(at(-3.4), 1.2), GOLD.base)
    taper = BLADE_LENGTH - 3.5
    blade = canvas.polygon([at(3, -1.6), at(taper, -1.6), at(BLADE_LENGTH + 0.5), at(taper, 1.6), at(3, 1.6)])
    canvas.fill(blade, STEEL.base)
    canvas.fill(blade & ~shifted(blade, -1, -1) & ~shifted(blade, 0, -1), STEEL.shadow)
    canvas.fill(blade & ~shifted(blade, 0, 1), STEEL.light)
    canvas.shade(canvas.limb(at(3.2, -3.2), at(3.2, 3.2), 1.05, 1.05), GOLD, lined=False)


def _trail(canvas: Canvas, centre: Vec, start: float, end: float, width: float) -> None:
    """A crescent behind the figure, widest at the blade and brightest along its outer edge."""
    x, y = canvas.x - centre[0], canvas.y - centre[1]
    share = (np.degrees(np.arctan2(y, x)) - start) / (end - start)
    depth = (SLASH_RADIUS - np.hypot(x, y)) / (width * np.clip(share, 0.01, 1) ** 1.2 + 0.4)
    swept = (share >= 0) & (share <= 1) & (depth >= 0) & ~canvas.painted
    for reach, colour in zip((1.25, 1, 0.72, 0.42), SLASH, strict=True):
        canvas.fill(swept & (depth <= reach), colour)
