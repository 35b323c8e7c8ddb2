"""The tools that drag a frame over its onion skin: align moves the art, and travel the whole actor.

Aligning moves the pivot the other way. On a frame that is edited by itself, that becomes its offset.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from spritewright.core.editing.animations import edit_frames, edited_at
from spritewright.core.editing.markers import coordinate, edit_notes, set_pivot
from spritewright.core.model.animation import Frame, combine_flips, flipped
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.atlas import Sprite
from spritewright.core.model.markers import Vec
from spritewright.core.playback.clip import clip_of
from spritewright.core.session.document.session import Session
from spritewright.core.session.tools.gesture import Drag, Hint, Pointer, PressAction, Spot

_LABEL = "Move the art"
_TRAVEL_LABEL = "Set travel"


def held_at(annotations: Annotations, sprite: Sprite) -> Vec:
    """The sprite's pivot or, while it has none, the one that aligning starts from."""
    return annotations.stated_pivot(sprite.path) or (sprite.width // 2, sprite.height)


def align_action(spot: Spot) -> PressAction:
    def edit(annotations: Annotations, paths: Sequence[str], pointer: Pointer) -> Annotations:
        return _with_art_moved(spot.session, annotations, paths, pointer.travel(spot.pointer))

    def press() -> Drag:
        spot.session.select_part("pivot")
        return Drag(_LABEL, edit)

    return PressAction(Hint("Drag the art over its onion skin; the arrow keys nudge it", "move"), press)


def nudge_art(session: Session, dx: float, dy: float) -> None:
    """A run of nudges is one step of the history."""
    moved = _with_art_moved(session, session.posed, session.subjects, (dx, dy))
    session.edit_posed(_LABEL, moved, (_LABEL, session.selection))


def _with_art_moved(session: Session, annotations: Annotations, paths: Sequence[str], by: Vec) -> Annotations:
    """Moves the art the same way on the actor, however its frames are flipped, by moving the pivots.

    Frames without a pivot first get the shown sprite's, which keeps them where the onion skin has them.
    """
    posed = session.stand_ins
    sprite = posed.sprite(session.subject or "")
    if sprite is None or not any(by):
        return annotations
    companions = session.posed_paths if session.selection.position is not None else ()
    loose = [
        path for path in (*paths, *filter(posed.sprite, companions)) if not annotations.stated_pivot(path)
    ]
    held = set_pivot(annotations, (*loose, *map(posed.picture, loose)), held_at(annotations, sprite))
    flips = {frame.sprite: frame.flip for clip in session.clips for frame in clip_of(held, clip.name).frames}
    if session.clip and (position := session.selection.position) is not None:
        frames = clip_of(held, session.clip.name).frames
        flips |= {frames[at].sprite: frames[at].flip for at in (*session.selection.positions, position)}

    def moved(path: str, notes: Notes) -> Notes:
        dx, dy = flipped(by, combine_flips(flips.get(sprite.path, ""), flips.get(path, "")))
        x, y = held.pivot(path)
        return replace(notes, pivot=(coordinate(x - dx), coordinate(y - dy)))

    return edit_notes(held, paths, moved)


def travel_action(spot: Spot) -> PressAction | None:
    session = spot.session
    if session.shown_position is None:
        return None

    def edit(annotations: Annotations, _: Sequence[str], pointer: Pointer) -> Annotations:
        dx, dy = pointer.travel(spot.pointer)
        count = len(session.selection.positions) or 1
        return _with_travel(
            session, annotations, (pointer.snap(dx / count), pointer.snap(dy / count) * pointer.ctrl)
        )

    text = "Drag the actor along the ground; with Ctrl, also up and down. The arrow keys nudge it"
    return PressAction(Hint(text, "move"), lambda: Drag(_TRAVEL_LABEL, edit))


def nudge_travel(session: Session, dx: float, dy: float) -> None:
    moved = _with_travel(session, session.annotations, (dx, dy))
    session.edit(_TRAVEL_LABEL, moved, (_TRAVEL_LABEL, session.selection))


def _with_travel(session: Session, annotations: Annotations, by: Vec) -> Annotations:
    """Adds to the travel of the selected frames. `by` is measured on the sprite, which its frame may flip."""
    clip, selection = session.clip, session.selection
    if clip is None or selection.position is None:
        return annotations
    dx, dy = flipped(by, clip.frames[selection.position].flip)

    def moved(frame: Frame) -> Frame:
        return replace(frame, move=(coordinate(frame.move[0] + dx), coordinate(frame.move[1] + dy)))

    return edit_frames(annotations, clip.name, lambda frames: edited_at(frames, selection.positions, moved))
