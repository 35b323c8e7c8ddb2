"""Setting an assisted edit up from the selection, and visiting the frames that Follow was unsure of."""

from msgspec.structs import replace

from spritewright.core.assist.follow.guesses import key_statuses, with_key_statuses
from spritewright.core.assist.follow.run import run_of
from spritewright.core.assist.tracing.outline import TraceSettings
from spritewright.core.editing.markers import names_on
from spritewright.core.editing.naming import fresh_name
from spritewright.core.model.markers import Polygon
from spritewright.core.model.state import DocumentState
from spritewright.core.session.commands.assist_edits import (
    FitBeyond,
    Follow,
    Interpolate,
    Scope,
    Split,
    Stabilise,
    Trace,
    key_positions,
)
from spritewright.core.session.commands.markers import BODY_NAME, SWING_NAME
from spritewright.core.session.document.session import Session

_TRACED_NAME = "outline"


def frame_paths(session: Session) -> list[str]:
    return [frame.sprite for frame in session.clip.frames] if session.clip else []


def animation_markers(session: Session) -> list[str]:
    """The names in the animation: those selected first, then those on the sprite shown."""
    if session.selection.position is None:
        return []
    names = names_on(session.annotations, frame_paths(session))
    shown = names_on(session.annotations, [session.selection.sprite or ""])
    ranked = dict.fromkeys((*(name for name, _ in session.selection.markers), *shown, *names))
    return [name for name in ranked if name in names and name not in session.locked]


def polygon_names(session: Session) -> list[str]:
    """Those selected, or else all on the sprite shown."""
    markers = (
        session.selected_markers.values() or session.annotations.notes(session.selection.sprite or "").markers
    )
    return list(
        dict.fromkeys(m.name for m in markers if isinstance(m, Polygon) and m.name not in session.locked)
    )


def tracing(session: Session, settings: TraceSettings) -> Trace:
    """Traces the selected polygon anew, if there is one."""
    selected = (marker.name for marker in session.selected_markers.values() if isinstance(marker, Polygon))
    return Trace(next(selected, _TRACED_NAME), _scope(session, False, across=True), settings)


def splitting(session: Session) -> Split:
    return Split(polygon_names(session)[0], _scope(session, False, across=True))


def fitting_beyond(session: Session) -> FitBeyond:
    """The swing is what reaches beyond the selected marker, or else beyond the hurtbox."""
    scope = _scope(session, True, across=True)
    names = names_on(session.annotations, scope.paths(session.annotations))
    ranked = (*(name for name, _ in session.selection.markers), BODY_NAME, *names)
    beyond = next((name for name in ranked if name in names and name != SWING_NAME), None)
    if beyond is None and SWING_NAME in names:
        return FitBeyond(fresh_name("swing", names), scope, SWING_NAME)
    return FitBeyond(SWING_NAME, scope, beyond or BODY_NAME)


def following(session: Session) -> Follow:
    """If every frame is a key, as after copying a marker through, Follow starts from just the one shown."""
    name, scope = animation_markers(session)[0], _scope(session, True)
    run = run_of(session.annotations, scope.animation, name)
    is_full = len(key_positions(run, session.project.guesses)) == len(run.sprites)
    return Follow(name, scope, "shown" if is_full else "placed")


def interpolating(session: Session) -> Interpolate:
    """Two selected frames stand for the stretch from one to the other."""
    scope = _scope(session, True)
    return Interpolate(animation_markers(session)[0], scope, "keys" if scope.is_whole else "ends")


def stabilising(session: Session) -> Stabilise:
    return Stabilise(animation_markers(session)[0], _scope(session, True))


def unsure_frames(session: Session) -> list[tuple[int, str]]:
    """Each position of the animation with the name of a marker that is unsure there, as shown."""
    state, paths = session.visible, frame_paths(session)
    guesses = state.project.guesses
    return [
        (position, name)
        for position, path in enumerate(paths)
        if any(guess.unsure for guess in guesses.get(path, {}).values())
        for name in names_on(state.annotations, [path])
        if is_unsure(state, path, name)
    ]


def is_unsure(state: DocumentState, path: str, marker: str) -> bool:
    return key_statuses(state.annotations, state.project.guesses, [path], marker) == ["unsure"]


def go_to_next_unsure(session: Session) -> None:
    found, position = unsure_frames(session), session.selection.position
    here = [entry for entry in found if entry[0] == position and (entry[1], 0) in session.selection.markers]
    if here:
        show_frame(session, *found[(found.index(here[-1]) + 1) % len(found)])
    elif found:
        show_frame(session, *next((entry for entry in found if entry[0] >= (position or 0)), found[0]))


def show_frame(session: Session, position: int, marker: str) -> None:
    session.transport.playing = False
    session.select_frames(position)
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


def _scope(session: Session, prefers_whole: bool, across: bool = False) -> Scope:
    """Only an edit that works `across` animations gets all of the selected ones."""
    selection = session.selection
    if selection.position is None or selection.animation is None:
        return Scope(selection.sprites)
    several = selection.animations if across else ()
    if several:
        is_whole = prefers_whole and len(selection.sprites) in (1, len(session.animation_sprites))
    else:
        is_whole = prefers_whole and (len(selection.positions) < 2 or bool(selection.animations))
    return Scope(
        selection.sprites, selection.animation, selection.position, selection.positions, is_whole, several
    )
