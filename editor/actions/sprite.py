"""The Sprite menu: pivot presets, fitted shapes and nine-slices."""

from functools import partial
from typing import Literal

from spritewright.core.assist.fitting import fit_markers, preset_pivots
from spritewright.core.assist.slice_insets import detect_slices
from spritewright.core.model.markers import Vec
from spritewright.core.session.background.slow_edits import start_slow_edit
from spritewright.core.session.commands import slices
from spritewright.core.session.commands.markers import remove_pivots
from spritewright.editor.actions.edit import has_sprite, on_session
from spritewright.editor.state.app import Action, App

_ANCHORS = {
    f"{row} {column}".strip() or "centre": (x, y)
    for row, y in (("top", 0), ("", 0.5), ("bottom", 1))
    for column, x in (("left", 0), ("", 0.5), ("right", 1))
}
_ANCHOR_ICONS = {"top": "arrow_up", "bottom": "arrow_down", "centre": "circle_medium"}


def _place_pivots(app: App, anchor: Vec, of_opaque: bool) -> None:
    paths, snap = app.session.subjects, app.preferences.snap
    start_slow_edit(
        app.session,
        app.jobs,
        "Place pivot",
        lambda sheet, progress: preset_pivots(
            sheet.annotations, sheet.atlas, paths, anchor, of_opaque, snap, progress
        ),
    )


def _fit(app: App, shape: Literal["rectangle", "circle"]) -> None:
    """Refits the selected marker if it is of that shape, and otherwise makes a new one."""
    session = app.session
    alike = (marker.name for marker in session.selected_markers.values() if marker.type == shape)
    name, paths = next(alike, app.context.toolbox.name_for(shape)), session.subjects
    start_slow_edit(
        app.session,
        app.jobs,
        f"Fit {shape}",
        lambda sheet, progress: fit_markers(sheet.annotations, sheet.atlas, paths, name, shape, progress),
        lambda: session.select_markers([(name, 0)]),
    )


def _detect_slices(app: App, again: bool) -> None:
    """Detects the nine-slices of the selected sprites that lack one, or `again`, of them all."""
    session = app.session
    paths = [path for path in session.selection.sprites if again or not session.annotations.notes(path).slice]
    start_slow_edit(
        app.session,
        app.jobs,
        "Detect nine-slice" if again else "Add nine-slice",
        lambda sheet, progress: detect_slices(sheet.annotations, sheet.atlas, paths, progress),
    )


def has_padding(app: App) -> bool:
    return any(insets and insets.padding for insets in app.session.selected_notes.slices)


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
    Action("remove-pivot", "Remove pivot", on_session(remove_pivots), enabled=has_sprite, icon="close"),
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
        on_session(slices.remove_slices),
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
        on_session(slices.add_padding),
        enabled=lambda app: (
            not all(insets and insets.padding for insets in app.session.selected_notes.slices)
        ),
        icon="plus",
    ),
    Action(
        "remove-padding",
        "Remove content padding",
        on_session(slices.remove_padding),
        enabled=has_padding,
        icon="close",
    ),
    *PIVOT_ACTIONS[False],
    *PIVOT_ACTIONS[True],
)
