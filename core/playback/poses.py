"""Where each actor of a stage is at a moment, and which of their markers overlap."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from msgspec import Struct

from spritewright.core.geometry.overlap import Shape, overlaps, placed
from spritewright.core.model.atlas import Sprite
from spritewright.core.model.markers import Marker, centre
from spritewright.core.model.sheet import Sheet
from spritewright.core.model.stage import Actor, Stage
from spritewright.core.model.transform import Affine, place
from spritewright.core.playback.clip import Clip, clip_of

REST_SECONDS = 0.5
"""How long a clip that plays once stays on its last frame before the stage plays it again."""


class Pose(Struct, frozen=True):
    """An actor as it stands at one moment.

    `affine` maps sprite pixels to the stage, and `frame` maps the actor's placement there.
    """

    actor: Actor
    sheet: Sheet
    sprite: Sprite
    position: int | None
    affine: Affine
    frame: Affine
    shapes: tuple[tuple[Marker, Shape], ...]


class Touch(Struct, frozen=True):
    """One side of an overlap. `index` is the marker's among the actor's shapes."""

    actor: str
    marker: str
    index: int
    shape: Shape


def replay_time(clip: Clip, seconds: float) -> float:
    """The time within a clip that corresponds to a time on the stage's clock, which never stops."""
    return seconds if clip.repeats else seconds % (clip.seconds + REST_SECONDS)


def actor_clip(actor: Actor, sheet: Sheet) -> Clip | None:
    exists = actor.animation and sheet.annotations.animation(actor.animation)
    return clip_of(sheet.annotations, actor.animation) if exists else None


def actor_sprites(actor: Actor, sheet: Sheet) -> list[str]:
    """The paths of all that the actor ever shows."""
    clip = actor_clip(actor, sheet)
    paths = dict.fromkeys(frame.sprite for frame in clip.frames) if clip and clip.frames else [actor.sprite]
    return [path for path in paths if path in sheet.atlas.sprites]


def pose_stage(
    stage: Stage, sheets: Mapping[str, Sheet], seconds: float, held: Mapping[str, int] | None = None
) -> list[Pose]:
    """The pose of each actor at a moment.

    `sheets` is keyed as `Actor.sheet` is. Actors with nothing to show are left out. The actors named in
    `held` stand on those positions, whatever the time.
    """
    actors = {actor.name: actor for actor in stage.actors}
    poses: dict[str, Pose | None] = {}

    def pose_of(actor: Actor) -> Pose | None:
        if actor.name not in poses:
            poses[actor.name] = None  # What a circle of attachments finds when it comes back here.
            holder = actors.get(actor.attached.actor) if actor.attached else None
            frame = _attachment_frame(actor, pose_of(holder)) if holder else Affine()
            sheet = sheets.get(actor.sheet)
            position = held.get(actor.name) if held else None
            poses[actor.name] = _pose(actor, sheet, frame, seconds, position) if sheet else None
        return poses[actor.name]

    return [pose for actor in stage.actors if (pose := pose_of(actor))]


def _attachment_frame(actor: Actor, holder: Pose | None) -> Affine:
    """The mapping from a held actor's placement to the stage.

    On a frame that lacks the marker, the holder's pivot stands in for it.
    """
    if holder is None or actor.attached is None:
        return Affine()
    annotations, path = holder.sheet.annotations, holder.sprite.path
    marker = annotations.notes(path).marker(actor.attached.marker)
    x, y = centre(marker) if marker else annotations.pivot(path)
    return Affine(tx=x, ty=y).then(holder.affine)


def time_of(actor: Actor, clip: Clip, position: int) -> float:
    """When the actor first comes to this position on the stage's clock."""
    start = clip.seconds - clip.step_start(position + 1) if actor.speed < 0 else clip.step_start(position)
    return start / abs(actor.speed) if actor.speed else 0


def _pose(actor: Actor, sheet: Sheet, frame: Affine, seconds: float, held: int | None) -> Pose | None:
    path, position, clip = actor.sprite, None, actor_clip(actor, sheet)
    if clip and clip.frames:
        time = replay_time(clip, seconds * abs(actor.speed))
        position = clip.position_at(clip.seconds - time, True) if actor.speed < 0 else clip.position_at(time)
        if held is not None and held < len(clip.frames):
            position = held
        path = clip.frames[position or 0].sprite
    sprite = sheet.atlas.sprites.get(path)
    if sprite is None:
        return None
    affine = place(sheet.annotations.pivot(path), actor.placement, clip.flip if clip else "").then(frame)
    shapes = tuple((marker, placed(marker, affine)) for marker in sheet.annotations.notes(path).markers)
    return Pose(actor, sheet, sprite, position, affine, frame, shapes)


def contacts(poses: Sequence[Pose], ignored: Collection[str]) -> list[tuple[Touch, Touch]]:
    """The overlaps between actors. An actor does not collide with the one that it is attached to."""

    def touches(pose: Pose) -> Iterator[Touch]:
        for index, (marker, shape) in enumerate(pose.shapes):
            if marker.name not in ignored:
                yield Touch(pose.actor.name, marker.name, index, shape)

    def holds(holder: Pose, held: Pose) -> bool:
        return held.actor.attached is not None and held.actor.attached.actor == holder.actor.name

    return [
        (a, b)
        for first, second in combinations(poses, 2)
        if not holds(first, second) and not holds(second, first)
        for a in touches(first)
        for b in touches(second)
        if overlaps(a.shape, b.shape)
    ]


def next_change(stage: Stage, sheets: Mapping[str, Sheet], seconds: float, direction: int) -> float:
    """The nearest time, later or earlier, at which some actor starts another frame.

    Going back from inside a frame skips that frame's own start.
    """
    starts = sorted(set(_frame_starts(stage, sheets, seconds)))
    if direction > 0:
        return next((start for start in starts if start > seconds), seconds)
    earlier = [start for start in starts if start <= seconds]
    return earlier[-2] if len(earlier) > 1 else seconds


def _frame_starts(stage: Stage, sheets: Mapping[str, Sheet], near: float) -> Iterator[float]:
    for actor in stage.actors:
        clip = actor_clip(actor, sheets[actor.sheet]) if actor.sheet in sheets else None
        if clip is None or not clip.frames or not actor.speed:
            continue
        period = clip.seconds + (0 if clip.repeats else REST_SECONDS)
        offsets = [clip.step_start(step) for step in range(len(clip.steps))]
        if actor.speed < 0:
            offsets = [(clip.seconds - offset) % clip.seconds for offset in offsets]
        this_pass = math.floor(near * abs(actor.speed) / period)
        for count in (this_pass - 1, this_pass, this_pass + 1):
            yield from (round((count * period + offset) / abs(actor.speed), 9) for offset in offsets)
