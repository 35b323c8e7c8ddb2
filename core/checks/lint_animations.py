"""Likely mistakes that show when frames follow one another."""

import math
from collections.abc import Iterator
from itertools import pairwise

from spritewright.core.checks.images import ArtBoxes
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
from spritewright.core.playback.clip import clips_of
from spritewright.core.playback.pose import pose_of
from spritewright.core.text import number_text, quoted

Shown = list[tuple[int, Frame]]
"""The position and frame of each change of picture or markers: a held frame counts once."""

_LEAST_JUMP = 3
_JUMP_SHARE = 0.2
"""Of the art's size along the jump."""


def lint_animations(sheet: Sheet, art: ArtBoxes) -> Iterator[Problem]:
    annotations = sheet.annotations
    yield from _broken_aliases(annotations)
    for animation in annotations.animations:
        name = animation.name
        if animation.alias_of is not None:
            continue
        if not animation.frames:
            yield Problem(f"animation {quoted(name)} has no frames", code="empty-animation", animation=name)
        elif animation.loop in ("loop", "pingpong") and animation.loop_from >= len(animation.frames):
            message = (
                f"{quoted(name)} loops from frame {animation.loop_from}, "
                f"but its last frame is {len(animation.frames) - 1}, so it loops from the start"
            )
            yield Problem(message, code="loop-start", animation=name)
        shown: Shown = []
        for position, frame in enumerate(animation.frames):
            if frame.sprite in sheet.atlas.sprites and not (shown and _is_held(shown[-1][1], frame)):
                shown.append((position, frame))
        yield from _marker_gaps(annotations, animation, shown)
        yield from _pivot_jumps(sheet, art, name, shown)


def _is_held(before: Frame, frame: Frame) -> bool:
    return frame.sprite == before.sprite and (frame.markers, frame.hide) == (before.markers, before.hide)


def _broken_aliases(annotations: Annotations) -> Iterator[Problem]:
    names = {animation.name for animation in annotations.animations}
    for animation, clip in zip(annotations.animations, clips_of(annotations), strict=True):
        if animation.alias_of is not None and not clip.frames:
            fault = "has no frames" if animation.alias_of in names else "does not exist"
            message = f"{quoted(animation.name)} is an alias of {quoted(animation.alias_of)}, which {fault}"
            yield Problem(message, code="empty-animation", animation=animation.name)


def _marker_gaps(annotations: Annotations, animation: Animation, shown: Shown) -> Iterator[Problem]:
    """A gap is meant where the frame hides the marker, or the next frame starts a new swing."""
    names = [{marker.name for marker in pose_of(annotations, frame).markers} for _, frame in shown]
    for index, (position, frame) in enumerate(shown):
        if 0 < index < len(shown) - 1:
            expected = names[index - 1] & names[index + 1]
        elif animation.loop == "loop" and len(shown) > 3 and position >= animation.loop_from:
            # Attacks start and end without their hitbox, so an end must be the only frame that lacks it.
            expected = set.intersection(*names[:index], *names[index + 1 :])
        else:
            continue
        if not (lacking := expected - names[index]) or shown[(index + 1) % len(shown)][1].new_swing:
            continue
        path = frame.sprite
        for name in sorted(lacking.difference(frame.hide)):
            message = (
                f"frame {position} of {quoted(animation.name)} has no {quoted(name)}, "
                "though the frames before and after it do"
            )
            yield Problem(
                message, code="marker-gap", sprite=path, marker=name, animation=animation.name, frame=position
            )


def _pivot_jumps(sheet: Sheet, art: ArtBoxes, name: str, shown: Shown) -> Iterator[Problem]:
    before_jump = None
    for (earlier, previous), (position, frame) in pairwise(shown):
        before, path = previous.sprite, frame.sprite
        # A frame that places its art anew, or moves the actor, may do so to make up for the pivot.
        is_placed = (frame.offset, frame.flip) != (previous.offset, previous.flip) or any(frame.move)
        jump = 0 if is_placed else _jump(sheet, art, before, path)
        # One stray pivot is a jump there and a jump back, but one mistake.
        is_return = before_jump is not None and not _jump(sheet, art, before_jump, path)
        before_jump = None
        if jump and not is_return:
            before_jump = before
            frames = f"from frame {earlier} to frame {position} of {quoted(name)}"
            unset = [sprite for sprite in (before, path) if sheet.annotations.stated_pivot(sprite) is None]
            cause = f", since {quoted(unset[0])} has none" if unset else ""
            message = f"the pivot jumps {number_text(jump)} px {frames}{cause}"
            yield Problem(message, code="pivot-jump", sprite=path, animation=name, frame=position)


def _jump(sheet: Sheet, art: ArtBoxes, first: str, second: str) -> float:
    """How far a change of pivot throws the art, or 0 if that is too little to matter.

    Art that moves under a steady pivot is animation, and a pivot that follows the art is too. So the
    pivot must move in its frame however frames of different size are lined up, and both edges of the
    placed art must move the other way.
    """
    pivots = sheet.annotations.pivot(first), sheet.annotations.pivot(second)
    if math.dist(*pivots) <= _LEAST_JUMP:
        return 0
    sprites = sheet.atlas.sprites[first], sheet.atlas.sprites[second]
    growth = sprites[1].width - sprites[0].width, sprites[1].height - sprites[0].height
    old, new = art[first], art[second]
    jump = 0.0
    for axis in (0, 1):
        moved = pivots[1][axis] - pivots[0][axis]
        shifts = [
            moved,
            moved - growth[axis],
            *(moved - (new[edge] - old[edge]) for edge in (axis, axis + 2)),
        ]
        least = max(min(shifts), -max(shifts))
        if least > max(_LEAST_JUMP, _JUMP_SHARE * (old[axis + 2] - old[axis])):
            jump = max(jump, least)
    return jump
