"""Mochi, an axolotl, with every row of a version 2 pet."""

import math
from pathlib import Path
from typing import NamedTuple

from spritewright.core.formats.options import Options
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.markers import Vec
from spritewright.core.storage.image_codec import Pixels
from spritewright.samples.art.canvas import Canvas, along
from spritewright.samples.art.palette import GOLD, INK, LINEN, NIGHT, SLASH, STEEL, WHITE, Ramp, colour
from spritewright.samples.writing import loose_sheet, write_sample

_SKIN = Ramp(*map(colour, ("a84a72", "f08fae", "ffc2d1", "ffe8ec")))
_GILL = Ramp(*map(colour, ("7a2456", "c93a78", "f2608f", "ff9ab4")))
_EYES = {
    "open": ".k. kwk kkk .k.",
    "shut": "... ... k.k .k.",
    "happy": "... .k. k.k ...",
    "sad": "... kkk .k. ...",
}
_MOUTHS = {"smile": "k..k .kk.", "open": "kkkk krrk .kk.", "sad": ".kk. k..k", "small": ".... .kk."}
_LEGEND = {"k": INK, "w": WHITE, "r": _GILL.base, "y": GOLD.base, "b": SLASH.shadow}
_QUESTION = ".yyy. yy.yy ...yy ..yy. ..yy. ..... ..yy."


class Pose(NamedTuple):
    """`arms` are degrees raised, `feet` pixels lifted, and `wave` the phase of the gills and tail."""

    lift: int = 0
    slump: int = 0
    lean: int = 0
    look: Vec = (0, 0)
    eyes: str = "open"
    mouth: str = "smile"
    arms: Vec = (30, 30)
    feet: Vec = (0, 0)
    wave: float = 0
    droop: int = 0
    prop: str = ""


def draw(folder: Path) -> None:
    """Writes the sample into `folder/pet`."""
    drawings = {"neutral.png": _axolotl(Pose())}
    animations = []
    for name, poses in _rows().items():
        paths = [f"{name}_{number}.png" for number in range(len(poses))]
        drawings.update(zip(paths, map(_axolotl, poses), strict=True))
        animations.append(Animation(name, tuple(map(Frame, paths))))
    options: Options = {
        "scale": 4,
        "id": "mochi",
        "displayName": "Mochi",
        "description": "A helpful axolotl.",
    }
    sheet = loose_sheet(drawings, tuple(animations))
    write_sample(sheet, folder / "pet", "pet.json", "pet", options, title="Mochi (Codex pet)", order=11)


