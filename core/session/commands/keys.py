"""Visiting the frames that Follow was unsure of, and making keys of its guesses."""

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.assist.follow.guesses import confidence_of, key_statuses, with_key_statuses
from spritewright.core.editing.markers import names_on
from spritewright.core.model.state import DocumentState
from spritewright.core.session.document.session import Session


class Doubt(Struct, frozen=True):
    """A marker that Follow is unsure of on one frame."""

    animation: str
    position: int
    path: str
    marker: str


def doubts(session: Session) -> list[Doubt]:
    """The unsure markers of the selected animations as they are shown, in the order of their frames."""
    state = session.visible
    guesses = state.project.guesses
    return [
        Doubt(clip.name, position, frame.sprite, name)
        for clip in (session.clips if guesses else ())
        for position, frame in enumerate(clip.frames)
        if any(guess.unsure for guess in guesses.get(frame.sprite, {}).values())
        for name in names_on(state.annotations, [frame.sprite])
        if is_unsure(state, frame.sprite, name)
    ]


def is_unsure(state: DocumentState, path: str, marker: str) -> bool:
    return key_statuses(state.annotations, state.project.guesses, [path], marker) == ["unsure"]


def most_useful_key(session: Session) -> Doubt | None:
    """The frame on which Follow asked for a key or, once that has one, the least sure one."""
    state = session.visible

    def rank(doubt: Doubt) -> tuple[bool, float]:
        confidence = confidence_of(state.annotations, state.project.guesses, doubt.path, doubt.marker)
        return (doubt.path, doubt.marker) != session.next_key, confidence

    return min(doubts(session), key=rank, default=None)


def go_to_most_useful_key(session: Session) -> None:
    if doubt := most_useful_key(session):
        show_frame(session, doubt.animation, doubt.position, doubt.marker)


def go_to_next_unsure(session: Session) -> None:
    found, selection = doubts(session), session.selection
    if not found:
        return
    order = {clip.name: index for index, clip in enumerate(session.clips)}
    places = [(order[doubt.animation], doubt.position) for doubt in found]
    here = order[selection.animation or ""], selection.position or 0
    seen = [
        i for i, place in enumerate(places) if place == here and (found[i].marker, 0) in selection.markers
    ]
    index = seen[-1] + 1 if seen else sum(place < here for place in places)
    doubt = found[index % len(found)]
    show_frame(session, doubt.animation, doubt.position, doubt.marker)


def show_frame(session: Session, animation: str, position: int, marker: str) -> None:
    session.transport.playing = False
    session.select_frame_of(animation, position)
    session.hidden -= {marker}
    session.select_markers([(marker, 0)])


def guessed_names(session: Session) -> list[str]:
    """The selected markers that are not keys on the sprite shown."""
    paths, guesses = [session.selection.sprite or ""], session.project.guesses
    names = dict.fromkeys(name for name, _ in session.selected_markers)
    return [name for name in names if key_statuses(session.annotations, guesses, paths, name) != ["key"]]


def keep_as_keys(session: Session) -> None:
    guesses = session.project.guesses
    for name in dict.fromkeys(name for name, _ in session.selection.markers):
        guesses = with_key_statuses(
            guesses, session.annotations, name, dict.fromkeys(session.selection.sprites, "key")
        )
    session.edit("Keep as key", replace(session.project, guesses=guesses))
