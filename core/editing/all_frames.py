"""Changing the own markers of every frame alike."""

from collections.abc import Callable

from msgspec.structs import replace

from spritewright.core.model.animation import Animation
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.markers import Marker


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
