"""Changing what is on every frame, or on every frame and sprite, alike."""

from collections.abc import Callable

from msgspec.structs import replace

from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Marker, map_numbers


def map_frame_markers(
    annotations: Annotations, change: Callable[[tuple[Marker, ...]], tuple[Marker, ...]]
) -> Annotations:
    """A name that `change` takes away is hidden, so that the picture's marker does not show instead."""

    def changed(animation: Animation) -> Animation:
        frames = list(animation.frames)
        for position, frame in enumerate(frames):
            if frame.markers:
                markers = change(frame.markers)
                gone = {each.name for each in frame.markers}.difference(frame.hide, (m.name for m in markers))
                frames[position] = replace(frame, markers=markers, hide=(*frame.hide, *sorted(gone)))
        return replace(animation, frames=tuple(frames))

    return replace(annotations, animations=tuple(map(changed, annotations.animations)))


def map_measures(
    annotations: Annotations, convert: Callable[[float], float], convert_travel: Callable[[float], float]
) -> Annotations:
    """Converts each coordinate and length of the pivots, the markers, and the frames' offsets and travel."""

    def markers(old: tuple[Marker, ...]) -> tuple[Marker, ...]:
        return tuple(map_numbers(marker, convert) for marker in old)

    def frame(old: Frame) -> Frame:
        (x, y), (dx, dy) = old.offset, old.move
        offset, move = (convert(x), convert(y)), (convert_travel(dx), convert_travel(dy))
        return replace(old, markers=markers(old.markers), offset=offset, move=move)

    def notes(old: Notes) -> Notes:
        pivot = old.pivot and (convert(old.pivot[0]), convert(old.pivot[1]))
        return replace(old, pivot=pivot, markers=markers(old.markers))

    return replace(
        annotations,
        sprites={path: notes(old) for path, old in annotations.sprites.items()},
        animations=tuple(replace(it, frames=tuple(map(frame, it.frames))) for it in annotations.animations),
        global_markers=markers(annotations.global_markers),
    )
