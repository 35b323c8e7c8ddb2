"""What a frame amounts to. Drawing, picking, hits, checks, rendering and exports all read it from here."""

from msgspec import Struct

from spritewright.core.model.animation import Flip, Frame
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.markers import Marker, Vec, mirrored, moved, overlaid, tidy
from spritewright.core.model.plain import marker_to_json
from spritewright.core.model.transform import Affine, Placement, place
from spritewright.core.playback.clip import Clip


class Pose(Struct, frozen=True, gc=False):
    """A frame's sprite, how it is placed on the actor, and the markers in effect.

    `pivot` and `markers` are measured on the sprite. A blank frame has its pivot at 0, 0.
    """

    sprite: str
    pivot: Vec
    markers: tuple[Marker, ...]
    flip: Flip = ""
    offset: Vec = (0, 0)

    @property
    def affine(self) -> Affine:
        """From sprite pixels to the actor, who stands at 0, 0."""
        return place(self.pivot, Placement(*self.offset), self.flip)

    def place(self, placement: Placement, flip: Flip = "", travel: Vec = (0, 0)) -> Affine:
        """From sprite pixels to the world. `flip` is the animation's, and `travel` one of `Clip.travel`."""
        return self.affine.then(place((-travel[0], -travel[1]), placement, flip))

    def markers_from_pivot(self) -> tuple[Marker, ...]:
        """The markers as they lie on the actor, after the frame's flip and offset."""
        dx, dy = self.offset[0] - self.pivot[0], self.offset[1] - self.pivot[1]
        return tuple(moved(mirrored(marker, self.flip, self.pivot), dx, dy) for marker in self.markers)


def pose_of(annotations: Annotations, frame: Frame) -> Pose:
    """The pose of a frame. That of a sprite by itself is the pose of `Frame(path)`."""
    markers = annotations.notes(frame.sprite).markers
    if frame.markers or frame.hide:
        markers = overlaid([marker for marker in markers if marker.name not in frame.hide], frame.markers)
    pivot = annotations.pivot(frame.sprite) if frame.sprite else (0, 0)
    return Pose(frame.sprite, pivot, markers, frame.flip, frame.offset)


def poses_to_json(annotations: Annotations, clip: Clip) -> list[dict[str, object]]:
    """The pose of each frame as plain JSON values, with its markers measured from the pivot."""
    return [
        {
            "sprite": frame.sprite or None,
            "duration_ms": tidy(duration),
            "offset": [tidy(number) for number in frame.offset],
            "flip": frame.flip,
            "move": [tidy(number) for number in frame.move],
            "new_swing": frame.new_swing,
            "markers": [marker_to_json(each) for each in pose_of(annotations, frame).markers_from_pivot()],
        }
        for frame, duration in zip(clip.frames, clip.durations_ms, strict=True)
    ]
