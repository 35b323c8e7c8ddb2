"""Playing, pausing and stepping."""

from collections.abc import Sequence

from spritewright.core.model.animation import Flip, combine_flips
from spritewright.core.session.document.session import Session


def toggle_play(session: Session) -> None:
    """Plays or pauses.

    Pausing lands on the frame being played, unless the canvas was being held on another.
    """
    transport = session.transport
    if not transport.playing:
        transport.play(session.clip)
        return
    session.hold()
    transport.playing = False


def tick(session: Session, elapsed: float, on_stage: bool) -> None:
    transport = session.transport
    if not transport.playing:
        return
    transport.advance(elapsed, None if on_stage else session.clip)
    if not transport.playing and transport.following and (position := session.playhead) is not None:
        session.step_to(position)


def step(session: Session, by: int, sprite_order: Sequence[str]) -> None:
    """To a neighbouring frame; from a sprite that is not in the animation, to its neighbour in the list."""
    if session.is_following:
        toggle_play(session)
    selection, clip = session.selection, session.clip
    if clip and selection.position is not None:
        session.step_to((selection.position + by) % len(clip.frames))
    elif selection.sprite in sprite_order:
        path = sprite_order[(sprite_order.index(selection.sprite) + by) % len(sprite_order)]
        keeps_many = len(selection.sprites) > 1 and path in selection.sprites
        session.select_sprite(path, selection.sprites if keeps_many else ())


def shown_flip(session: Session) -> Flip:
    """How the animation and the frame flip the sprite on the canvas. A sprite outside it is not flipped."""
    clip, position = session.clip, session.shown_position
    return combine_flips(clip.flip, clip.frames[position].flip) if clip and position is not None else ""
