"""The Sprite menu: pivot presets, fitted shapes and nine-slices."""

from functools import partial
from typing import Literal

from msgspec.structs import replace

from spritewright.core.assist.fitting import fit_markers, preset_pivots
from spritewright.core.assist.slice_insets import detect_slices
from spritewright.core.editing.markers import edit_slices, set_pivot, with_padding
from spritewright.core.model.markers import Vec
from spritewright.core.session.document.session import Session
from spritewright.core.session.tools.slicing import change_slices
from spritewright.editor.actions.background import edit_in_background
from spritewright.editor.actions.edit import has_sprite, on_session
from spritewright.editor.state.app import Action, App

_ANCHORS = {
    f"{row} {column}".strip() or "centre": (x, y)
    for row, y in (("top", 0), ("", 0.5), ("bottom", 1))
    for column, x in (("left", 0), ("", 0.5), ("right", 1))
}
_ANCHOR_ICONS = {"top": "arrow_up", "bottom": "arrow_down", "centre": "circle_medium"}


def _place_pivots(app: App, anchor: Vec, of_opaque: bool) -> None:
    atlas, paths, snap = app.session.atlas, app.session.selection.sprites, app.preferences.snap
    edit_in_background(
        app,
        "Place pivot",
        lambda notes, progress: preset_pivots(notes, atlas, paths, anchor, of_opaque, snap, progress),
    )


def _fit(app: App, shape: Literal["rectangle", "circle"]) -> None:
    """Refits the selected marker if it is of that shape, and otherwise makes a new one."""
    session = app.session
    alike = (marker.name for marker in session.selected_markers.values() if marker.type == shape)
    name, atlas, paths = (
        next(alike, app.context.toolbox.name_for(shape)),
        session.atlas,
        session.selection.sprites,
    )
    edit_in_background(
        app,
        f"Fit {shape}",
        lambda notes, progress: fit_markers(notes, atlas, paths, name, shape, progress),
        lambda: session.select_markers([(name, 0)]),
    )


def _remove_pivot(session: Session) -> None:
    session.edit("Remove pivot", set_pivot(session.annotations, session.selection.sprites, None))


def _detect_slices(app: App, again: bool) -> None:
    """Detects the nine-slices of the selected sprites that lack one, or `again`, of them all."""
    session, atlas = app.session, app.session.atlas
    paths = [path for path in session.selection.sprites if again or not session.annotations.notes(path).slice]
    edit_in_background(
        app,
        "Detect nine-slice" if again else "Add nine-slice",
        lambda notes, progress: detect_slices(notes, atlas, paths, progress),
    )


def _add_padding(session: Session) -> None:
    change_slices(session, "Add content padding", lambda insets: with_padding(insets, {}))


def _remove_padding(session: Session) -> None:
    sliced = [path for path in session.selection.sprites if session.annotations.notes(path).slice]
    without = edit_slices(session.annotations, session.atlas, sliced, lambda old: replace(old, padding=None))
    session.edit("Remove content padding", without)


def has_padding(app: App) -> bool:
    return any(insets and insets.padding for insets in app.session.selected_notes.slices)


def _remove_slice(session: Session) -> None:
    without = edit_slices(session.annotations, session.atlas, session.selection.sprites, lambda _: None)
    session.edit("Remove nine-slice", without)


PIVOT_ACTIONS = {
    of_opaque: tuple(
        Action(
            f"pivot.{'art' if of_opaque else 'image'}.{name}",
            f"Pivot at the {name} of the {'opaque pixels' if of_opaque else 'image'}",
            partial(_place_pivots, anchor=anchor, of_opaque=of_opaque),
            enabled=has_sprite,
            icon=_ANCHOR_ICONS.get(name, f"arrow_{name.replace(' ', '_')}"),
            brief=name.capitalize(),
        )
        for name, anchor in _ANCHORS.items()
    )
    for of_opaque in (False, True)
}

ACTIONS = (
    Action(
        "fit-rectangle",
        "Fit a rectangle to the opaque pixels",
        partial(_fit, shape="rectangle"),
        ("Shift+R",),
        has_sprite,
        icon="fit_to_page_outline",
    ),
    Action(
        "fit-circle",
        "Fit a circle to the opaque pixels",
        partial(_fit, shape="circle"),
        ("Shift+C",),
        has_sprite,
        icon="circle_box_outline",
    ),
    Action("remove-pivot", "Remove pivot", on_session(_remove_pivot), enabled=has_sprite, icon="close"),
    Action(
        "add-slice",
        "Add nine-slice",
        partial(_detect_slices, again=False),
        enabled=lambda app: not all(app.session.selected_notes.slices),
        icon="plus",
    ),
    Action(
        "remove-slice",
        "Remove nine-slice",
        on_session(_remove_slice),
        enabled=lambda app: any(app.session.selected_notes.slices),
        icon="close",
    ),
    Action(
        "detect-slice",
        "Detect the nine-slice from the art",
        partial(_detect_slices, again=True),
        enabled=has_sprite,
        icon="auto_fix",
    ),
    Action(
        "add-padding",
        "Add content padding",
        on_session(_add_padding),
        enabled=lambda app: (
            not all(insets and insets.padding for insets in app.session.selected_notes.slices)
        ),
        icon="plus",
    ),
    Action(
        "remove-padding",
        "Remove content padding",
        on_session(_remove_padding),
        enabled=has_padding,
        icon="close",
    ),
    *PIVOT_ACTIONS[False],
    *PIVOT_ACTIONS[True],
)