def _rows() -> dict[str, list[Pose]]:
    """There is no `running-left`, because the export mirrors the other direction."""

    def cycle(count: int) -> list[tuple[int, float]]:
        return [(step, math.tau * step / count) for step in range(count)]

    def run(phase: float) -> Pose:
        swing = math.sin(phase)
        feet, arms = (max(0, 3 * swing), max(0, -3 * swing)), (60 - 40 * swing, 60 + 40 * swing)
        return Pose(
            round(2 * abs(swing)), lean=2, look=(3, 0), mouth="open", arms=arms, feet=feet, wave=phase
        )

    def look(phase: float) -> Pose:
        return Pose(lean=round(math.sin(phase)), look=(3.4 * math.sin(phase), -3 * math.cos(phase)))

    leaps = (0, 3, 20), (5, 0, 110), (9, 0, 125), (5, 0, 90), (0, 2, 50)
    return {
        "idle": [
            Pose(slump=int(2 <= n <= 4), eyes="shut" if n == 2 else "open", wave=p) for n, p in cycle(6)
        ],
        "running-right": [run(phase) for _, phase in cycle(8)],
        "waving": [
            Pose(lean=-1, eyes="happy", mouth="open", arms=(30, raised), wave=raised / 20)
            for raised in (80, 120, 90, 120)
        ],
        "jumping": [
            Pose(lift, slump, eyes="happy", mouth="open", arms=(arm, arm), droop=-2 * lift + 5 * slump)
            for lift, slump, arm in leaps
        ],
        "failed": [
            Pose(0, min(n, 3), 0, (0, 1), "sad", "sad", (15, 15), wave=p, droop=min(12 * n, 40), prop="tear")
            for n, p in cycle(8)
        ],
        "waiting": [
            Pose(lean=-1, look=(1, -1), mouth="small", feet=(0, 2 * (n % 2)), wave=p, prop="question")
            for n, p in cycle(6)
        ],
        "running": [
            Pose(
                slump=n % 2,
                look=(0, 2),
                mouth="small",
                arms=(70 - n % 2 * 40, 30 + n % 2 * 40),
                wave=p,
                prop="laptop",
            )
            for n, p in cycle(6)
        ],
        "review": [
            Pose(look=(n % 3 * 2 - 2, 1 + n // 3), mouth="small", wave=p, prop="page") for n, p in cycle(6)
        ],
        "look": [look(phase) for _, phase in cycle(16)],
    }


def _axolotl(pose: Pose) -> Pixels:
    canvas = Canvas(48, 52)
    ground = 50 - pose.lift
    head = 24 + pose.lean, ground - 23 + pose.slump
    tail_tip = 10, ground - 8 + 2 * math.sin(pose.wave)
    canvas.shade(canvas.limb((21, ground - 5), tail_tip, 4, 1.6), _GILL)
    canvas.fill(canvas.limb((21, ground - 5), tail_tip, 2, 0.4), _SKIN.shadow)
    for side, lifted in zip((-1, 1), pose.feet, strict=True):
        canvas.shade(canvas.ellipse((24 + 4.5 * side, ground - 2 - lifted), 3.4, 2.2), _SKIN)
    canvas.shade(canvas.ellipse((24, ground - 9 + pose.slump / 2), 7.5, 7.5 - pose.slump / 2), _SKIN, depth=2)
    canvas.fill(canvas.ellipse((24 + pose.lean, ground - 7.5), 4, 4), _SKIN.light)
    _head(canvas, head, pose)
    for side, raised in zip((-1, 1), pose.arms, strict=True):
        shoulder = 24 + 6.5 * side, ground - 11 + pose.slump
        canvas.shade(
            canvas.limb(shoulder, along(shoulder, 90 - side * raised, 4 + raised / 30), 1.7, 2), _SKIN
        )
    _prop(canvas, head, pose)
    canvas.outline()
    return canvas.pixels


def _head(canvas: Canvas, centre: Vec, pose: Pose) -> None:
    x, y = centre
    for side in (-1, 1):
        for number, angle in enumerate((-52, -20, 10)):
            turned = angle + pose.droop + 7 * math.sin(pose.wave + number)
            root = x + side * (8 + 1.5 * number), y - 5 + 3 * number
            tip = along(root, 90 - side * (90 - turned), 8.5 - number)
            canvas.shade(canvas.limb(root, tip, 1.2, 2.1), _GILL)
    canvas.shade(canvas.limb((x - 3.5, y), (x + 3.5, y), 9.5, 9.5), _SKIN, depth=2)
    face_x, face_y = round(x + pose.look[0]), round(y + pose.look[1])
    for side in (-1, 1):
        canvas.fill(canvas.ellipse((face_x + 7.5 * side, face_y + 4), 2, 1.2), _GILL.light)
        canvas.stamp(_EYES[pose.eyes], face_x + (4 if side > 0 else -7), face_y - 2, _LEGEND)
    canvas.stamp(_MOUTHS[pose.mouth], face_x - 2, face_y + 2, _LEGEND)


def _prop(canvas: Canvas, head: Vec, pose: Pose) -> None:
    x, y = round(head[0]), round(head[1])
    match pose.prop:
        case "tear":
            canvas.stamp(".b. bbb bwb .b.", x + 5, y + 2 + round(pose.wave), _LEGEND)
        case "question":
            canvas.stamp(_QUESTION, x - 1, y - 20 + round(math.sin(pose.wave)), _LEGEND)
        case "laptop":
            canvas.shade(canvas.polygon([(15, 39), (33, 39), (32, 49), (16, 49)]), STEEL)
            canvas.fill(canvas.polygon([(14, 48), (34, 48), (34, 50), (14, 50)]), NIGHT.light)
            canvas.stamp("rr.rr rrrrr .rrr. ..r..", 22, 42, _LEGEND)
        case "page":
            canvas.shade(canvas.polygon([(17, 37), (31, 37), (31, 48), (17, 48)]), LINEN)
            canvas.stamp("kkkk.kkkkk .......... kkkkkk.kk. .......... kk.kkkk...", 19, 40, {"k": LINEN.line})
