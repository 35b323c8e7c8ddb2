"""The one mapping that drawing, picking, collisions and exports use to place a sprite."""

from msgspec import Struct

from spritewright.core.model.animation import Flip, combine_flips
from spritewright.core.model.atlas import Region
from spritewright.core.model.markers import Vec, cos_sin


class Affine(Struct, frozen=True, gc=False):
    """A transform that maps (x, y) to (a·x + b·y + tx, c·x + d·y + ty)."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    tx: float = 0
    ty: float = 0

    def __call__(self, point: Vec) -> Vec:
        x, y = point
        return self.a * x + self.b * y + self.tx, self.c * x + self.d * y + self.ty

    def turned(self, vector: Vec) -> Vec:
        """A distance or direction, mapped without the shift."""
        x, y = vector
        return self.a * x + self.b * y, self.c * x + self.d * y

    def then(self, outer: "Affine") -> "Affine":
        """This mapping followed by `outer`."""
        return Affine(
            outer.a * self.a + outer.b * self.c,
            outer.a * self.b + outer.b * self.d,
            outer.c * self.a + outer.d * self.c,
            outer.c * self.b + outer.d * self.d,
            *outer((self.tx, self.ty)),
        )

    @property
    def determinant(self) -> float:
        return self.a * self.d - self.b * self.c

    def inverse(self) -> "Affine":
        """Raises `ZeroDivisionError` where a scale is 0."""
        det = self.determinant
        a, b, c, d = self.d / det, -self.b / det, -self.c / det, self.a / det
        return Affine(a, b, c, d, -(a * self.tx + b * self.ty), -(c * self.tx + d * self.ty))


class Placement(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Where a sprite's pivot goes, and how the sprite is flipped, scaled and turned clockwise about it."""

    x: float = 0
    y: float = 0
    scale_x: float = 1
    scale_y: float = 1
    angle: float = 0
    flip: Flip = ""


def place(pivot: Vec, placement: Placement, flip: Flip = "") -> Affine:
    """From sprite pixels to the world. `flip` is the animation's, and combines with the placement's."""
    flip = combine_flips(flip, placement.flip)
    scale_x = -placement.scale_x if "h" in flip else placement.scale_x
    scale_y = -placement.scale_y if "v" in flip else placement.scale_y
    cos, sin = cos_sin(placement.angle)
    about_pivot = Affine(
        cos * scale_x, -sin * scale_y, sin * scale_x, cos * scale_y, placement.x, placement.y
    )
    return Affine(tx=-pivot[0], ty=-pivot[1]).then(about_pivot)


def onto_page(region: Region) -> Affine:
    """From upright, untrimmed sprite pixels to the pixels of the page."""
    stored = {
        0: Affine(1, 0, 0, 1, region.x, region.y),
        90: Affine(0, -1, 1, 0, region.x + region.w, region.y),
        270: Affine(0, 1, -1, 0, region.x, region.y + region.h),
    }[region.rotation]
    return Affine(tx=-region.left, ty=-region.top).then(stored)
