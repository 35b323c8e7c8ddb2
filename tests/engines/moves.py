"""Animations that use all that a frame can have, for tests of what engines draw."""

from msgspec.structs import replace

from spritewright.core.model.animation import BLANK, Animation, Frame
from spritewright.core.model.markers import Rectangle


def with_moves(sheet, marker="hurtbox"):
    """The sheet with a `lunge` made from the pictures of its first animation, and a flipped alias of it."""
    first, second, third = (frame.sprite for frame in sheet.annotations.animations[0].frames[:3])
    frames = (
        Frame(first, 70, offset=(5, -3), move=(2, 0)),
        Frame(second, flip="h", offset=(-4, 2), markers=(Rectangle(marker, 1, 2, 9, 5),)),
        Frame(BLANK, 40, markers=(Rectangle(marker, -3, -8, 6, 7),), move=(3, -1)),
        Frame(third, flip="v", hide=(marker,), new_swing=True),
        Frame(first, 130, flip="hv", offset=(0, 6), move=(7, 0)),
    )
    added = (
        Animation("lunge", frames, 20, "pingpong", loop_from=2),
        Animation("lunge_left", flip="h", alias_of="lunge"),
    )
    return replace(
        sheet, annotations=replace(sheet.annotations, animations=sheet.annotations.animations + added)
    )
