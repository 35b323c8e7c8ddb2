"""What the Sprite menu and the inspector do to the nine-slices of the selected sprites."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from spritewright.core.assist.slice_insets import detect_slice
from spritewright.core.editing.markers import edit_slices, with_padding
from spritewright.core.model.annotations import NineSlice
from spritewright.core.session.document.session import Session


def change_slices(session: Session, label: str, edit: Callable[[NineSlice], NineSlice]) -> None:
    """Edits the selected sprites' nine-slices. One that has none starts from what its art suggests."""
    atlas, paths = session.atlas, session.selection.sprites
    session.edit(label, edit_slices(session.annotations, atlas, paths, edit, partial(detect_slice, atlas)))


def remove_slices(session: Session) -> None:
    without = edit_slices(session.annotations, session.atlas, session.selection.sprites, lambda _: None)
    session.edit("Remove nine-slice", without)


def add_padding(session: Session) -> None:
    change_slices(session, "Add content padding", lambda insets: with_padding(insets, {}))


def remove_padding(session: Session) -> None:
    sliced = [path for path in session.selection.sprites if session.annotations.notes(path).slice]
    without = edit_slices(session.annotations, session.atlas, sliced, lambda old: replace(old, padding=None))
    session.edit("Remove content padding", without)
