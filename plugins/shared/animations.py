"""Animations as several formats state them."""

from spritewright.core import Animation, Annotations, Clip, Flip, clips_of

DEFAULT_FPS = Animation("").fps


def flip_of(horizontal: bool, vertical: bool) -> Flip:
    if horizontal:
        return "hv" if vertical else "h"
    return "v" if vertical else ""


def own_clip(animation: Animation) -> Clip:
    """The clip of an animation that is no alias."""
    return clips_of(Annotations(animations=(animation,)))[0]
