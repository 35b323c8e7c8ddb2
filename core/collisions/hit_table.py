"""Which frames of two animations overlap at a placement."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.geometry.overlap import Shape, Table, overlap_table, placed
from spritewright.core.limits import MAX_COORDINATE
from spritewright.core.model.animation import Frame
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.markers import Vec
from spritewright.core.model.rules import HitRule, Party
from spritewright.core.model.transform import Affine, place
from spritewright.core.playback.clip import Clip, clip_of
from spritewright.core.playback.pose import pose_of
from spritewright.core.text import quoted, suggestion


class Track(Struct, frozen=True):
    """The markers of one name through the first pass of an animation, placed in the world.

    `shapes` is by step, since a frame that a ping-pong shows twice may stand in two places. The first steps
    are the positions. `axes` maps the actor's own distances, such as its travel, to the world.
    """

    party: Party
    clip: Clip
    shapes: tuple[tuple[Shape, ...], ...]
    axes: Affine
    speed: float = 1


class HitTable(Struct, frozen=True, eq=False):
    """The overlaps between the frames of two tracks.

    `pairs` holds each position of `a` and position of `b` that overlap, in order. `meets` is by step.
    """

    a: Track
    b: Track
    pairs: tuple[tuple[int, int], ...]
    meets: Table

    def steps_of(self, position_a: int, position_b: int) -> tuple[int, int]:
        """The steps on which these frames first overlap or, if they never do, first show."""
        rows = np.flatnonzero(np.equal(self.a.clip.steps, position_a))
        columns = np.flatnonzero(np.equal(self.b.clip.steps, position_b))
        found = np.argwhere(self.meets[np.ix_(rows, columns)])
        return (int(rows[found[0, 0]]), int(columns[found[0, 1]])) if found.size else (position_a, position_b)

    @property
    def hitting(self) -> tuple[int, ...]:
        """The positions of `a` that overlap some frame of `b`."""
        return tuple(dict.fromkeys(position for position, _ in self.pairs))

    def as_rule(self) -> HitRule:
        """The expectation that the same frames go on hitting."""
        return HitRule(self.a.party, self.b.party, self.hitting)


def track_of(annotations: Annotations, party: Party) -> Track:
    """The party's marker through its animation.

    `annotations` are those of the party's sheet. Refuses an animation or marker that it lacks.
    """
    clip = clip_of(annotations, party.animation)
    at = party.placement
    if max(map(abs, (at.x, at.y, at.scale_x, at.scale_y))) > MAX_COORDINATE:
        raise SpritewrightError(f"a position or scale is above the limit of {MAX_COORDINATE:,}")

    @cache
    def shapes_of(frame: Frame, travel: Vec) -> tuple[Shape, ...]:
        pose = pose_of(annotations, frame)
        affine = pose.place(at, clip.flip, travel)
        return tuple(placed(marker, affine) for marker in pose.markers if marker.name == party.marker)

    shapes = tuple(map(shapes_of, (clip.frames[position] for position in clip.steps), clip.travel))
    if not any(shapes):
        require_marker(annotations, party.marker)
    return Track(party, clip, shapes, place((0, 0), at, clip.flip))


def tracks_back(table: HitTable, of_a: Annotations, of_b: Annotations) -> tuple[Track, Track] | None:
    """The same two the other way round: `b` with the marker of `a`, against `a` with that of `b`.

    None unless both animations have those markers.
    """
    sides = (of_b, table.b, table.a.party.marker), (of_a, table.a, table.b.party.marker)
    if not all(has_marker(annotations, track.clip, name) for annotations, track, name in sides):
        return None
    b, a = (track_of(annotations, replace(track.party, marker=name)) for annotations, track, name in sides)
    return b, a


def has_marker(annotations: Annotations, clip: Clip, name: str) -> bool:
    """Whether some frame has it."""
    return any(marker.name == name for frame in clip.frames for marker in pose_of(annotations, frame).markers)


def require_marker(annotations: Annotations, name: str) -> None:
    names = annotations.marker_names()
    if name not in names:
        raise SpritewrightError(f"no sprite has a marker {quoted(name)}{suggestion(name, names)}")


def hit_table(a: Track, b: Track) -> HitTable:
    (shapes_a, rows), (shapes_b, columns) = _distinct(a), _distinct(b)
    meets = overlap_table(shapes_a, shapes_b)[np.ix_(rows, columns)]
    by_position = np.zeros((len(a.clip.frames), len(b.clip.frames)), bool)
    steps_a, steps_b = meets.nonzero()
    by_position[np.array(a.clip.steps, np.intp)[steps_a], np.array(b.clip.steps, np.intp)[steps_b]] = True
    across, down = by_position.nonzero()
    return HitTable(a, b, tuple(zip(across.tolist(), down.tolist(), strict=True)), meets)


def _distinct(track: Track) -> tuple[Sequence[tuple[Shape, ...]], list[int]]:
    """The groups of shapes without repeats, and which of them each step has."""
    numbers: dict[tuple[Shape, ...], int] = {}
    of_steps = [numbers.setdefault(shapes, len(numbers)) for shapes in track.shapes]
    return list(numbers), of_steps
