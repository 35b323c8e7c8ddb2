"""The swordsman's skeleton, and its pose in each frame. He faces right, the sword in his far hand."""

import math
from typing import NamedTuple

from spritewright.core.model.markers import Vec
from spritewright.samples.art.canvas import along

SIZE = 64
PIVOT = (26, 60)
SPINE = 11


class Foot(NamedTuple):
    """The ankle, and how far the toes point down, in degrees."""

    x: float
    y: float
    tilt: float = 0

    @property
    def ankle(self) -> Vec:
        return self.x, self.y

    @property
    def middle(self) -> Vec:
        return along(self.ankle, self.tilt, 1.5, 1)


class Pose(NamedTuple):
    """Angles are degrees clockwise from the right, except `lean`, which is forwards from upright.

    `wind` lifts the scarf, from 0 to 1, and `wave` is the phase of its ripple, in turns.
    `slash` is the angles between which the sword leaves a trail, and the trail's greatest width.
    """

    hip: Vec
    lean: float
    near_foot: Foot
    far_foot: Foot
    hand: Vec
    sword_hand: Vec
    sword_angle: float
    wind: float
    wave: float
    slash: tuple[float, float, float] | None = None

    def on_body(self, up: float, forward: float = 0) -> Vec:
        return along(self.hip, self.lean - 90, up, forward)

    @property
    def head(self) -> tuple[int, int]:
        """The middle of the head, which keeps to whole pixels so that the face does not swim."""
        x, y = self.on_body(SPINE)
        return round(x + 0.6 + self.lean / 14), round(y - 7.1)


def joint(root: Vec, end: Vec, bone: float, bend: int) -> Vec:
    """The knee or elbow between two bones of one length. `bend` is 1 for an elbow and -1 for a knee."""
    half = math.dist(root, end) / 2
    heading = math.degrees(math.atan2(end[1] - root[1], end[0] - root[0]))
    return along(root, heading, half, bend * math.sqrt(max(bone * bone - half * half, 0)))


_BACK, _FRONT = Foot(20, 56), Foot(31, 56)

# How far the hips and the hands have sunk, and the sword's angle. The hands lag behind the breath.
_BREATH = ((0, 0, -45), (0, -1, -47), (1, 0, -47), (2, 1, -45), (2, 2, -43), (1, 1, -43))

IDLE = tuple(
    Pose((26, 42 + sink), 3, _BACK, _FRONT, (20, 42 + lag), (37, 39 + lag), angle, 0.3, step / len(_BREATH))
    for step, (sink, lag, angle) in enumerate(_BREATH)
)

_STRIDE = (
    Foot(35, 55, -20),
    Foot(29, 56),
    Foot(22, 56, 10),
    Foot(16, 53, 55),
    Foot(15, 48, 95),
    Foot(20, 48, 85),
    Foot(28, 50, 45),
    Foot(35, 51, 5),
)
_HIP_HEIGHTS = (43, 44, 42, 41)
_HANDS = ((18, 39), (20, 42), (26, 42), (31, 39), (34, 38), (32, 41), (26, 41), (20, 38))
_SWORD_HANDS = ((40, 37), (39, 39), (38, 38), (37, 38), (36, 40), (37, 41), (38, 38), (39, 36))
_SWORD_ANGLES = (-48, -43, -36, -30, -26, -29, -36, -44)

RUN = tuple(
    Pose(
        hip=(26, _HIP_HEIGHTS[step % 4]),
        lean=16,
        near_foot=_STRIDE[step],
        far_foot=_STRIDE[(step + 4) % 8],
        hand=_HANDS[step],
        sword_hand=_SWORD_HANDS[step],
        sword_angle=_SWORD_ANGLES[step],
        wind=1,
        wave=step / 4,
    )
    for step in range(8)
)

_LUNGE = Foot(17, 55, 25), Foot(36, 56)

ATTACK = (
    Pose((25, 43), -3, _BACK, _FRONT, (20, 42), (37, 31), -80, 0.3, 0),
    Pose((23, 43), -12, _BACK, Foot(31, 54, -15), (16, 40), (33, 23), -128, 0.15, 0.2),
    Pose((27, 44), 14, Foot(18, 56), Foot(35, 55, -10), (19, 40), (40, 31), -22, 0.8, 0.4, (-115, -18, 8)),
    Pose((29, 46), 24, *_LUNGE, (20, 39), (41, 41), 38, 1, 0.6, (-75, 42, 10)),
    Pose((29, 47), 26, *_LUNGE, (20, 40), (40, 44), 42, 0.9, 0.8, (-12, 46, 4)),
    Pose((28, 45), 16, Foot(18, 56), Foot(35, 56), (20, 42), (40, 43), 14, 0.6, 1),
    Pose((26, 43), 7, _BACK, Foot(32, 56), (20, 43), (38, 41), -22, 0.4, 1.2),
)

HURT = (
    Pose((24, 43), -16, _BACK, Foot(31, 55, -20), (16, 39), (34, 36), -66, 0.1, 0),
    Pose((22, 45), -24, Foot(18, 56), Foot(29, 53, -30), (14, 39), (32, 35), -78, 0, 0.3),
    Pose((25, 44), -7, _BACK, _FRONT, (18, 42), (36, 39), -54, 0.2, 0.6),
)

POSES = {"idle": IDLE, "run": RUN, "attack": ATTACK}
