"""The align tool, which moves a frame's art over its onion skin by moving its pivot the other way."""

from collections.abc import Sequence

from spritewright.core.editing.markers import edit_pivots, set_pivot
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.atlas import Sprite
from spritewright.core.model.markers import Vec
from spritewright.core.session.document.session import Session
from spritewright.core.session.tools.gesture import Drag, Hint, Pointer, PressAction, Spot

_LABEL = "Move the art"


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
    moved = _with_art_moved(session, session.annotations, session.selection.sprites, (dx, dy))
    session.edit(_LABEL, moved, (_LABEL, session.selection))


def _with_art_moved(session: Session, annotations: Annotations, paths: Sequence[str], by: Vec) -> Annotations:
    """Moves the art, by moving the pivots the other way.

    Frames without a pivot first get the shown sprite's, which keeps them where the onion skin has them.
    """
    sprite = session.atlas.sprites.get(session.selection.sprite or "")
    if sprite is None or not any(by):
        return annotations
    companions = session.clip.frames if session.clip and session.selection.position is not None else ()
    frames = (*paths, *(frame.sprite for frame in companions if frame.sprite in session.atlas.sprites))
    loose = [path for path in frames if annotations.stated_pivot(path) is None]
    held = set_pivot(annotations, loose, held_at(annotations, sprite))
    return edit_pivots(held, paths, lambda pivot: (pivot[0] - by[0], pivot[1] - by[1]))
