"""Working out a move's travel from a foot that stays on the ground while the art shows it sliding."""

from collections.abc import Collection, Iterator
from itertools import groupby, product
from statistics import median_high, median_low

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.editing.animations import edit_frames
from spritewright.core.editing.markers import coordinate
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.animation import Frame
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.markers import centre, round_half_away
from spritewright.core.model.sheet import Sheet
from spritewright.core.playback.clip import Clip, clip_of
from spritewright.core.playback.pose import pose_of
from spritewright.core.progress import Progress, no_progress, reporting

_SOLE = 0.04
"""What lies within this share of the figure's height above the ground touches it."""
_LONGEST_STEP = 0.35
"""A foot slides by no more than this share of the figure's height from one frame to the next."""
_UNEVEN = 0.35
"""A step of a loop may be longer or shorter than the usual one by this share."""


class Travel(Struct, frozen=True):
    """The annotations with the travel set, and the positions on which no foot stayed on the ground.

    Those keep the speed of the others if the foot was looked for in the art, and otherwise stay as they were.
    """

    annotations: Annotations
    unplanted: tuple[int, ...]


def travel_from_foot(
    sheet: Sheet, animation: str, positions: Collection[int], marker: str, progress: Progress = no_progress
) -> Travel:
    """Sets the sideways `move` of these frames so that a foot stays where it was on the frame before.

    The foot is the centre of the marker with this name or, without a name, is found in the art.
    """
    clip = clip_of(sheet.annotations, animation)
    steps = {at: before for at in sorted(positions) if (before := clip.position_before(at)) is not None}
    if marker:
        moves = _from_marker(sheet.annotations, clip, steps, marker)
    else:
        moves = _from_art(sheet, clip, steps, progress)
    unplanted = tuple(at for at in steps if at not in moves)
    if moves and not marker:
        speed = median_low(move / clip.durations_ms[steps[at]] for at, move in moves.items())
        moves |= {at: round_half_away(speed * clip.durations_ms[steps[at]]) for at in unplanted}

    def with_moves(frames: tuple[Frame, ...]) -> tuple[Frame, ...]:
        return tuple(
            replace(frame, move=(coordinate(moves[at]), frame.move[1])) if at in moves else frame
            for at, frame in enumerate(frames)
        )

    return Travel(edit_frames(sheet.annotations, animation, with_moves), unplanted)


def _from_marker(annotations: Annotations, clip: Clip, steps: dict[int, int], name: str) -> dict[int, float]:
    places = {
        at: centre(marker)[0]
        for at, frame in enumerate(clip.frames)
        for marker in reversed(pose_of(annotations, frame).markers_from_pivot())
        if marker.name == name
    }
    return {at: places[before] - places[at] for at, before in steps.items() if {at, before} <= places.keys()}


def _from_art(sheet: Sheet, clip: Clip, steps: dict[int, int], progress: Progress) -> dict[int, float]:
    """Pairs the heel and the toe of each foot on the ground with those on the frame before.

    In a move that plays once, the planted foot is the one that slides least. A loop goes at a steady pace, so
    there it is the one that slides at the speed on which more than half of the frames agree.
    """
    bodies = [_solid_pixels(sheet, frame) for frame in reporting(clip.frames, "Looking for feet", progress)]
    standing = [body for body in bodies if body.size]
    if not standing:
        return {}
    ground = median_high(body[:, 1].max() for body in standing)
    height = ground - median_low(body[:, 1].min() for body in standing)
    feet = [list(_stretches(body[body[:, 1] >= ground - _SOLE * height, 0])) for body in bodies]
    slides = {
        at: [
            slide
            for old, new in product(feet[before], feet[at])
            for slide in (old[0] - new[0], old[1] - new[1])
            if abs(slide) <= _LONGEST_STEP * height
        ]
        for at, before in steps.items()
    }
    slides = {at: own for at, own in slides.items() if own}
    if not clip.repeats:
        return {at: min(own, key=abs) for at, own in slides.items()}

    def agreeing(speed: float) -> dict[int, float]:
        expected = {at: speed * clip.durations_ms[steps[at]] for at in slides}
        nearest = {at: min(slides[at], key=lambda slide: abs(slide - step)) for at, step in expected.items()}
        return {at: it for at, it in nearest.items() if abs(it - expected[at]) <= _UNEVEN * abs(expected[at])}

    speeds = {slide / clip.durations_ms[steps[at]] for at, own in slides.items() for slide in own}
    best = max(map(agreeing, sorted(speeds, key=abs)), key=len, default={})
    return best if 2 * len(best) > len(slides) else {}


def _solid_pixels(sheet: Sheet, frame: Frame) -> np.ndarray:
    """The x and y of each pixel on the actor, without what is faint, such as a shadow or a smear."""
    sprite = sheet.atlas.sprites.get(frame.sprite)
    if sprite is None:
        return np.empty((0, 2))
    y, x = np.nonzero(sprite_pixels(sheet.atlas, sprite)[..., 3] >= 192)
    affine = pose_of(sheet.annotations, frame).affine
    return np.stack((affine.a * (x + 0.5) + affine.tx, affine.d * (y + 0.5) + affine.ty), axis=1)


def _stretches(xs: np.ndarray) -> Iterator[tuple[float, float]]:
    """The two ends of each run of neighbouring columns."""
    for _, run in groupby(enumerate(np.unique(xs).tolist()), lambda pair: round(pair[1] - pair[0], 3)):
        columns = [x for _, x in run]
        yield columns[0], columns[-1]
