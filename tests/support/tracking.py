"""Sheets made from arrays, and Follow scored against where the sample's skeleton really is."""

import math
from types import SimpleNamespace

from msgspec.structs import replace

from spritewright.core.assist.follow.draft import follow_animations
from spritewright.core.model.animation import Animation, Frame
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Point
from spritewright.core.model.sheet import Sheet
from spritewright.core.progress import no_progress
from tests.support.loose_art import loose_sheet

PARTS = {
    "head": lambda pose: pose.head,
    "hand": lambda pose: pose.hand,
    "sword hand": lambda pose: pose.sword_hand,
    "near foot": lambda pose: pose.near_foot.middle,
    "far foot": lambda pose: pose.far_foot.middle,
}


def atlas_of(images):
    return loose_sheet(images).atlas


def sheet_of(frames, markers=None, loop="once"):
    """Sprites `0`, `1`... in an animation `move`. `markers` maps a position to that frame's markers."""
    atlas = atlas_of({str(position): pixels for position, pixels in enumerate(frames)})
    notes = {str(position): Notes(markers=tuple(shapes)) for position, shapes in (markers or {}).items()}
    return Sheet(atlas, Annotations(notes, (Animation("move", tuple(map(Frame, atlas.sprites)), loop=loop),)))


def follow(sheet, animation, marker, keys=None, only=None, progress=no_progress):
    """Follows in one animation, with frame positions in place of sprite paths."""
    paths = [frame.sprite for frame in sheet.annotations.animation(animation).frames]
    keys, only = (chosen and [paths[position] for position in chosen] for chosen in (keys, only))
    draft = follow_animations(sheet, [animation], marker, {}, only, progress, keys)

    def positions(chosen):
        return tuple(position for position, path in enumerate(paths) if path in chosen)

    return SimpleNamespace(
        annotations=draft.annotations,
        keys=positions(draft.keys),
        placed=positions(draft.confidence),
        unsure=positions(draft.unsure),
        next_key=min(positions([draft.next_key]), default=None),
    )


def follow_errors(sheet, truth, keys):
    """For each frame that is not a key: how far Follow's point is from the truth, and if it was flagged."""
    notes = {str(key): Notes(markers=(Point("part", *truth[key]),)) for key in keys}
    result = follow(replace(sheet, annotations=sheet.annotations.with_notes(notes)), "move", "part")
    points = {position: result.annotations.notes(str(position)).marker("part") for position in result.placed}
    return [
        (math.dist((point.x, point.y), truth[position]), position in result.unsure)
        for position, point in points.items()
    ]
