"""Playing, pausing and stepping."""

from collections.abc import Sequence

from spritewright.core.model.animation import Flip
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


def neighbours(session: Session) -> tuple[str | None, str | None]:
    """The sprites of the frames before and after the one shown, as the onion skin needs them."""
    clip = session.clip
    position = session.playhead if session.is_following else session.selection.position
    if clip is None or position is None:
        return None, None

    def sprite_at(index: int) -> str | None:
        if clip.loop == "loop":
            index %= len(clip.frames)
        is_other = 0 <= index < len(clip.frames) and index != position
        return clip.frames[index].sprite if is_other else None

    return sprite_at(position - 1), sprite_at(position + 1)


def shown_flip(session: Session) -> Flip:
    """How the animation flips the sprite on the canvas. A sprite outside it is not flipped."""
    is_frame = session.is_following or session.selection.position is not None
    return session.clip.flip if session.clip and is_frame else ""
